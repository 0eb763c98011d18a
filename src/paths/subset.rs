//! The dynamic programme of Bellman, Held and Karp: ways[visited set][last cell].
//!
//! It prunes nothing and uses no symmetry, so it shares no logic with the methods that it checks.
//! Only the states that some path reaches are stored, one path length at a time, as a sorted list
//! for each last cell. Adding a cell keeps a list sorted, so a step is a merge, with no hashing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rayon::prelude::*;

use super::problem::{Problem, Tally};
use crate::board::Cell;
use crate::run::{Context, Counts, Forecast, Items, Plan};
use crate::{Error, Result};

const NAME: &str = "subset";
/// Walking back from its last cell, a path has at most 4 · 3^38 ways to go, which fits 64 bits.
const MAX_CELLS: u128 = 40;
const SECONDS_PER_STATE: f64 = 25e-9;
/// For each state of the widest layer: it, its successor, and lists in the making.
const BYTES_PER_STATE: f64 = 40.0;

/// Visited sets in order, each with its number of paths.
type Ways = Vec<(u64, u64)>;

pub fn plan(problem: &Problem, tally: Tally) -> Result<Plan> {
    let cells = problem.board.open_count();
    if cells > MAX_CELLS {
        return Err(Error::TooLarge(format!(
            "{NAME} is limited to {MAX_CELLS} open cells, and this board has {cells}; try --method auto"
        )));
    }
    let graph = Graph::new(problem);
    let forecast = graph.forecast();
    let problem = problem.clone();
    let both_ways = problem.is_cycle() || (tally == Tally::Total && problem.fixed.is_empty());
    let mut plan = Plan::new(NAME, Items::Sweep, forecast, move |_, context| {
        let by_last = graph.full_paths(context)?;
        let may_be_last = |index: usize| match problem.fixed[..] {
            _ if problem.is_cycle() => graph.neighbours[0].contains(&index),
            [_, end] => tally == Tally::Total && graph.cells[index] == end,
            _ => true,
        };
        let counts = by_last
            .into_iter()
            .enumerate()
            .map(|(index, ways)| BigUint::from(ways * u64::from(may_be_last(index))));
        Ok(if tally == Tally::Total { vec![counts.sum()] } else { counts.collect::<Counts>() })
    });
    plan.divisor = if both_ways { 2 } else { 1 };
    Ok(plan)
}

struct Graph {
    cells: Vec<Cell>,
    neighbours: Vec<Vec<usize>>,
    starts: Vec<usize>,
}

impl Graph {
    fn new(problem: &Problem) -> Self {
        let cells: Vec<Cell> = problem.board.open_cells().collect();
        let index = |cell: Cell| cells.partition_point(|&other| other < cell);
        let neighbours =
            cells.iter().map(|&cell| problem.board.neighbours(cell).map(index).collect()).collect();
        let starts = match problem.fixed.first() {
            Some(&start) => vec![index(start)],
            None if problem.is_cycle() => vec![0],
            None => (0..cells.len()).collect(),
        };
        Self { cells, neighbours, starts }
    }

    /// A fit to the measured states of rectangles, which grow mostly with the number of independent
    /// loops. Other shapes can be off by a small factor, so the run watches the budget too.
    fn forecast(&self) -> Forecast {
        let cells = self.cells.len() as f64;
        let loops = self.neighbours.iter().map(Vec::len).sum::<usize>() as f64 / 2.0 - cells + 1.0;
        let from_any_cell = (2.25 + 0.45 * loops + 0.09 * cells).exp();
        let widest =
            if self.starts.len() > 1 { from_any_cell } else { from_any_cell * 2.6 / cells };
        Forecast {
            bytes: widest * BYTES_PER_STATE,
            core_seconds: widest * cells / 4.2 * SECONDS_PER_STATE,
        }
    }

    /// The number of paths through every cell, by last cell.
    fn full_paths(&self, context: &Context) -> Result<Vec<u64>> {
        let start =
            |cell| if self.starts.contains(&cell) { vec![(1 << cell, 1)] } else { Vec::new() };
        let mut layer: Vec<Ways> = (0..self.cells.len()).map(start).collect();
        for length in 1..self.cells.len() {
            let states = layer.iter().map(Vec::len).sum();
            context.visited(states as u64);
            let held = AtomicUsize::new(states);
            let next = (0..self.cells.len())
                .into_par_iter()
                .map(|cell| self.step(&layer, cell, &held, context));
            layer = next.collect::<Result<_>>()?;
            context.progress(length as f64 / self.cells.len() as f64);
        }
        Ok(layer.iter().map(|ways| ways.first().map_or(0, |&(_, count)| count)).collect())
    }

    /// The paths that go on to `cell`. `held` counts the states in memory.
    fn step(
        &self,
        layer: &[Ways],
        cell: usize,
        held: &AtomicUsize,
        context: &Context,
    ) -> Result<Ways> {
        context.check_cancelled()?;
        let before = self.neighbours[cell].iter().flat_map(|&last| &layer[last]);
        let unvisited = before.filter(|(visited, _)| visited >> cell & 1 == 0);
        let arrivals = unvisited.clone().count();
        // Sorting takes as much again.
        let needed = held.fetch_add(2 * arrivals, Relaxed) + 2 * arrivals;
        context.runner().require_memory(NAME, (needed * size_of::<(u64, u64)>()) as f64)?;

        let mut ways = Ways::with_capacity(arrivals);
        ways.extend(unvisited.map(|&(visited, count)| (visited | 1 << cell, count)));
        // The stable sort finds the sorted runs and merges them.
        ways.sort_by_key(|&(visited, _)| visited);
        ways.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0 };
            later.0 == first.0
        });
        ways.shrink_to_fit();
        held.fetch_sub(2 * arrivals - ways.len(), Relaxed);
        Ok(ways)
    }
}
