//! The memory budget. A method tells only the size of its own tables: what the program, its threads
//! and the allocator add to that is accounted for here.

use std::sync::{Arc, OnceLock};

use super::Bytes;
use super::available::available;
use crate::Error;

/// What the program takes before it counts.
const PROGRAM_BYTES: f64 = 22e6;
/// An idle thread's stack and the start of its heap.
const THREAD_BYTES: f64 = 0.25e6;
/// No more threads are started than fit in this share of a budget that was asked for.
const THREADS_SHARE: f64 = 0.25;
/// The share of the available memory that a count may take by default.
const DEFAULT_SHARE: f64 = 0.9;
/// Any process has this much, so smaller jobs skip the cost of asking the system.
pub const ALWAYS_AVAILABLE: f64 = 8e6;

/// What a process with some threads may hold.
#[derive(Clone)]
pub struct Budget {
    asked: Option<f64>,
    threads: usize,
    /// Whether what was asked for holds even if this machine has less.
    is_assumed: bool,
    /// Copies share it, so that the system is asked once.
    bytes: Arc<OnceLock<f64>>,
}

impl Budget {
    pub fn new(asked: Option<u64>, threads: usize, is_assumed: bool) -> Self {
        let asked = asked.map(|bytes| bytes as f64);
        Self { asked, threads, is_assumed, bytes: Arc::default() }
    }

    pub fn bytes(&self) -> f64 {
        *self.bytes.get_or_init(|| match self.asked {
            Some(asked) if self.is_assumed => asked,
            Some(asked) => asked.min(available(self.threads_with_room()) as f64),
            None => DEFAULT_SHARE * available(self.threads) as f64,
        })
    }

    /// How many of the threads to start.
    pub fn threads_with_room(&self) -> usize {
        let room = THREADS_SHARE * self.asked.unwrap_or(f64::INFINITY) / THREAD_BYTES;
        (room as usize).clamp(1, self.threads)
    }

    /// Whether a process with tables of `bytes` stays within it.
    pub fn fits(&self, bytes: f64) -> bool {
        (bytes <= ALWAYS_AVAILABLE && self.asked.is_none()) || self.needed(bytes) <= self.bytes()
    }

    /// The least budget that tables of `bytes` fit in. It does not depend on the present one.
    pub fn needed(&self, bytes: f64) -> f64 {
        let slack = bytes.min(50e6) + bytes.min(1e6 * self.further_threads());
        let but_for_threads = PROGRAM_BYTES + 1.02 * bytes + slack;
        let with_all = but_for_threads + THREAD_BYTES * self.threads as f64;
        with_all.min(but_for_threads / (1.0 - THREADS_SHARE))
    }

    /// What tables of `bytes` typically make a process hold. The allocator keeps part-used pages
    /// for each thread and size, and keeps fewer when the budget is near.
    pub fn likely_footprint(&self, bytes: f64) -> f64 {
        let slack = bytes.min(20e6) + (4.0 * bytes).min(6e6 * self.further_threads());
        let free = PROGRAM_BYTES + THREAD_BYTES * self.threads_with_room() as f64 + bytes + slack;
        free.min(self.needed(bytes).max(self.asked.unwrap_or(f64::INFINITY)))
    }

    /// The allowance for any process covers two threads.
    fn further_threads(&self) -> f64 {
        self.threads.saturating_sub(2) as f64
    }

    /// The refusal of `what`, which is sure to fit if tables of `bytes` do.
    pub fn refusal(&self, what: &str, bytes: f64) -> Error {
        let needed = Bytes(self.needed(bytes)).rounded_up();
        Error::TooLarge(format!(
            "{what} needs {needed} of memory, and the budget is {}",
            self.tail()
        ))
    }

    /// The failure of `what`, whose size was not known ahead.
    pub fn outgrown(&self, what: &str) -> Error {
        Error::TooLarge(format!("{what} outgrew the memory budget of {}", self.tail()))
    }

    fn tail(&self) -> String {
        let is_cut = self.asked.is_some_and(|asked| asked > self.bytes());
        let (why, more) = match is_cut {
            true => (", which is all that is available", "a larger machine"),
            false => ("", "more memory (`memory`)"),
        };
        format!("{}{why}; try a smaller board, or {more}", Bytes(self.bytes()).rounded_down())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figure_of_a_refusal_is_enough_and_is_not_the_budget() {
        for threads in [1, 2, 64, 4096] {
            for bytes in (0..300).map(|step| 1e4 * 1.083f64.powi(step)) {
                let budget = |bytes: f64| Budget::new(Some(bytes as u64), threads, true);
                let short = budget(budget(1.0).needed(bytes) - 1.0);
                assert!(!short.fits(bytes));
                let refusal = short.refusal("it", bytes).to_string();
                let between = |start, end| {
                    let rest = refusal.split_once(start).unwrap().1;
                    rest.split_once(end).unwrap().0.parse::<Bytes>().unwrap().0
                };
                let stated = between("needs ", " of");
                assert!(budget(stated).fits(bytes) && stated > between(" is ", ";"), "{refusal}");
            }
        }
    }
}
