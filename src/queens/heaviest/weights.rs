//! Weights with everything removed that all placements have in common.

use num_integer::Integer;

use super::domain::Variable;
use crate::board::Cell;
use crate::queens::position::Position;
use crate::queens::sample::Sampler;

/// Costs and bounds are in fixed point, and this is one unit of score.
pub const UNIT: i128 = 1 << 32;

/// A placement weighs `offset + step * score`, where its score is a whole number, 0 or more.
/// With the largest such step, a bound that is less than one step ahead already ends a branch.
pub struct Weights {
    /// By variable: `UNIT` times its score, plus a little noise that keeps the simplex method from
    /// stalling on ties. The noise is never negative and adds up to under a unit on any placement.
    costs: Vec<i128>,
    offset: i128,
    step: i128,
}

impl Weights {
    /// Reduces `weights`, which are in reading order, on the open cells of `position`.
    pub fn new(position: &Position, weights: &[i64]) -> Self {
        let side = position.side;
        let weight = |cell: Cell| i128::from(weights[cell.row * side + cell.col]);
        let mut scores: Vec<_> = position.cells().map(|cell| (cell, weight(cell))).collect();
        let mut offset = 0;
        for line_of in [|cell: Cell| cell.row, |cell: Cell| cell.col] {
            for line in 0..side {
                let on_line = scores.iter_mut().filter(|(cell, _)| line_of(*cell) == line);
                let on_line: Vec<&mut i128> = on_line.map(|(_, score)| score).collect();
                let least = on_line.iter().map(|score| **score).min().unwrap_or(0);
                on_line.into_iter().for_each(|score| *score -= least);
                offset += least;
            }
        }
        let step = scores.iter().fold(0, |step, (_, score)| score.gcd(&step)).max(1);
        let (mut costs, mut sampler) = (vec![0; Variable::COUNT], Sampler::new());
        for (cell, score) in scores {
            let noise = sampler.below((UNIT >> 10) as u32) as i128;
            costs[Variable::of_cell(cell).index()] = score / step * UNIT + noise;
        }
        Self { costs, offset, step }
    }

    pub fn cost(&self, variable: Variable) -> i128 {
        self.costs[variable.index()]
    }

    /// The score of a complete placement.
    pub fn score(&self, solved: &Position) -> i128 {
        solved.cells().map(|cell| self.cost(Variable::of_cell(cell)) / UNIT).sum()
    }

    /// No placement in `position` scores more than this.
    pub fn ceiling(&self, position: &Position) -> i128 {
        let scores = position.cells().map(|cell| self.cost(Variable::of_cell(cell)) / UNIT);
        scores.max().unwrap_or(0) * position.side as i128
    }

    /// What a placement with `score` weighs.
    pub fn weight(&self, score: i128) -> i128 {
        self.offset + self.step * score
    }
}
