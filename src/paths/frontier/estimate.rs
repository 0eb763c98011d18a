//! What a sweep in a given order is likely to cost.

use super::state::MAX_SLOTS;
use crate::paths::graph_problem::GraphProblem;

pub struct Cost {
    pub slots: usize,
    pub bytes: f64,
    seconds_after: Vec<f64>,
}

impl Cost {
    pub fn of(problem: &GraphProblem, order: &[usize]) -> Option<Self> {
        let mut behind = vec![0usize; order.len()];
        let mut frontier: Vec<usize> = Vec::new();
        let apex = usize::from(!problem.is_cycle());
        let mut cost = Self { slots: 0, bytes: 0.0, seconds_after: Vec::new() };
        let mut seconds = 0.0;
        for &vertex in order {
            frontier.retain(|&other| other != vertex);
            behind[vertex] += 1 << 40;
            for &other in &problem.neighbours[vertex] {
                if behind[other] == 0 {
                    frontier.push(other);
                }
                behind[other] += 1;
            }
            cost.slots = cost.slots.max(frontier.len() + apex);
            if cost.slots > MAX_SLOTS {
                return None;
            }
            let states: f64 = frontier
                .iter()
                .map(|&v| {
                    let ahead = problem.neighbours[v].len() - behind[v];
                    f64::from(u8::from(ahead >= 2) + u8::from(behind[v] >= 2))
                        + if ahead >= 1 { 2.0 } else { 0.0 }
                })
                .product();
            seconds += 1e-6 + 1e-9 * states;
            cost.bytes = cost.bytes.max(states.min(1e7));
            cost.seconds_after.push(seconds);
        }
        Some(cost)
    }
    pub fn seconds(&self) -> f64 {
        self.seconds_after[self.seconds_after.len() - 1]
    }
    pub fn share_before(&self, step: usize) -> f64 {
        step.checked_sub(1).map_or(0.0, |last| self.seconds_after[last] / self.seconds())
    }
}
