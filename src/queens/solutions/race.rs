//! Lists placements on large boards: by local search at first, and in the end by complete search.
//!
//! The [`Walk`] finds solutions quickly, but cannot know when it has them all. So once it has done as
//! much work as the board has cells, [`Wide`] takes turns with it. When that finds a solution it goes
//! on alone, and leaves out those that the walk has listed. Only `Wide` ever ends a list.

use std::sync::Arc;

use hashbrown::HashSet;

use super::walk::{Walk, digest};
use super::wide::Wide;
use crate::board::{Board, Cell};
use crate::run::{Search, Solution, Step};

/// The complete search needs memory for every cell. No board file has a longer side than this.
const MAX_COMPLETE_SIDE: usize = 6000;
/// About the number of cells that the walk looks at between pauses.
const CELLS_AT_A_TIME: u64 = 20_000;

pub struct Race {
    board: Arc<Board>,
    placed: Vec<Cell>,
    colours: u16,
    walk: Walk,
    /// The digests of the solutions that the walk has listed.
    listed: HashSet<u128>,
    wide: Option<Wide>,
    turn: Turn,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Walk,
    Wide,
    WideAlone,
}

impl Race {
    /// `None` if the `placed` queens, which are distinct, clash. The board is not empty.
    pub fn new(board: &Board, placed: Vec<Cell>, colours: u16) -> Option<Self> {
        let board = Arc::new(board.clone());
        let walk = Walk::new(board.clone(), &placed, Solution::new())?;
        Some(Self {
            board,
            placed,
            colours,
            walk,
            listed: HashSet::new(),
            wide: None,
            turn: Turn::Walk,
        })
    }

    fn resume_walk(&mut self) -> Step<'_> {
        let (side, pause) = (self.board.rows(), self.walk.work + CELLS_AT_A_TIME);
        if side <= MAX_COMPLETE_SIDE && u128::from(self.walk.work) > self.board.area() {
            self.turn = Turn::Wide;
        }
        while self.walk.work < pause {
            self.walk.step();
            if !self.walk.is_solved() {
                continue;
            }
            if self.walk.solution.len() < side * usize::from(self.colours) {
                let first_colour = std::mem::take(&mut self.walk.solution);
                self.walk =
                    Walk::new(self.board.clone(), &[], first_colour).expect("none is placed");
            } else if self.listed.insert(self.walk.digest) {
                return Step::Found(&self.walk.solution);
            }
        }
        Step::Working
    }
}

impl Search for Race {
    fn resume(&mut self) -> Step<'_> {
        match self.turn {
            Turn::Walk => return self.resume_walk(),
            Turn::Wide => self.turn = Turn::Walk,
            Turn::WideAlone => {}
        }
        let start = || Wide::new(&self.board, &self.placed, self.colours);
        let step = self.wide.get_or_insert_with(start).resume();
        if step != Step::Working {
            self.turn = Turn::WideAlone;
        }
        match step {
            Step::Found(solution) if self.listed.contains(&digest(solution)) => Step::Working,
            step => step,
        }
    }
}
