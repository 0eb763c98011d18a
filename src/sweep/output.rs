//! One thread's share of the layer that is being made.

use super::bits::Bits;
use super::budget::Budget;
use super::layer::Bucket;
use super::page::{Page, Sizes};
use super::sums::Sums;
use crate::Result;

/// An open page for each bucket, and the full pages behind it.
pub struct Output {
    open: Vec<Page>,
    full: Vec<Bucket>,
    page_bytes: usize,
    pub states: usize,
}

impl Output {
    pub fn new(buckets: usize, page_bytes: usize) -> Self {
        let open = (0..buckets).map(|_| Page::default()).collect();
        Self {
            open,
            full: (0..buckets).map(|_| Bucket::default()).collect(),
            page_bytes,
            states: 0,
        }
    }

    /// Stores a block in the bucket of `group`, and leaves its sums zero.
    #[inline]
    pub fn write<Shape: Bits, Detail: Bits>(
        &mut self,
        group: u64,
        shape: Shape,
        details: &[Detail],
        sums: &mut impl Sums,
        budget: &Budget,
    ) -> Result<()> {
        let all_details = details.iter().fold(Detail::zero(), |all, &detail| all | detail);
        let sizes =
            Sizes { detail: all_details.used_bytes(), count: sums.used_bytes(details.len()) };
        let bucket = group.part(self.open.len());
        self.states += details.len();
        let mut written = 0;
        loop {
            let write_count =
                |index, bytes: &mut [u8]| sums.take(written + index, bytes, sizes.count);
            written += self.open[bucket].append(shape, &details[written..], sizes, write_count);
            if written == details.len() {
                return Ok(());
            }
            self.turn_page(bucket, sizes.least_page_bytes::<Shape>(), budget)?;
        }
    }

    #[cold]
    fn turn_page(&mut self, bucket: usize, least_bytes: usize, budget: &Budget) -> Result<()> {
        // Eight entries to a page bound the waste at its end.
        let bytes = self.page_bytes.max((8 * least_bytes).next_power_of_two());
        budget.claim(bytes)?;
        let page = std::mem::replace(&mut self.open[bucket], Page::new(bytes));
        self.full[bucket].pages.extend((page.bytes() > 0).then_some(page));
        Ok(())
    }

    /// Hands every page over to its bucket.
    pub fn deliver(self, buckets: &mut [Bucket]) {
        for ((bucket, full), open) in buckets.iter_mut().zip(self.full).zip(self.open) {
            bucket.pages.extend(full.pages.into_iter().chain((open.bytes() > 0).then_some(open)));
        }
    }
}
