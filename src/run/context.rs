//! What a running work item can ask of, and tell, its runner.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Runner;
use crate::{Error, Result};

/// Hears how a count is going. Calls come from any thread, and often.
pub trait Observer: Send + Sync {
    /// This share of the work, from 0 to 1, is done.
    fn progress(&self, _fraction: f64) {}
    /// Replaces the short text beside the progress bar.
    fn status(&self, _text: &str) {}
}

/// A work item's link to its runner.
pub struct Context<'a> {
    runner: &'a Runner,
    /// The part of the whole count that this item covers.
    span: std::ops::Range<f64>,
    visited: AtomicU64,
}

impl<'a> Context<'a> {
    pub(super) fn new(runner: &'a Runner, span: std::ops::Range<f64>) -> Self {
        Self { runner, span, visited: AtomicU64::new(0) }
    }

    /// The runner, which knows the memory budget and the instruction set.
    pub fn runner(&self) -> &Runner {
        self.runner
    }

    /// Fails once the count is cancelled. Work items ask several times a second.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.runner.settings().cancel.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Reports the share of this item that is done. Only sweeps need to.
    pub fn progress(&self, fraction: f64) {
        let overall = self.span.start + fraction * (self.span.end - self.span.start);
        self.runner.tell(|observer| observer.progress(overall));
    }

    /// Shows a short text beside the progress bar.
    pub fn status(&self, text: &str) {
        self.runner.tell(|observer| observer.status(text));
    }

    /// Adds search nodes or DP states to the statistics.
    pub fn visited(&self, count: u64) {
        self.visited.fetch_add(count, Relaxed);
    }

    pub(super) fn total_visited(&self) -> u64 {
        self.visited.load(Relaxed)
    }
}
