//! One layer of states, and the parallel step to the next.
//!
//! The next layer is split into shards by hash. A batch of states is expanded in parallel into one
//! list of moves for each shard; then each shard takes in its lists, so no table needs a lock.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap};
use rayon::prelude::*;

use super::Problem;
use super::counter::Counter;
use crate::Result;
use crate::run::Context;

/// States that one thread expands at a time. Smaller layers are not worth sharing out.
const CHUNK: usize = 1024;
/// Shards, and chunks in a batch, for each thread.
const SHARES_PER_THREAD: usize = 4;
/// Allows for the old copies of the tables that are growing.
const GROWTH_ROOM: f64 = 1.25;

/// The states after some steps, each with the number of ways to reach it.
pub struct Layer<S, C> {
    steps_done: usize,
    parts: Vec<Vec<(S, C)>>,
}

impl<S, C> Layer<S, C> {
    const ENTRY_BYTES: f64 = size_of::<(S, C)>() as f64;

    /// The memory of a step between layers of these sizes, apart from the counters' own heap.
    pub fn step_bytes(before: f64, after: f64) -> f64 {
        // A table doubles when it is 7/8 full, and the shards fill evenly.
        let slots = (after * 8.0 / 7.0).log2().ceil().exp2();
        before * Self::ENTRY_BYTES + slots * GROWTH_ROOM * (Self::ENTRY_BYTES + 1.0)
    }
}

impl<S: Copy + Eq + Hash + Send + Sync, C: Counter> Layer<S, C> {
    /// The layer before the first step.
    pub fn root(state: S) -> Self {
        Self { steps_done: 0, parts: vec![vec![(state, 1.into())]] }
    }

    /// The same layer with wider counters.
    pub fn widen<Wide: From<C>>(self) -> Layer<S, Wide> {
        let widen = |part: Vec<(S, C)>| part.into_iter().map(|(s, c)| (s, c.into())).collect();
        Layer { steps_done: self.steps_done, parts: self.parts.into_iter().map(widen).collect() }
    }

    /// The states and their counts.
    pub fn into_entries(self) -> Vec<(S, C)> {
        self.parts.into_iter().flatten().collect()
    }

    /// Takes steps until the last is done or the next would overflow a counter.
    pub fn advance_until_overflow(
        &mut self,
        problem: &impl Problem<State = S>,
        context: &Context,
        on_step: impl Fn(usize),
    ) -> Result<()> {
        while self.steps_done < problem.steps() {
            context.check_cancelled()?;
            on_step(self.steps_done);
            let Some(shards) = self.next(problem, context)? else { break };
            context.visited(self.len() as u64);
            // The old layer goes first, to make room for the new one's compact copy.
            self.parts.clear();
            self.parts.par_extend(shards.into_par_iter().map(Vec::from_iter));
            self.steps_done += 1;
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    /// The shards of the next layer, or `None` on overflow.
    fn next(
        &self,
        problem: &impl Problem<State = S>,
        context: &Context,
    ) -> Result<Option<Vec<HashMap<S, C>>>> {
        let most_shares = SHARES_PER_THREAD * context.runner().threads();
        let shares = self.len().div_ceil(CHUNK).clamp(1, most_shares);
        let sharder = DefaultHashBuilder::default();
        let shard_of = |state| (((sharder.hash_one(state) >> 32) * shares as u64) >> 32) as usize;
        let chunks: Vec<&[(S, C)]> = self.parts.iter().flat_map(|p| p.chunks(CHUNK)).collect();
        let samples = chunks.iter().map(|chunk| chunk[0].1.heap_bytes());
        let heap_bytes = samples.sum::<f64>() / chunks.len().max(1) as f64;

        let mut shards: Vec<HashMap<S, C>> = (0..shares).map(|_| HashMap::new()).collect();
        let mut moves = vec![vec![Vec::new(); shares]; shares];
        for batch in chunks.chunks(shares) {
            context.check_cancelled()?;
            moves.par_iter_mut().zip(batch).for_each(|(lists, &chunk)| {
                lists.iter_mut().for_each(Vec::clear);
                for (state, ways) in chunk {
                    problem.successors(self.steps_done, *state, |next, weight| {
                        lists[shard_of(next)].push((next, weight, ways));
                    });
                }
            });
            let moves = &moves[..batch.len()];
            let arriving = moves.iter().flatten().map(Vec::len).sum::<usize>();
            let states = arriving + shards.iter().map(HashMap::len).sum::<usize>();
            self.require_memory(states, heap_bytes, problem.steps(), context)?;
            let merged = shards.par_iter_mut().enumerate().try_for_each(|(index, shard)| {
                moves.iter().flat_map(|lists| &lists[index]).try_for_each(
                    |&(next, weight, ways)| {
                        shard.entry(next).or_default().add_multiple(ways, weight)
                    },
                )
            });
            if merged.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(shards))
    }

    /// Refuses to let the next layer grow to `states` if that could pass the budget.
    fn require_memory(
        &self,
        states: usize,
        heap_bytes: f64,
        steps: usize,
        context: &Context,
    ) -> Result<()> {
        let bytes = Self::step_bytes(self.len() as f64, states as f64)
            + (self.len() + states) as f64 * heap_bytes;
        if context.runner().fits(bytes) {
            return Ok(());
        }
        let what = format!("step {} of {steps} of the sweep", self.steps_done + 1);
        context.runner().require_memory(&what, bytes)
    }
}
