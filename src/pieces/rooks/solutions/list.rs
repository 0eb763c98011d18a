//! Lists the matchings of one size, row by row, and never enters a branch without one.
//!
//! A matching of the undecided rows to the free columns is the witness that the missing rooks fit.
//! A choice costs it two edges at most, and it is only grown when it falls short. It stays valid when
//! choices are taken back, so it needs no undoing. Each row first tries what the witness does with
//! it, which is sure to succeed.

use crate::pieces::rooks::graph::Graph;
use crate::pieces::rooks::matching::Matching;
use crate::run::{Search, Solution, Step};

/// About the number of edges looked at between pauses.
const WORK_AT_A_TIME: usize = 50_000;
const WORK_PER_CHOICE: usize = 5;

/// What a row has done so far. Its options are its edges and then staying empty, taken in a circle.
struct Decision {
    option: usize,
    options_left: usize,
}

pub struct Listing {
    graph: Graph,
    /// The place of each edge.
    places: Vec<usize>,
    rooks: usize,
    /// One for each of the first rows.
    decisions: Vec<Decision>,
    is_taken: Vec<bool>,
    witness: Matching,
    /// Whether the decisions may lead to solutions that have not been listed.
    is_promising: bool,
    solution: Solution,
}

impl Listing {
    pub fn new(graph: Graph, places: Vec<usize>, rooks: usize) -> Self {
        Self {
            is_taken: vec![false; graph.vertex_count()],
            witness: Matching::new(&graph),
            graph,
            places,
            rooks,
            decisions: Vec::new(),
            is_promising: true,
            solution: Solution::new(),
        }
    }

    /// The column of `option`, unless that leaves `row` empty.
    fn column(&self, row: usize, option: usize) -> Option<usize> {
        self.graph.neighbours(row).nth(option)
    }

    /// Makes the next row's `decision`, or the first one after it whose column is free.
    fn decide(&mut self, mut decision: Decision) {
        let row = self.decisions.len();
        while self.column(row, decision.option).is_some_and(|col| self.is_taken[col]) {
            let Some(next) = self.after(row, decision) else { return };
            decision = next;
        }
        self.witness.release(row);
        if let Some(col) = self.column(row, decision.option) {
            self.witness.release(col);
            self.is_taken[col] = true;
            self.solution.push(self.places[self.graph.edge_between(row, col)]);
        }
        self.decisions.push(decision);
        self.is_promising = true;
    }

    fn after(&self, row: usize, Decision { option, options_left }: Decision) -> Option<Decision> {
        let option = if option == self.graph.degree(row) { 0 } else { option + 1 };
        Some(Decision { option, options_left: options_left.checked_sub(1)? })
    }

    fn follow_witness(&mut self) {
        let row = self.decisions.len();
        let (degree, partner) = (self.graph.degree(row), self.witness.partner[row]);
        let option = self.graph.neighbours(row).position(|col| Some(col) == partner);
        self.decide(Decision { option: option.unwrap_or(degree), options_left: degree });
    }

    /// Takes back the `last` decision, and makes the next one for its row if there is any.
    fn revise(&mut self, last: Decision) {
        let row = self.decisions.len();
        if let Some(col) = self.column(row, last.option) {
            self.is_taken[col] = false;
            self.solution.pop();
        }
        if let Some(next) = self.after(row, last) {
            self.decide(next);
        }
    }
}

impl Search for Listing {
    fn resume(&mut self) -> Step<'_> {
        let mut work = 0;
        while work < WORK_AT_A_TIME {
            work += WORK_PER_CHOICE;
            let missing = self.rooks - self.solution.len();
            let undecided = self.decisions.len()..self.graph.rows().end;
            if !self.is_promising {
                let Some(last) = self.decisions.pop() else { return Step::Done };
                self.revise(last);
            } else if missing == 0 {
                self.is_promising = false;
                return Step::Found(&self.solution);
            } else if self.witness.size >= missing {
                self.follow_witness();
            } else if undecided.len() < missing {
                self.is_promising = false;
            } else {
                work += self.graph.edge_count();
                let is_free = |col: usize| !self.is_taken[col];
                self.is_promising = self.witness.grow(&self.graph, undecided, is_free);
            }
        }
        Step::Working
    }
}
