//! One thread's share of the layer that is being made.

use super::bits::Bits;
use super::layer::Bucket;
use super::page::{Page, Sizes};
use super::pool::Pool;
use super::sums::Sums;
use crate::Result;

/// A page holds at least this many entries, which bounds the waste at its end.
const ENTRIES_PER_PAGE: usize = 4;
const MOST_SPARES: usize = 64;

/// The pages of each bucket, of which the last is being filled.
#[derive(Default)]
pub struct Output {
    buckets: Vec<Bucket>,
    spares: Vec<Page>,
    states: usize,
}

impl Output {
    /// Starts a layer of this many buckets.
    pub fn begin(&mut self, buckets: usize) {
        self.buckets.resize_with(buckets, Bucket::default);
    }

    /// Stores a block in the bucket of `group`, and zeroes its sums, which start at `first`.
    #[inline]
    pub fn write<Shape: Bits, Detail: Bits>(
        &mut self,
        group: u64,
        shape: Shape,
        details: &[Detail],
        (sums, first): (&mut impl Sums, usize),
        pool: &Pool,
    ) -> Result<()> {
        let all_details = details.iter().fold(Detail::zero(), |all, &detail| all | detail);
        let sizes = Sizes {
            detail: all_details.used_bytes(),
            count: sums.used_bytes(first..first + details.len()),
        };
        let bucket = group.part(self.buckets.len());
        let pages = &mut self.buckets[bucket].pages;
        self.states += details.len();
        let mut written = 0;
        loop {
            let write_count =
                |index, bytes: &mut [u8]| sums.take(first + written + index, bytes, sizes.count);
            if let Some(page) = pages.last_mut() {
                written += page.append(shape, &details[written..], sizes, write_count);
            }
            if written == details.len() {
                return Ok(());
            }
            let least_bytes = ENTRIES_PER_PAGE * sizes.least_page_bytes::<Shape>();
            pages.push(pool.take(least_bytes, &mut self.spares)?);
        }
    }

    /// Takes pages that this thread has just read. It keeps some, as they are in its own cache.
    pub fn recycle(&mut self, mut pages: Vec<Page>, pool: &Pool) {
        let kept = MOST_SPARES.saturating_sub(self.spares.len()).min(pages.len());
        self.spares.extend(pages.drain(pages.len() - kept..));
        if !pages.is_empty() {
            pool.give(pages);
        }
    }

    /// Moves every page to its place in `buckets`, and returns the number of their states.
    pub fn deliver(&mut self, buckets: &mut [Bucket]) -> usize {
        for (bucket, own) in buckets.iter_mut().zip(&mut self.buckets) {
            bucket.pages.append(&mut own.pages);
        }
        std::mem::take(&mut self.states)
    }
}
