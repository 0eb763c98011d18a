//! What branching on each variable has done to the bound so far, to choose the next branch by.
//!
//! These are pseudo-costs, started off by trial branchings (Achterberg, Koch and Martin,
//! "Branching rules revisited", 2005).

use super::domain::Variable;

/// One side of a branching: a fractional variable is set to 0 or to 1.
#[derive(Clone, Copy)]
pub struct Decision {
    pub variable: Variable,
    pub to_one: bool,
    /// How far that is from its fractional value.
    pub distance: f64,
}

impl Decision {
    /// The decisions for 0 and for 1.
    pub fn both(variable: Variable, value: f64) -> [Self; 2] {
        [(false, value), (true, 1.0 - value)].map(|(to_one, distance)| Self {
            variable,
            to_one,
            distance,
        })
    }

    fn index(self) -> usize {
        2 * self.variable.index() + usize::from(self.to_one)
    }
}

/// For each decision, the number of times it was seen, and the sum of its drops for each unit of
/// distance.
#[derive(Clone)]
pub struct History(Vec<(u64, f64)>);

impl History {
    pub fn new() -> Self {
        Self(vec![(0, 0.0); 2 * Variable::COUNT])
    }

    /// Notes that `decision` lowered the bound by `drop`.
    pub fn record(&mut self, decision: Decision, drop: f64) {
        let (times, sum) = &mut self.0[decision.index()];
        *times += 1;
        *sum += drop.max(0.0) / decision.distance;
    }

    pub fn has_seen(&self, decision: Decision) -> bool {
        self.0[decision.index()].0 > 0
    }

    /// The drop in the bound that `decision` is likely to bring.
    pub fn expected_drop(&self, decision: Decision) -> f64 {
        let (times, sum) = self.0[decision.index()];
        decision.distance * sum / times.max(1) as f64
    }
}
