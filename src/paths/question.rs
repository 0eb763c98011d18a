//! The questions that users ask, and how each becomes a [`Problem`].

use num_bigint::BigUint;
use serde_json::json;

use super::method::{Method, second_plan};
use super::problem::{Problem, Tally};
use crate::board::{Board, Cell};
use crate::run::{Counts, Plan, Question, Runner};
use crate::{Error, Result};

/// The counts by start are laid out as the board, which must therefore be printable.
const MAX_CELLS_BY_START: u128 = 1 << 20;

/// How many paths visit every open cell once?
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths {
    /// The board.
    pub board: Board,
    /// The first cell, if it is fixed.
    pub start: Option<Cell>,
    /// The last cell, if it is fixed.
    pub end: Option<Cell>,
    /// Count a path and its reverse once. It matters only if no end is fixed or tallied.
    pub undirected: bool,
    /// Give a count for each open cell as the start, in reading order.
    pub by_start: bool,
    /// The method.
    pub method: Method,
    /// Give the counts modulo this.
    pub modulus: Option<BigUint>,
}

/// How many undirected cycles visit every open cell once?
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cycles {
    /// The board.
    pub board: Board,
    /// The method.
    pub method: Method,
    /// Give the count modulo this.
    pub modulus: Option<BigUint>,
}

type Planner<'a> = &'a dyn Fn(&Problem, Tally) -> Result<Plan>;

impl Paths {
    /// Directed paths with free ends.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            start: None,
            end: None,
            undirected: false,
            by_start: false,
            method: Method::Auto,
            modulus: None,
        }
    }

    fn validate(&self) -> Result<()> {
        let board = &self.board;
        for (name, cell) in [("start", self.start), ("end", self.end)] {
            if let Some(cell) = cell.filter(|&cell| !board.is_open(cell)) {
                let fault = if board.contains(cell) {
                    "a hole"
                } else {
                    "off the board (rows and columns count from 0)"
                };
                return Err(Error::Input(format!("the {name}, {cell}, is {fault}")));
            }
        }
        if let Some(cell) = self.start.filter(|_| self.start == self.end && board.open_count() > 1)
        {
            return Err(Error::Input(format!(
                "the start and the end are both {cell}; for closed paths, use `cycles`"
            )));
        }
        if self.by_start && board.area() > MAX_CELLS_BY_START {
            return Err(Error::TooLarge(format!(
                "{board} is past the limit of --by-start, {MAX_CELLS_BY_START} cells"
            )));
        }
        Ok(())
    }

    fn plan_by(&self, planner: Planner) -> Result<Plan> {
        self.validate()?;
        let (board, corner) = self.board.trimmed();
        let cells = board.open_count();
        let fixed = [self.start, self.end].into_iter().flatten();
        let fixed =
            fixed.map(|cell| Cell::new(cell.row - corner.row, cell.col - corner.col)).collect();
        let length = if self.by_start { cells as usize } else { 1 };
        let Some(problem) = (cells > 1).then(|| Problem::new(board, fixed, 2)).flatten() else {
            return Ok(Plan::settled(vec![u8::from(cells == 1).into(); length]));
        };
        match (self.by_start, self.start) {
            (true, None) => planner(&problem, Tally::ByEnd),
            (true, Some(start)) => {
                let before = self.board.open_cells().take_while(|&cell| cell != start).count();
                Ok(planner(&problem, Tally::Total)?.rearranged(move |mut total| {
                    let mut counts: Counts = vec![BigUint::ZERO; length];
                    counts[before] = total.remove(0);
                    counts
                }))
            }
            (false, _) => {
                let mut plan = planner(&problem, Tally::Total)?;
                plan.factor = if self.counts_both_ways() { 2 } else { 1 };
                Ok(plan)
            }
        }
    }

    fn counts_both_ways(&self) -> bool {
        !self.undirected && self.start.is_none() && self.end.is_none()
    }
}

impl Question for Paths {
    fn describe(&self) -> serde_json::Value {
        let name = |cell: Option<Cell>| cell.map(|cell| cell.to_string());
        json!({
            "command": "paths",
            "board": self.board,
            "directed": !self.undirected,
            "start": name(self.start),
            "end": name(self.end),
            "by_start": self.by_start,
        })
    }

    fn modulus(&self) -> Option<&BigUint> {
        self.modulus.as_ref()
    }

    fn divide(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(&|problem, tally| self.method.plan(problem, tally, self.modulus(), runner))
    }

    fn divide_otherwise(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(&|problem, tally| second_plan(problem, tally, self.modulus(), runner))
    }
}

impl Cycles {
    /// The cycles of `board`.
    pub fn new(board: Board) -> Self {
        Self { board, method: Method::Auto, modulus: None }
    }

    fn plan_by(&self, planner: Planner) -> Result<Plan> {
        let (board, _) = self.board.trimmed();
        match (board.open_count() > 1).then(|| Problem::new(board, Vec::new(), 0)).flatten() {
            Some(problem) => planner(&problem, Tally::Total),
            None => Ok(Plan::settled(vec![BigUint::ZERO])),
        }
    }
}

impl Question for Cycles {
    fn describe(&self) -> serde_json::Value {
        json!({ "command": "cycles", "board": self.board, "directed": false })
    }

    fn modulus(&self) -> Option<&BigUint> {
        self.modulus.as_ref()
    }

    fn divide(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(&|problem, tally| self.method.plan(problem, tally, self.modulus(), runner))
    }

    fn divide_otherwise(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(&|problem, tally| second_plan(problem, tally, self.modulus(), runner))
    }
}
