//! Compiled half rows, kept for the rows that repeat them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;

use super::circuit::{Circuit, Tracer};
use super::course::{Cut, HalfRow};
use super::layout::Layout;
use super::side::Side;
use crate::Result;

/// A rectangle repeats after two rows, which is four steps.
pub const KEPT_STEPS: usize = 4;

/// Makes layouts for one size of tile.
pub struct Layouts {
    tile_side: usize,
    sides: HashMap<u32, Arc<Side>>,
}

impl Layouts {
    pub fn new(tile_side: usize) -> Self {
        Self { tile_side, sides: HashMap::new() }
    }

    pub fn of(&mut self, cut: &Cut) -> Layout {
        let side =
            |edges| self.sides.entry(edges).or_insert_with(|| Arc::new(Side::new(edges))).clone();
        Layout::new(cut, cut.edges.map(side), self.tile_side)
    }
}

/// Half a row, ready to run.
pub struct Step<Code> {
    /// The side that changes.
    pub side: usize,
    pub after: Arc<Layout>,
    pub code: Code,
}

/// A half row that is yet to be compiled.
pub struct Passage<'a> {
    pub half_row: &'a HalfRow,
    pub before: &'a Layout,
    pub after: &'a Layout,
}

impl Passage<'_> {
    /// What `compile` makes of each class of the carried side and its circuit.
    pub fn each_group<T: Send>(&self, compile: impl Fn(usize, Circuit) -> T + Sync) -> Vec<T> {
        let tracer = Tracer::new(self.half_row, self.before, self.after);
        let classes = (0..self.before.groups[1 - self.half_row.side].len()).into_par_iter();
        let classes = classes.with_min_len(self.after.min_parallel_len()).with_max_len(1);
        classes.map(|class| compile(class, tracer.trace(class))).collect()
    }
}

/// The steps that were used last.
pub struct Steps<Code> {
    pub layouts: Layouts,
    capacity: usize,
    /// The most recently used first.
    kept: VecDeque<(HalfRow, Arc<Step<Code>>)>,
}

impl<Code> Steps<Code> {
    pub fn new(tile_side: usize, capacity: usize) -> Self {
        Self { layouts: Layouts::new(tile_side), capacity, kept: VecDeque::new() }
    }

    /// The step across `half_row`, whose first cut has the layout `before`.
    pub fn step(
        &mut self,
        half_row: HalfRow,
        before: &Layout,
        compile: impl FnOnce(Passage) -> Result<Code>,
    ) -> Result<Arc<Step<Code>>> {
        let position = self.kept.iter().position(|(known, _)| *known == half_row);
        let step = match position.and_then(|position| self.kept.remove(position)) {
            Some((_, step)) => step,
            None => {
                self.kept.truncate(self.capacity - 1);
                self.layouts.sides.retain(|_, side| Arc::strong_count(side) > 1);
                let after = self.layouts.of(&half_row.after);
                let code = compile(Passage { half_row: &half_row, before, after: &after })?;
                Arc::new(Step { side: half_row.side, after: Arc::new(after), code })
            }
        };
        self.kept.push_front((half_row, step.clone()));
        Ok(step)
    }
}
