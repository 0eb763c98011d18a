//! How far the floor falls between passes.

use super::weights::UNIT;

/// Floors that make each pass cost a few times the one before, so that the failed passes are cheap
/// and the last does not overshoot far. Steps are measured in the variables that they admit, which
/// suits weights of any scale.
pub struct Floors {
    bound: i128,
    /// What each variable loses against the root's bound, in rising order.
    losses: Vec<i128>,
    admitted: usize,
    stride: usize,
    last_nodes: u64,
}

impl Floors {
    pub fn new(bound: i128, mut losses: Vec<i128>) -> Self {
        losses.retain(|&loss| loss > UNIT / 2);
        losses.push(0);
        losses.sort_unstable();
        Self { bound, losses, admitted: 0, stride: 8, last_nodes: 0 }
    }

    /// The least score for the next pass to seek.
    pub fn current(&self) -> i128 {
        self.losses.get(self.admitted).map_or(0, |loss| (self.bound - loss).div_euclid(UNIT))
    }

    /// Moves on from a pass that took `nodes`.
    pub fn lower(&mut self, nodes: u64) {
        if nodes < (2 * self.last_nodes).max(16) {
            self.stride = self.stride * 3 / 2 + 1;
        } else if nodes > 4 * self.last_nodes {
            self.stride = self.stride * 2 / 3 + 1;
        }
        self.last_nodes = nodes;
        self.admitted += self.stride;
    }
}
