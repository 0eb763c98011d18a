//! A rook problem on any two families of lines, such as a board's diagonals.

use super::graph::Graph;
use super::{graph_task, plan_of};
use crate::Result;
use crate::pieces::route::Route;
use crate::run::{Plan, Runner};

/// A piece may stand where two lines cross, and takes up both.
pub struct Crossings {
    pub(super) graph: Graph,
    /// What solutions call each edge of the graph.
    pub(super) places: Vec<usize>,
}

impl Crossings {
    /// Each crossing is the names of its two lines, which cross only there, and its own name.
    pub fn new(mut crossings: Vec<([u32; 2], usize)>) -> Self {
        crossings.sort_unstable();
        let (edges, places): (Vec<_>, _) = crossings.into_iter().unzip();
        Self { graph: Graph::of_edges(&edges), places }
    }

    /// The plan for the placements of `count` pieces, or of every number.
    pub fn plan(self, count: Option<usize>, route: Route, runner: &Runner) -> Result<Plan> {
        let bytes = self.graph.planning_bytes();
        plan_of(graph_task((self.graph, bytes), count, route, runner), count, runner)
    }
}
