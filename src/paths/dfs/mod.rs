//! Counts by backtracking, in time proportional to the number of paths and next to no memory.
//!
//! A path is abandoned as soon as the unvisited cells split, or hold more dead ends than it has
//! ends left, or a dead end of the wrong colour.

mod bits;
mod estimate;
mod items;
mod search;

use num_bigint::BigUint;

use self::bits::{Bits, Wide};
use self::items::{Prefix, Root, prefixes, roots};
use self::search::Grid;
use super::problem::{Problem, Tally, on_open_cells};
use crate::board::Symmetry;
use crate::run::{Forecast, Items, Plan};
use crate::{Error, Result};

const NAME: &str = "dfs";
const MAX_CELLS: usize = Wide::<256>::CAPACITY;
const SECONDS_PER_NODE_AND_WORD: f64 = 7e-9;
const SECONDS_TO_PLAN_A_CELL_AND_WORD: f64 = 100e-9;
const SAMPLED_ROOTS: usize = 128;
const NODES_PER_ITEM: f64 = 20_000.0;
const MIN_ITEMS: f64 = 64.0;
/// Enough for thousands of threads on a small board. Wider masks get fewer, in the same memory.
const MAX_ITEM_BYTES: usize = 8 << 20;
/// No search this long will end, so its forecast need not be any more exact.
const HOPELESS_SECONDS: f64 = 1e20;

/// The search for `problem`, or `None` if it is forecast to take over `within_seconds` on one
/// thread. A `variant` searches the board turned around, in other work items.
pub fn plan(
    problem: &Problem,
    tally: Tally,
    variant: bool,
    within_seconds: f64,
) -> Result<Option<Plan>> {
    if problem.board.area() > MAX_CELLS as u128 {
        let board = &problem.board;
        return Err(Error::TooLarge(format!(
            "{board} is past the limit of {NAME}, {MAX_CELLS} cells with the holes"
        )));
    }
    // Turning half way round reverses reading order, and a single row reads the same as a column.
    let turn =
        Symmetry { flip_rows: variant, flip_cols: variant, transpose: problem.board.rows() == 1 };
    let plan_with = match problem.board.area() {
        0..=64 => plan_with::<u64>,
        65..=128 => plan_with::<u128>,
        129..=256 => plan_with::<Wide<4>>,
        257..=1024 => plan_with::<Wide<16>>,
        1025..=4096 => plan_with::<Wide<64>>,
        _ => plan_with::<Wide<256>>,
    };
    let plan = plan_with(problem.turned(turn), tally, if variant { 3 } else { 1 }, within_seconds);
    Ok(if variant {
        plan.map(|plan| plan.rearranged(|counts| counts.into_iter().rev().collect()))
    } else {
        plan
    })
}

fn plan_with<B: Bits>(
    problem: Problem,
    tally: Tally,
    fineness: usize,
    within_seconds: f64,
) -> Option<Plan> {
    let words = (B::CAPACITY / 64) as f64;
    if problem.board.open_count() as f64 * words * SECONDS_TO_PLAN_A_CELL_AND_WORD
        > within_seconds / 10.0
    {
        return None;
    }
    let grid = Grid::<B>::new(&problem.board);
    let is_alive = |root: &Root<B>| !grid.choices(&mut root.node.clone()).is_empty();
    let live_roots = || roots::<B>(&problem, tally).filter(is_alive);
    let seconds_per_node = SECONDS_PER_NODE_AND_WORD * words;
    let spacing = 1 + live_roots().count() / SAMPLED_ROOTS;
    let sample: Vec<_> = live_roots().step_by(spacing).map(|root| root.node).collect();
    let enough = within_seconds.min(HOPELESS_SECONDS) / seconds_per_node;
    let nodes = spacing as f64 * estimate::nodes(&grid, &sample, enough);
    let core_seconds = nodes * seconds_per_node;
    if core_seconds > within_seconds {
        return None;
    }

    let wanted = ((nodes / NODES_PER_ITEM).max(MIN_ITEMS) as usize)
        .min(MAX_ITEM_BYTES / size_of::<Prefix<B>>());
    let roots: Vec<_> = live_roots().collect();
    let prefixes = prefixes(&problem.board, &grid, &roots, wanted * fineness);
    let forecast = Forecast {
        bytes: (size_of_val(&roots[..]) + size_of_val(&prefixes[..])) as f64,
        core_seconds,
    };
    let both_ways = tally == Tally::Total && problem.free_ends() == 2;
    // An item past the last prefix counts nothing, and gives the result its shape if there is none.
    let mut plan =
        Plan::new(NAME, Items::Search(prefixes.len().max(1)), forecast, move |item, context| {
            let board = &problem.board;
            let (mut count, mut cells) = (BigUint::ZERO, &[][..]);
            if let Some(prefix) = prefixes.get(item) {
                let root = &roots[prefix.root];
                count =
                    BigUint::from(grid.count(prefix.node, root.twice, context)?) * prefix.weight;
                cells = &root.cells;
            }
            if tally == Tally::Total {
                return Ok(vec![count * cells.len()]);
            }
            let by_cell = board
                .cells()
                .map(|cell| if cells.contains(&cell) { count.clone() } else { BigUint::ZERO });
            Ok(on_open_cells(board, by_cell.collect()))
        });
    plan.divisor = if both_ways { 2 } else { 1 };
    Some(plan)
}
