//! The choice of the order in which vertices are visited.

use super::beam::{Beam, Loads};
use super::estimate::Cost;
use super::seeds;
use super::state::MAX_SLOTS;
use crate::paths::graph_problem::GraphProblem;
use crate::{Error, Result};

pub const LOADS: Loads = [[0; 4], [0, 16, 26, 28], [0, 24, 32, 34], [0, 26, 34, 35]];

/// An order of the vertices.
pub struct Order {
    pub vertices: Vec<usize>,
    pub cost: Cost,
}

impl Order {
    pub fn new(problem: &GraphProblem, vertices: Vec<usize>) -> Option<Self> {
        Cost::of(problem, &vertices).map(|cost| Self { vertices, cost })
    }
}

pub fn choose(
    problem: &GraphProblem,
    sweeps: f64,
    variant: bool,
    within_seconds: f64,
) -> Result<Option<Order>> {
    let extremes = seeds::extremes(problem);
    let mut orders = vec![seeds::breadth_first(problem, extremes[0])];
    orders.extend(problem.points.iter().flat_map(|points| seeds::along_axes(points)));
    orders.extend(Beam::new(problem, LOADS).search(&extremes, 8));
    let best = orders
        .into_iter()
        .filter_map(|vertices| Order::new(problem, vertices))
        .min_by(|a, b| a.cost.seconds().total_cmp(&b.cost.seconds()));
    let best = best.and_then(|best| {
        if variant {
            Order::new(problem, best.vertices.into_iter().rev().collect())
        } else {
            Some(best)
        }
    });
    let best = best.ok_or_else(|| {
        Error::TooLarge(format!(
            "no order was found that keeps the frontier within {MAX_SLOTS} vertices"
        ))
    })?;
    Ok((sweeps * best.cost.seconds() <= within_seconds).then_some(best))
}
