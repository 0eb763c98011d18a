//! Compiled half rows, kept for the rows that repeat them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;

use super::course::{Cut, HalfRow};
use super::layout::Layout;
use super::program::{Compiler, Program};
use super::side::Side;

/// A rectangle repeats after two rows, which is four steps.
pub const KEPT_STEPS: usize = 4;

/// Half a row, ready to run.
pub struct Step {
    /// The side that changes.
    pub side: usize,
    pub after: Arc<Layout>,
    /// One for each class of the carried side.
    pub programs: Vec<Program>,
}

/// Makes layouts and steps for one size of tile.
pub struct Steps {
    tile_side: usize,
    sides: HashMap<u32, Arc<Side>>,
    /// The most recently used first.
    kept: VecDeque<(HalfRow, Arc<Step>)>,
}

impl Steps {
    pub fn new(tile_side: usize) -> Self {
        Self { tile_side, sides: HashMap::new(), kept: VecDeque::new() }
    }

    pub fn layout(&mut self, cut: &Cut) -> Layout {
        let side =
            |edges| self.sides.entry(edges).or_insert_with(|| Arc::new(Side::new(edges))).clone();
        Layout::new(cut, cut.edges.map(side), self.tile_side)
    }

    /// The step across `half_row`, whose first cut has the layout `before`.
    pub fn step(&mut self, half_row: HalfRow, before: &Layout) -> Arc<Step> {
        let position = self.kept.iter().position(|(known, _)| *known == half_row);
        let step = match position.and_then(|position| self.kept.remove(position)) {
            Some((_, step)) => step,
            None => {
                self.kept.truncate(KEPT_STEPS - 1);
                self.sides.retain(|_, side| Arc::strong_count(side) > 1);
                Arc::new(self.compile(&half_row, before))
            }
        };
        self.kept.push_front((half_row, step.clone()));
        step
    }

    fn compile(&mut self, half_row: &HalfRow, before: &Layout) -> Step {
        let after = self.layout(&half_row.after);
        let compiler = Compiler::new(half_row, before, &after);
        let classes = (0..before.groups[1 - half_row.side].len()).into_par_iter();
        let programs = classes
            .with_min_len(after.min_parallel_len())
            .map(|class| compiler.compile(class))
            .collect();
        Step { side: half_row.side, after: Arc::new(after), programs }
    }
}
