//! Lists the placements of one colour on a board whose rows are single words.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};

use super::mirror::{Halves, reflect};
use crate::queens::backtrack::Walk;
use crate::queens::position::Position;
use crate::run::{InstructionSet, Search, Solution, Step};

const NODES_AT_A_TIME: u64 = 4096;

pub struct Narrow {
    /// The last comes first. Each says whether its solutions also stand for their mirror images.
    walks: Vec<(Walk, bool)>,
    is_image_due: bool,
    level: Level,
    solution: Solution,
}

impl Narrow {
    /// The completions of `root`, or nothing if there is no root.
    pub fn new(root: Option<Position>) -> Self {
        let mut walks = Vec::new();
        if let Some(Halves { doubled, single }) = root.map(Halves::of) {
            walks.push((Walk::new(single), false));
            walks.extend(doubled.map(|tree| (Walk::new(tree), true)));
        }
        let level = InstructionSet::default().level();
        Self { walks, is_image_due: false, level, solution: Solution::new() }
    }
}

impl Search for Narrow {
    fn resume(&mut self) -> Step<'_> {
        if std::mem::take(&mut self.is_image_due) {
            reflect(&mut self.solution);
            return Step::Found(&self.solution);
        }
        self.walks.pop_if(|(walk, _)| walk.is_over());
        let Some((walk, is_doubled)) = self.walks.last_mut() else { return Step::Done };
        let keep = |solved: &Position| {
            self.solution.clear();
            self.solution.extend(solved.places());
            ControlFlow::Break(())
        };
        let is_found =
            dispatch!(self.level, _simd => walk.advance(NODES_AT_A_TIME, keep)).is_break();
        self.is_image_due = is_found && *is_doubled;
        if is_found { Step::Found(&self.solution) } else { Step::Working }
    }
}
