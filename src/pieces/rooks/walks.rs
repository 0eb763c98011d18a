//! The first few coefficients of any graph, however wide, from short walks.
//!
//! With x negated, Fᵥ = M(G − v) / M(G) obeys Fᵥ = 1 / (1 − x · Σ Fᵤ), where u runs over v's
//! neighbours and Fᵤ is taken in G − v (Godsil's tree-like walks). Its coefficients up to xᵏ
//! depend only on the paths of at most k edges from v. Their sums pⱼ over one side of the graph are
//! the power sums of M's reciprocal roots, so by Newton's identities
//!
//! ```text
//! k · rₖ = Σⱼ (−1)ʲ⁻¹ · pⱼ · rₖ₋ⱼ
//! ```
//!
//! The two counts start from opposite sides.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint, Sign};

use super::choice::Params;
use super::graph::Graph;
use crate::Result;
use crate::run::{Context, Counts, Forecast, Items, Plan, Workspaces};
use crate::timing;

pub const NAME: &str = "walks";
const PATHS_PER_ITEM: f64 = 1e5;
const MOST_ITEMS: usize = 1 << 12;

/// The polynomial up to the most rooks wanted, if the power sums are sure to fit in 128 bits.
pub fn plan(graph: &Arc<Graph>, params: Params) -> Option<Plan> {
    let side = graph.sides()[params.planner.pass as usize].clone();
    let last = params.most_rooks.min(graph.sides()[0].len());
    let depth = last.max(2);
    // A walk of 2k steps has under 4ᵏ shapes, and at most `degree` ways to take each step outward.
    let degree = (0..graph.vertex_count()).map(|vertex| graph.degree(vertex)).max()?;
    (4 * degree as u128).checked_pow(depth.try_into().ok()?)?.checked_mul(side.len() as u128)?;

    let paths = path_counts(graph, side.clone(), depth - 1);
    let core_seconds = timing::WALKS_PATH * paths.iter().sum::<f64>()
        + timing::WALKS_BRANCH * paths[..depth - 1].iter().sum::<f64>();
    let bytes = (5 * graph.vertex_count() * params.planner.runner.threads()) as f64;
    let forecast = Forecast { bytes, core_seconds };
    let items = ((paths.iter().sum::<f64>() / PATHS_PER_ITEM) as usize)
        .clamp(1, side.len().clamp(1, MOST_ITEMS));
    // A walker leaves its lists as it found them, for the next item.
    let workspaces = Workspaces::default();
    let walked = Arc::clone(graph);
    let power_sums = Plan::new(NAME, Items::Search(items), forecast, move |item, context| {
        let graph = &*walked;
        let untouched = |vertex| (false, graph.degree(vertex) as u32);
        let start = || Ok((0..graph.vertex_count()).map(untouched).unzip());
        workspaces.with(context, start, |(on_path, degrees): &mut (Vec<_>, Vec<_>)| {
            let mut walker = Walker { graph, context, on_path, degrees, visited: 0 };
            let mut sums = vec![0; depth + 1];
            let mut scratch = vec![0; (depth + 1) * (depth + 1)];
            for vertex in
                side.start + item * side.len() / items..side.start + (item + 1) * side.len() / items
            {
                context.check_cancelled()?;
                walker.add_series(vertex, &mut sums, &mut scratch)?;
            }
            context.visited(walker.visited);
            Ok(sums.into_iter().map(BigUint::from).collect())
        })
    });
    let graph = Arc::clone(graph);
    Some(Plan::new(NAME, Items::Sweep, forecast, move |_, context| {
        let sums = context.run_part(!graph.digest(), &power_sums)?;
        Ok(from_power_sums(&sums[..=last]))
    }))
}

/// For each length up to `longest`, the walks from `side` that never turn straight back. They
/// include the paths.
fn path_counts(graph: &Graph, side: Range<usize>, longest: usize) -> Vec<f64> {
    let mut shorter = vec![0.0; graph.vertex_count()];
    let mut walks = vec![1.0; graph.vertex_count()];
    let mut counts = vec![side.len() as f64];
    for length in 1..=longest {
        for (vertex, count) in shorter.iter_mut().enumerate() {
            let returns = graph.degree(vertex) as f64 - f64::from(length > 2);
            let extended: f64 = graph.neighbours(vertex).map(|next| walks[next]).sum();
            *count = (extended - returns * *count).max(0.0);
        }
        std::mem::swap(&mut shorter, &mut walks);
        counts.push(walks[side.clone()].iter().sum());
    }
    counts
}

fn from_power_sums(sums: &[BigUint]) -> Counts {
    let mut counts = vec![BigInt::from(1)];
    for k in 1..sums.len() {
        let alternate =
            |rest: BigInt, j: usize| &counts[k - j] * BigInt::from(sums[j].clone()) - rest;
        counts.push((1..=k).rev().fold(BigInt::ZERO, alternate) / k);
    }
    let parts = counts.into_iter().map(BigInt::into_parts);
    parts.take_while(|(sign, _)| *sign != Sign::NoSign).map(|(_, count)| count).collect()
}

/// A graph with the vertices of the current path taken out.
struct Walker<'a> {
    graph: &'a Graph,
    context: &'a Context<'a>,
    on_path: &'a mut [bool],
    /// The neighbours of each vertex that are off the path.
    degrees: &'a mut [u32],
    visited: u64,
}

impl Walker<'_> {
    /// Adds the first coefficients of `vertex`'s series, three or more, to `sums`.
    fn add_series(&mut self, vertex: usize, sums: &mut [u128], scratch: &mut [u128]) -> Result<()> {
        let graph = self.graph;
        self.visited += 1;
        if let [constant, linear, square] = sums {
            // Two steps from the end, degrees say all there is to know.
            let onward =
                |next: usize| u64::from(!self.on_path[next]) * u64::from(self.degrees[next] - 1);
            let degree = u64::from(self.degrees[vertex]);
            *constant += 1;
            *linear += u128::from(degree);
            *square +=
                u128::from(degree * degree + graph.neighbours(vertex).map(onward).sum::<u64>());
            return Ok(());
        }
        self.context.check_cancelled()?;
        let (below, scratch) = scratch.split_at_mut(sums.len() - 1);
        below.fill(0);
        self.on_path[vertex] = true;
        graph.neighbours(vertex).for_each(|next| self.degrees[next] -= 1);
        for next in graph.neighbours(vertex) {
            if !self.on_path[next] {
                self.add_series(next, below, scratch)?;
            }
        }
        graph.neighbours(vertex).for_each(|next| self.degrees[next] += 1);
        self.on_path[vertex] = false;

        let series = &mut scratch[..sums.len()];
        series[0] = 1;
        for k in 1..series.len() {
            series[k] = (0..k).map(|j| below[j] * series[k - 1 - j]).sum();
        }
        sums.iter_mut().zip(series).for_each(|(sum, term)| *sum += *term);
        Ok(())
    }
}
