//! Lists the placements of one colour on a board whose rows are single words.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};

use crate::board::Symmetry;
use crate::queens::backtrack::{Tree, Walk};
use crate::queens::position::Position;
use crate::run::{InstructionSet, Search, Solution, Step};

const NODES_AT_A_TIME: u64 = 4096;

pub struct Narrow {
    walk: Option<Walk>,
    level: Level,
    solution: Solution,
}

impl Narrow {
    /// The completions of `root`, or nothing if there is no root.
    pub fn new(root: Option<Position>) -> Self {
        let walk = root.map(|root| Walk::new(Tree { root, fixed_by: Symmetry::IDENTITY }));
        Self { walk, level: InstructionSet::default().level(), solution: Solution::new() }
    }
}

impl Search for Narrow {
    fn resume(&mut self) -> Step<'_> {
        let Some(walk) = self.walk.as_mut().filter(|walk| !walk.is_over()) else {
            return Step::Done;
        };
        let mut is_found = false;
        let keep = |solved: &Position| {
            self.solution.clear();
            self.solution.extend(solved.places());
            is_found = true;
            ControlFlow::Break(())
        };
        dispatch!(self.level, _simd => walk.advance(NODES_AT_A_TIME, keep));
        if is_found { Step::Found(&self.solution) } else { Step::Working }
    }
}
