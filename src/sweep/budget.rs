//! Accounts for a step's memory before it is allocated.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::run::{Bytes, Context};
use crate::{Error, Result};

/// The memory that the threads of one step hold between them.
pub struct Budget<'a> {
    context: &'a Context<'a>,
    held: AtomicUsize,
    /// How far the sweep has got, in words.
    position: &'a (dyn Fn() -> String + Sync),
}

impl<'a> Budget<'a> {
    pub fn new(
        context: &'a Context<'a>,
        held: usize,
        position: &'a (dyn Fn() -> String + Sync),
    ) -> Self {
        Self { context, held: held.into(), position }
    }

    pub fn context(&self) -> &Context<'a> {
        self.context
    }

    /// Takes `bytes` more. A refused claim stays on the books, so the other threads stop too.
    pub fn claim(&self, bytes: usize) -> Result<()> {
        let held = self.held.fetch_add(bytes, Relaxed) + bytes;
        let runner = self.context.runner();
        if runner.fits(held as f64) {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "the sweep reached the memory budget of {} {}; \
             try a smaller board, or more memory (--memory)",
            Bytes(runner.memory_budget()),
            (self.position)()
        )))
    }

    pub fn release(&self, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
    }

    /// Lengthens `list` to at least `len` with default items.
    #[inline]
    pub fn lengthen<T: Clone + Default>(&self, list: &mut Vec<T>, len: usize) -> Result<()> {
        if list.len() < len {
            self.reserve(list, len - list.len())?;
            list.resize(len, T::default());
        }
        Ok(())
    }

    /// Makes room in `list` for `more` items.
    #[inline]
    pub fn reserve<T>(&self, list: &mut Vec<T>, more: usize) -> Result<()> {
        if list.capacity() - list.len() < more { self.grow(list, more) } else { Ok(()) }
    }

    /// The old allocation is not released: the allocator may keep it for a while.
    #[cold]
    fn grow<T>(&self, list: &mut Vec<T>, more: usize) -> Result<()> {
        const MOST_ITEMS: usize = u32::MAX as usize;
        let needed = list.len() + more;
        if needed > MOST_ITEMS {
            let position = (self.position)();
            return Err(Error::TooLarge(format!("a table outgrew 32-bit indices {position}")));
        }
        let capacity = needed.max(2 * list.capacity()).clamp(64, MOST_ITEMS);
        self.claim(capacity * size_of::<T>())?;
        list.reserve_exact(capacity - list.len());
        Ok(())
    }
}
