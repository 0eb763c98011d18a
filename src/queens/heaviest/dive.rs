//! A short depth-first search from one open branch, on one thread.

use super::domain::{Domain, Variable};
use super::relaxation::Relaxation;
use super::weights::{UNIT, Weights};
use crate::board::Cell;
use crate::queens::position::{MAX_SIDE, Position, bits};

/// Enough nodes to pay for inverting the branch's basis, and few enough to stay near best-first.
const NODES: u64 = 48;

/// A part of the search that is still to do.
pub struct Branch {
    pub domain: Domain,
    /// No placement in it scores more.
    pub bound: i128,
    pub depth: u32,
    /// The basis of its parent.
    pub basic: Vec<Variable>,
}

/// A complete placement.
#[derive(Clone, Copy)]
pub struct Scored {
    pub score: i128,
    pub position: Position,
}

/// The least score that is still worth finding.
pub fn wanted(best: Option<&Scored>) -> i128 {
    best.map_or(0, |best| best.score + 1)
}

/// The state and the result of a search.
pub struct Dive<'a> {
    weights: &'a Weights,
    /// The best placement known at the start, or found since.
    pub best: Option<Scored>,
    /// The branches that it had no time for.
    pub open: Vec<Branch>,
    pub nodes: u64,
}

impl<'a> Dive<'a> {
    /// Searches `branch` for a placement better than `best`.
    #[inline(always)]
    pub fn run(branch: &Branch, weights: &'a Weights, best: Option<Scored>) -> Self {
        let mut dive = Self { weights, best, open: Vec::new(), nodes: 0 };
        let relaxation = Relaxation::new(branch.domain.position.side, &branch.basic);
        let mut stack = vec![(branch.domain, branch.bound, branch.depth, relaxation)];
        while let Some((domain, bound, depth, mut relaxation)) = stack.pop() {
            if bound < wanted(dive.best.as_ref()) {
                continue;
            }
            if dive.nodes == NODES {
                dive.open.push(Branch { domain, bound, depth, basic: relaxation.basis.variables });
            } else if let Some((own_bound, [first, second])) = dive.visit(domain, &mut relaxation) {
                let bound = bound.min(own_bound);
                stack.push((second, bound, depth + 1, relaxation.clone()));
                stack.push((first, bound, depth + 1, relaxation));
            }
        }
        dive
    }

    /// Settles `domain`, or returns its bound and two halves, the more promising first.
    #[inline(always)]
    fn visit(
        &mut self,
        mut domain: Domain,
        relaxation: &mut Relaxation,
    ) -> Option<(i128, [Domain; 2])> {
        self.nodes += 1;
        self.propagate(&mut domain)?;
        let bound = relaxation.bound(&domain, self.weights, self.target());
        if bound < self.target() {
            return None;
        }
        let mut shares = [[0.0; MAX_SIDE]; MAX_SIDE];
        let mut rounded = domain.position;
        for (variable, value) in relaxation.solution() {
            if let Some(cell) = variable.cell() {
                shares[cell.row][cell.col] = value;
                if value > 0.5 {
                    rounded.place(cell);
                }
            }
        }
        self.propagate(&mut Domain::new(rounded));

        let room = bound - self.target();
        if room < 0 {
            return None;
        }
        let before = domain;
        for variable in before.variables() {
            if relaxation.reduced_cost(variable, self.weights) < -room {
                domain.forbid(variable);
            }
        }
        self.propagate(&mut domain)?;
        Some((bound / UNIT, halves(domain, &shares)))
    }

    fn target(&self) -> i128 {
        wanted(self.best.as_ref()) * UNIT
    }

    /// Places the forced queens. Returns `None` at a dead end or a placement, which is recorded.
    fn propagate(&mut self, domain: &mut Domain) -> Option<()> {
        domain.propagate().then_some(())?;
        let position = domain.position;
        if position.free_rows != 0 {
            return Some(());
        }
        let score = self.weights.score(&position);
        if score >= wanted(self.best.as_ref()) {
            self.best = Some(Scored { score, position });
        }
        None
    }
}

/// Divides the cells of one row or column so that each half loses much of the fractional optimum.
/// Every free line of `domain` has at least two open cells.
fn halves(domain: Domain, shares: &[[f64; MAX_SIDE]; MAX_SIDE]) -> [Domain; 2] {
    let position = &domain.position;
    let rows = bits(position.free_rows).map(|row| (row, false));
    let cols = bits(position.free_cols).map(|col| (col, true));
    let cells = |(line, is_col): (usize, bool)| {
        let cell = move |i| if is_col { Cell::new(i, line) } else { Cell::new(line, i) };
        (0..position.side).map(cell).filter(|&cell| position.is_open(cell))
    };
    let share = |cell: Cell| shares[cell.row][cell.col];
    let concentration = |line| cells(line).map(|cell| share(cell) * share(cell)).sum::<f64>();
    let lines = rows.chain(cols).map(|line| (concentration(line), line));
    let (_, line) = lines.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a line is free");

    let mut cells: Vec<Cell> = cells(line).collect();
    cells.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
    let (mut halves, mut held) = ([domain; 2], [0.0; 2]);
    for (place, cell) in cells.into_iter().enumerate() {
        let half = if place < 2 { place } else { usize::from(held[1] < held[0]) };
        held[half] += share(cell) + 1e-3;
        halves[1 - half].forbid(Variable::of_cell(cell));
    }
    halves
}
