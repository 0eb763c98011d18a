//! Three pieces on a board of any width, by inclusion and exclusion.
//!
//! A first piece denies some cells to the other two. The pairs on the cells that are left are all
//! of them, less those that clash. These are all the board's clashing pairs, less those with either
//! piece on a denied cell, and again those with both. So the work for a cell grows only with the
//! number that it attacks. The second count gives the pieces other turns, and walks along lines.

use std::sync::Arc;

use super::Piece;
use super::pairs::{self, Clashes};
use super::setup::{Setup, Squad};
use crate::Result;
use crate::run::{Context, Counts, Forecast, Items, Kept, Pass, Plan, Planner};
use crate::timing;

pub const NAME: &str = "triples";
/// An item is this long, unless there would be too many.
const ITEM_SECONDS: f64 = 0.02;
const MOST_ITEMS: usize = 1 << 12;
/// The cells whose attacks stand for all in the forecast.
const SAMPLED_CELLS: usize = 16;

/// The plan for `setup`, if it has three pieces.
pub fn plan(setup: &Arc<Setup>, planner: Planner) -> Result<Option<Plan>> {
    if setup.is_polynomial || setup.total() != 3 {
        return Ok(None);
    }
    let mut turns: [usize; 3] = setup.turns().try_into().expect("there are three");
    if setup.pass == Pass::First {
        turns.reverse();
    }
    let (layout, pieces) = (&setup.layout, turns.map(|squad| setup.squads[squad].piece));
    let (cells, others) = (layout.len() as f64, [pieces[1], pieces[2]]);
    let directions = layout.shared_directions(others).len();
    let sampled = (0..SAMPLED_CELLS).map(|index| index * layout.len() / SAMPLED_CELLS);
    let mut lookups = 0;
    for cell in sampled {
        let each = 2 + directions + layout.leaps(cell, others).count();
        others
            .iter()
            .for_each(|&other| layout.clashes(cell, [pieces[0], other], |_| lookups += each));
    }
    let lookups = lookups as f64 / SAMPLED_CELLS as f64;
    let core_seconds = cells * (timing::TRIPLES_CELL + timing::TRIPLES_LOOKUP * lookups);
    let items =
        planner.wanted_items(((core_seconds / ITEM_SECONDS) as usize).clamp(1, MOST_ITEMS))?;
    let bytes = cells * cell_bytes(directions, items, planner);
    let (forecast, like) = (Forecast { bytes, core_seconds }, setup.squads.len());
    let triples = Triples { setup: setup.clone(), turns, items, tables: Kept::default() };
    let mut plan = Plan::new(NAME, Items::Search(items), forecast, move |item, context| {
        triples.count(item, context)
    });
    // Like pieces were counted in every order.
    plan.divisor = [6, 2, 1][like - 1];
    Ok(Some(plan.with_split(items)))
}

/// The memory for each cell, besides the setup, if lines run in this many `directions`.
pub fn cell_bytes(directions: usize, items: usize, planner: Planner) -> f64 {
    // Every shard must pick the same method, whatever its threads.
    let threads =
        if planner.runner.settings().shard.is_some() { 1 } else { planner.runner.threads() };
    pairs::CELL_BYTES + (8 + 4 * directions + threads.min(items) * (1 + directions)) as f64
}

struct Triples {
    setup: Arc<Setup>,
    turns: [usize; 3],
    items: usize,
    tables: Kept<Result<Tables>>,
}

/// What all items need to know of the second piece and the third.
struct Tables {
    /// For each of the two, its clashes with the other, and the number of its cells.
    clashes: [Clashes; 2],
    cells: [u64; 2],
    clashing_pairs: u64,
    /// For each direction that one of them slides in, the line of each cell. No two have one number.
    lines: Vec<Vec<u32>>,
    line_count: usize,
}

impl Tables {
    fn new(setup: &Setup, [second, third]: [&Squad; 2], context: &Context) -> Result<Self> {
        let clashes = pairs::clashes(setup, [second, third], context)?;
        let clashing_pairs = clashes.iter().map(|&count| u64::from(count)).sum();
        let mut line_count = 0;
        let numbered = |direction| {
            let mut lines = setup.layout.lines(direction);
            for cell in (0..lines.len()).rev() {
                let last = lines[cell] as usize;
                lines[cell] = if last == cell { line_count as u32 } else { lines[last] };
                line_count += usize::from(last == cell);
            }
            lines
        };
        let directions = setup.layout.shared_directions([second.piece, third.piece]);
        Ok(Self {
            clashes: [clashes, pairs::clashes(setup, [third, second], context)?],
            cells: [second, third].map(|squad| squad.cells().count() as u64),
            clashing_pairs,
            lines: directions.into_iter().map(numbered).collect(),
            line_count,
        })
    }
}

impl Triples {
    fn count(&self, item: usize, context: &Context) -> Result<Counts> {
        let (setup, layout) = (&*self.setup, &self.setup.layout);
        let [first, second, third] = self.turns.map(|squad| &setup.squads[squad]);
        let tables = self.tables.get(context, || Tables::new(setup, [second, third], context));
        let tables = Result::as_ref(&tables).map_err(Clone::clone)?;
        let others: [Piece; 2] = [second.piece, third.piece];
        let has_leaps = others.iter().any(|piece| matches!(piece, Piece::King | Piece::Knight));
        // The cells that are denied to the third piece, and how many of them each line has.
        let (mut is_denied, mut on_line) =
            (vec![false; layout.len()], vec![0u32; tables.line_count]);
        let (mut denied, mut total) = ([Vec::new(), Vec::new()], 0u128);
        let own = item * layout.len() / self.items..(item + 1) * layout.len() / self.items;
        for cell in own.filter(|&cell| first.allowed[cell]) {
            context.check_cancelled()?;
            let (mut pairs, mut either) = (1, 0);
            for (index, squad) in [second, third].into_iter().enumerate() {
                let denied = &mut denied[index];
                layout.clashes(cell, [first.piece, squad.piece], |other| {
                    if squad.allowed[other] {
                        denied.push(other);
                        either += u64::from(tables.clashes[index][other]);
                    }
                });
                pairs *= tables.cells[index] - denied.len() as u64;
            }
            denied[1].iter().for_each(|&cell| is_denied[cell] = true);
            let shared = denied[0].iter().filter(|&&cell| is_denied[cell]).count() as u64;
            let mut both = shared;
            for lines in &tables.lines {
                denied[1].iter().for_each(|&cell| on_line[lines[cell] as usize] += 1);
                let in_line =
                    denied[0].iter().map(|&cell| u64::from(on_line[lines[cell] as usize]));
                both += in_line.sum::<u64>() - shared;
                denied[1].iter().for_each(|&cell| on_line[lines[cell] as usize] = 0);
            }
            for cell in denied[0].drain(..).filter(|_| has_leaps) {
                both += layout.leaps(cell, others).filter(|&other| is_denied[other]).count() as u64;
            }
            denied[1].drain(..).for_each(|cell| is_denied[cell] = false);
            total += u128::from(pairs + either - tables.clashing_pairs - both);
        }
        Ok(vec![total.into()])
    }
}
