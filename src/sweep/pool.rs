//! Hands the pages of an old layer on to the new one.

use std::sync::Mutex;

use super::budget::Budget;
use super::page::Page;
use crate::Result;

/// Allocators cut pages from slabs that are a power of two with a header, so just under a power of
/// two wastes least. Pages are small because each thread part-fills one for each bucket.
pub const PAGE_BYTES: usize = 7 << 9;
/// Pages are taken this many at a time, so that threads seldom meet at the lock.
const HANDFUL: usize = 8;
/// A page's places in the lists of pages, which double as they grow.
const LISTING_BYTES: usize = 4 * size_of::<Page>();

/// The spare pages of all threads.
pub struct Pool<'a> {
    pub budget: Budget<'a>,
    stock: Mutex<Stock>,
}

struct Stock {
    pages: Vec<Page>,
    /// It doubles when counts grow long, and smaller pages are then dropped.
    capacity: usize,
}

impl<'a> Pool<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self { budget, stock: Mutex::new(Stock { pages: Vec::new(), capacity: PAGE_BYTES }) }
    }

    /// An empty page of at least `bytes`, from a thread's own `spares` if it can be.
    pub fn take(&self, bytes: usize, spares: &mut Vec<Page>) -> Result<Page> {
        loop {
            match spares.pop() {
                Some(page) if page.bytes() >= bytes => return Ok(page.emptied()),
                Some(_) => {}
                None => self.refill(bytes, spares)?,
            }
        }
    }

    /// The same, for a caller that keeps no spares.
    pub fn take_one(&self, bytes: usize) -> Result<Page> {
        let mut spares = Vec::new();
        let page = self.take(bytes, &mut spares);
        self.give(spares);
        page
    }

    pub fn give(&self, pages: impl IntoIterator<Item = Page>) {
        self.stock.lock().expect("the stock is never left half done").pages.extend(pages);
    }

    fn refill(&self, bytes: usize, spares: &mut Vec<Page>) -> Result<()> {
        let mut stock = self.stock.lock().expect("the stock is never left half done");
        while stock.capacity < bytes {
            stock.capacity *= 2;
        }
        let (capacity, kept) = (stock.capacity, stock.pages.len().saturating_sub(HANDFUL));
        spares.extend(stock.pages.drain(kept..).filter(|page| page.bytes() == capacity));
        drop(stock);
        if kept == 0 && spares.is_empty() {
            self.budget.claim(HANDFUL * (capacity + LISTING_BYTES))?;
            spares.resize_with(HANDFUL, || Page(Vec::with_capacity(capacity)));
        }
        Ok(())
    }
}
