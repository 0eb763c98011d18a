//! The questions that users ask, and how each becomes a task for the methods.

use num_bigint::BigUint;
use serde_json::{Value, json};

use super::method::{Method, Task};
use super::problem::Tally;
use super::space::Space;
use crate::board::Board;
use crate::run::{Plan, Question, Runner, joined};
use crate::{Error, Result};

/// The counts by start are laid out as the board, which must therefore be printable.
const MAX_CELLS_BY_START: u128 = 1 << 20;

/// How many paths visit every open cell, or vertex, once?
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths<S: Space = Board> {
    /// The board or graph.
    pub board: S,
    /// The first vertex, if it is fixed.
    pub start: Option<S::Vertex>,
    /// The last vertex, if it is fixed.
    pub end: Option<S::Vertex>,
    /// Count a path and its reverse once. It matters only if no end is fixed or tallied.
    pub undirected: bool,
    /// Give a count for each vertex as the start. Open cells come in reading order.
    pub by_start: bool,
    /// The method.
    pub method: Method,
    /// Give the counts modulo this.
    pub modulus: Option<BigUint>,
}

/// How many undirected cycles visit every open cell, or vertex, once?
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cycles<S: Space = Board> {
    /// The board or graph.
    pub board: S,
    /// The method.
    pub method: Method,
    /// Give the count modulo this.
    pub modulus: Option<BigUint>,
}

impl<S: Space> Paths<S> {
    /// Directed paths with free ends.
    pub fn new(board: S) -> Self {
        let method = Method::Auto;
        Self {
            board,
            start: None,
            end: None,
            undirected: false,
            by_start: false,
            method,
            modulus: None,
        }
    }

    fn validate(&self) -> Result<()> {
        for (role, vertex) in [("start", self.start), ("end", self.end)] {
            if let Some((name, Some(fault))) = vertex.map(|vertex| self.board.examine(vertex)) {
                return Err(Error::Input(format!("the {role}, {name}, is {fault}")));
            }
        }
        if let Some(vertex) =
            self.start.filter(|_| self.start == self.end && self.board.vertex_count() > 1)
        {
            let (name, _) = self.board.examine(vertex);
            return Err(Error::Input(format!(
                "the start and the end are both {name}; for closed paths, use `cycles`"
            )));
        }
        if self.by_start && self.board.layout_size() > MAX_CELLS_BY_START {
            return Err(Error::TooLarge(format!(
                "the board is past the limit of --by-start, {MAX_CELLS_BY_START} cells"
            )));
        }
        Ok(())
    }

    fn plan_by(&self, planner: impl Fn(&Task, Tally) -> Result<Plan>) -> Result<Plan> {
        self.validate()?;
        let vertices = self.board.vertex_count();
        let length = if self.by_start { vertices as usize } else { 1 };
        let fixed: Vec<_> = [self.start, self.end].into_iter().flatten().collect();
        let both_ways = !self.undirected && fixed.is_empty();
        let Some(task) = (vertices > 1).then(|| self.board.task(fixed, 2)).flatten() else {
            return Ok(Plan::settled(vec![u8::from(vertices == 1).into(); length]));
        };
        match (self.by_start, self.start) {
            (true, None) => planner(&task, Tally::ByEnd),
            (true, Some(start)) => {
                let position = self.board.position(start);
                Ok(planner(&task, Tally::Total)?.rearranged(move |mut counts| {
                    counts.resize(length, BigUint::ZERO);
                    counts.swap(0, position);
                    counts
                }))
            }
            (false, _) => {
                let mut plan = planner(&task, Tally::Total)?;
                plan.factor = if both_ways { 2 } else { 1 };
                Ok(plan)
            }
        }
    }
}

impl<S: Space> Question for Paths<S> {
    fn describe(&self) -> Value {
        let [start, end] =
            [self.start, self.end].map(|end| end.map(|vertex| self.board.examine(vertex).0));
        let options = json!({ "directed": !self.undirected, "start": start, "end": end, "by_start": self.by_start });
        joined([json!({ "command": "paths" }), self.board.describe(), options])
    }

    fn modulus(&self) -> Option<&BigUint> {
        self.modulus.as_ref()
    }

    fn divide(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(|task, tally| task.plan(self.method, tally, self.modulus(), runner))
    }

    fn divide_otherwise(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(|task, tally| task.second_plan(tally, self.modulus(), runner))
    }
}

impl<S: Space> Cycles<S> {
    /// The cycles of `board`.
    pub fn new(board: S) -> Self {
        Self { board, method: Method::Auto, modulus: None }
    }

    fn plan_by(&self, planner: impl Fn(&Task) -> Result<Plan>) -> Result<Plan> {
        match (self.board.vertex_count() > 1).then(|| self.board.task(Vec::new(), 0)).flatten() {
            Some(task) => planner(&task),
            None => Ok(Plan::settled(vec![BigUint::ZERO])),
        }
    }
}

impl<S: Space> Question for Cycles<S> {
    fn describe(&self) -> Value {
        joined([
            json!({ "command": "cycles" }),
            self.board.describe(),
            json!({ "directed": false }),
        ])
    }

    fn modulus(&self) -> Option<&BigUint> {
        self.modulus.as_ref()
    }

    fn divide(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(|task| task.plan(self.method, Tally::Total, self.modulus(), runner))
    }

    fn divide_otherwise(&self, runner: &Runner) -> Result<Plan> {
        self.plan_by(|task| task.second_plan(Tally::Total, self.modulus(), runner))
    }
}
