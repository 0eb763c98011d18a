//! A count's work on the card: its buffers, its launches and their receipts.

use std::sync::Arc;

use bytemuck::pod_collect_to_vec;
use cubecl::server::Handle;

use super::card::Card;
use super::driver::Work;
use crate::Result;

/// A card, and the most of its memory that may be in use.
#[derive(Clone, Copy)]
pub struct Memory {
    pub card: &'static Card,
    pub budget: f64,
}

impl Memory {
    pub fn empty(self, bytes: usize) -> Result<Handle> {
        self.card.allocate(bytes.max(4), None, self.budget)
    }

    pub fn upload(self, mut words: Vec<u32>) -> Result<Handle> {
        // Even an empty table must hold one vector.
        words.resize(words.len().max(4), 0);
        self.card.allocate(4 * words.len(), Some(words), self.budget)
    }
}

/// Buffers that are used again. Those that nothing else shares are free.
#[derive(Default)]
pub struct Pool(Vec<Arc<Handle>>);

impl Pool {
    /// A free buffer of at least `bytes`. Smaller ones are given up.
    pub fn take(&mut self, bytes: usize, memory: Memory) -> Result<Arc<Handle>> {
        let is_free = |buffer: &Arc<Handle>| Arc::strong_count(buffer) == 1;
        self.0.retain(|buffer| !is_free(buffer) || buffer.size() >= bytes as u64);
        if let Some(buffer) = self.0.iter().find(|buffer| is_free(buffer)) {
            return Ok(buffer.clone());
        }
        let buffer = Arc::new(memory.empty(bytes)?);
        self.0.push(buffer.clone());
        Ok(buffer)
    }
}

/// Launches kernels, and makes sure that they ran.
pub struct Queue {
    card: &'static Card,
    /// The card's tally of the launches, and then flags that kernels may raise.
    receipts: Handle,
    launches: u32,
}

impl Queue {
    pub fn new(memory: Memory, flags: usize) -> Result<Self> {
        Ok(Self { card: memory.card, receipts: memory.upload(vec![0; 1 + flags])?, launches: 0 })
    }

    pub fn launch(&mut self, work: Work, table: &Handle) -> Result<()> {
        self.launches = self.launches.wrapping_add(1);
        self.card.call(|driver| {
            driver.launch(work, table, &self.receipts);
            Ok(())
        })
    }

    /// The words of `buffer` and the first flag that is raised, provided that all the work has run.
    pub fn download(&self, buffer: Handle) -> Result<(Vec<u32>, Option<usize>)> {
        let read = self.card.call(|driver| driver.read(vec![buffer, self.receipts.clone()]))?;
        let [words, receipts] = [0, 1].map(|index| pod_collect_to_vec::<_, u32>(&read[index][..]));
        if receipts[0] != self.launches {
            return Err(self.card.failure("it did not run all of its work"));
        }
        Ok((words, receipts[1..].iter().position(|&flag| flag != 0)))
    }
}

/// Returns the card's free buffers to its driver when it is dropped, so it goes after a plan's own.
pub struct Release(pub &'static Card);

impl Drop for Release {
    fn drop(&mut self) {
        // The count is over, so a card that fails now does no harm.
        let _ = self.0.call(|driver| driver.release());
    }
}
