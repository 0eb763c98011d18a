//! What a running work item can ask of, and tell, its runner.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use super::Runner;
use super::checkpoint::Checkpoint;
use super::kept::Store;
use crate::Result;

/// Hears how a count is going. Calls come from any thread, and often.
pub trait Observer: Send + Sync {
    /// This share of the work, from 0 to 1, is done.
    fn progress(&self, _fraction: f64) {}
    /// Replaces the short text beside the progress bar.
    fn status(&self, _text: &str) {}
    /// Something that the user should know, such as that saved work was found.
    fn note(&self, _text: &str) {}
    /// Something went wrong, and the count goes on.
    fn warn(&self, _text: &str) {}
}

/// A work item's link to its runner.
pub struct Context<'a> {
    runner: &'a Runner,
    /// The part of the whole count that this item covers.
    pub(super) span: Range<f64>,
    visited: &'a AtomicU64,
    pub(super) store: &'a Store,
    /// The time in [`Self::share`] that idle threads could have saved.
    shared_nanoseconds: AtomicU64,
    pub(super) checkpoint: Option<&'a Checkpoint<'a>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        span: Range<f64>,
        visited: &'a AtomicU64,
        store: &'a Store,
        checkpoint: Option<&'a Checkpoint<'a>>,
    ) -> Self {
        Self { runner, span, visited, store, shared_nanoseconds: 0.into(), checkpoint }
    }

    /// The runner, which knows the memory budget and the instruction set.
    pub fn runner(&self) -> &Runner {
        self.runner
    }

    /// A context for a side job, which saves nothing and does not move the progress bar.
    pub fn aside(&self) -> Self {
        self.stage(0.0..0.0).unsaved()
    }

    pub(crate) fn unsaved(self) -> Self {
        Self { checkpoint: None, ..self }
    }

    /// A context whose progress, from 0 to 1, is this `stage` of this one's.
    pub(crate) fn stage(&self, stage: Range<f64>) -> Self {
        let span = self.overall(stage.start)..self.overall(stage.end);
        Self::new(self.runner, span, self.visited, self.store, self.checkpoint)
    }

    fn overall(&self, fraction: f64) -> f64 {
        self.span.start + fraction * (self.span.end - self.span.start)
    }

    /// Fails once the count is cancelled. Work items ask several times a second.
    pub fn check_cancelled(&self) -> Result<()> {
        self.runner.check_cancelled()
    }

    /// Reports the share of this item that is done. Only sweeps need to.
    pub fn progress(&self, fraction: f64) {
        self.runner.tell(|observer| observer.progress(self.overall(fraction)));
    }

    /// Reports that `done` of `total` like steps are done, and fails if the count is cancelled.
    pub(crate) fn reached(&self, done: usize, total: usize) -> Result<()> {
        self.progress(done as f64 / total.max(1) as f64);
        self.check_cancelled()
    }

    /// Shows a short text beside the progress bar.
    pub fn status(&self, text: &str) {
        self.runner.tell(|observer| observer.status(text));
    }

    /// Adds search nodes or DP states to the statistics.
    pub fn visited(&self, count: u64) {
        self.visited.fetch_add(count, Relaxed);
    }

    /// Does the parts of a search item, on other threads too if they have run out of items.
    pub fn share<T: Send, R: Send>(
        &self,
        parts: impl IndexedParallelIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Sync + Send,
    ) -> Result<Vec<R>> {
        let (started, longest) = (Instant::now(), AtomicU64::new(0));
        let timed = |part| {
            let started = Instant::now();
            let result = self.check_cancelled().and_then(|()| work(part));
            longest.fetch_max(started.elapsed().as_nanos() as u64, Relaxed);
            result
        };
        let results = parts.with_max_len(1).map(timed).collect();
        let saved = (started.elapsed().as_nanos() as u64).saturating_sub(longest.into_inner());
        self.shared_nanoseconds.fetch_add(saved, Relaxed);
        results
    }

    /// Offers a sweep's state for saving, which is done if time and disk allow. `label` names all
    /// that the state depends on besides the problem, and `bytes` tells roughly its size.
    pub fn offer_state(
        &self,
        label: &str,
        bytes: impl FnOnce() -> usize,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        if let Some(checkpoint) = self.checkpoint {
            checkpoint.offer_state(label, bytes, write);
        }
    }

    /// The state that an earlier run saved under `label`, if it is whole.
    pub fn saved_state<T>(
        &self,
        label: &str,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Option<T> {
        self.checkpoint?.saved_state(label, read)
    }

    pub(super) fn shared_seconds(&self) -> f64 {
        self.shared_nanoseconds.load(Relaxed) as f64 / 1e9
    }
}
