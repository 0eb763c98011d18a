//! What one thread does with a bucket: find the blocks that lead to each new shape, and merge them.

use super::Step;
use super::bits::Bits;
use super::budget::Budget;
use super::layer::Bucket;
use super::numbering::Numbering;
use super::output::Output;
use super::sums::{LongSums, Sums};
use crate::Result;

const NO_LINK: u32 = u32::MAX;

/// The new shapes that fall to one of several threads which share a bucket.
#[derive(Clone, Copy)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

/// A move from a record to a new shape.
#[derive(Clone, Copy)]
struct Link<S: Step> {
    target: S::Shape,
    how: S::Move,
    page: u32,
    offset: u32,
    /// The entries of the record.
    len: u32,
    /// Bounds the bits of its weighted counts.
    bits: u32,
    /// The link before this one with the same target.
    previous: u32,
}

/// The links to one new shape.
#[derive(Clone, Copy)]
struct Inflow {
    last: u32,
    bits: u32,
    entries: usize,
}

impl Inflow {
    const NONE: Self = Self { last: NO_LINK, bits: 0, entries: 0 };

    /// Bounds the bits of any sum: each entry adds to one sum at most.
    fn sum_bits(self) -> usize {
        self.bits as usize + ceil_log2(self.entries as u64) as usize
    }
}

fn ceil_log2(number: u64) -> u32 {
    u64::BITS - (number - 1).leading_zeros()
}

/// A thread's tables, which it keeps from bucket to bucket.
pub struct Worker<'a, S: Step> {
    step: &'a S,
    next: Option<&'a S>,
    budget: &'a Budget<'a>,
    links: Vec<Link<S>>,
    inflows: Vec<Inflow>,
    shapes: Numbering<S::Shape>,
    details: Numbering<S::Detail>,
    sums: (Vec<u64>, Vec<u128>, LongSums),
}

impl<'a, S: Step> Worker<'a, S> {
    /// A worker for `step`, whose output is arranged for the `next`.
    pub fn new(step: &'a S, next: Option<&'a S>, budget: &'a Budget<'a>) -> Self {
        let (shapes, details, sums) = Default::default();
        Self { step, next, budget, links: Vec::new(), inflows: Vec::new(), shapes, details, sums }
    }

    /// Writes the blocks of `share` that `bucket` leads to.
    pub fn advance(&mut self, bucket: &Bucket, share: Share, output: &mut Output) -> Result<()> {
        self.find_links(bucket, share)?;
        let Self { step, next, budget, links, inflows, shapes, details, sums } = self;
        let mut shapes = shapes.table(links.len(), budget)?;
        inflows.clear();
        budget.reserve(inflows, links.len())?;
        inflows.resize(links.len(), Inflow::NONE);
        for (index, link) in links.iter_mut().enumerate() {
            let inflow = &mut inflows[shapes.number(link.target)];
            link.previous = std::mem::replace(&mut inflow.last, index as u32);
            inflow.bits = inflow.bits.max(link.bits);
            inflow.entries += link.len as usize;
        }

        let mut merger = Merger { step: *step, bucket, links, details, output, budget };
        for (&shape, &inflow) in shapes.into_keys().iter().zip(&*inflows) {
            budget.context().check_cancelled()?;
            if !step.is_viable(shape) {
                continue;
            }
            let group = next.map_or(0, |next| next.group(shape));
            match inflow.sum_bits() {
                ..=64 => merger.merge(group, shape, inflow, &mut sums.0),
                65..=128 => merger.merge(group, shape, inflow, &mut sums.1),
                _ => merger.merge(group, shape, inflow, &mut sums.2),
            }?;
        }
        Ok(())
    }

    fn find_links(&mut self, bucket: &Bucket, share: Share) -> Result<()> {
        let Self { step, budget, links, .. } = self;
        links.clear();
        for (page, records) in bucket.pages.iter().enumerate() {
            let mut outcome = budget.context().check_cancelled();
            for record in records.records() {
                step.moves(record.shape, |target, how| {
                    let weight = S::weight(how);
                    if weight == 0 || (share.of > 1 && target.part(share.of) != share.index) {
                        return;
                    }
                    match budget.reserve(links, 1) {
                        Ok(()) => links.push(Link {
                            target,
                            how,
                            page: page as u32,
                            offset: record.offset as u32,
                            len: record.len as u32,
                            bits: 8 * record.sizes.count as u32 + ceil_log2(weight),
                            previous: NO_LINK,
                        }),
                        Err(error) => outcome = Err(error),
                    }
                });
                outcome.clone()?;
            }
        }
        Ok(())
    }
}

/// Makes the new blocks of one bucket.
struct Merger<'a, S: Step> {
    step: &'a S,
    bucket: &'a Bucket,
    links: &'a [Link<S>],
    details: &'a mut Numbering<S::Detail>,
    output: &'a mut Output,
    budget: &'a Budget<'a>,
}

impl<S: Step> Merger<'_, S> {
    #[inline(never)]
    fn merge(
        &mut self,
        group: u64,
        shape: S::Shape,
        inflow: Inflow,
        sums: &mut impl Sums,
    ) -> Result<()> {
        let mut details = self.details.table(inflow.entries, self.budget)?;
        sums.prepare(inflow.entries, inflow.sum_bits(), self.budget)?;
        let mut last = inflow.last;
        while let Some(&Link { how, page, offset, previous, .. }) = self.links.get(last as usize) {
            self.budget.context().check_cancelled()?;
            let record = self.bucket.pages[page as usize].record::<S::Shape>(offset as usize);
            for (detail, count) in record.entries() {
                if let Some(detail) = self.step.follow(how, detail) {
                    sums.add(details.number(detail), count, record.sizes.count, S::weight(how));
                }
            }
            last = previous;
        }
        self.output.write(group, shape, details.into_keys(), sums, self.budget)
    }
}
