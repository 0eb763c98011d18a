//! One or two pieces on a board of any width: all pairs of cells, less those that clash.
//!
//! The first route counts the clashes on a line as a product. The second walks along the lines.

use std::sync::Arc;

use super::route::Route;
use super::setup::{Setup, Squad};
use crate::Result;
use crate::run::{Context, Forecast, Items, Plan};

const SECONDS_PER_STEP: f64 = 3e-9;
const BYTES_PER_CELL: f64 = 50.0;

/// The plan for `setup`, if it has at most two pieces.
pub fn plan(setup: &Arc<Setup>) -> Option<Plan> {
    let turns = (!setup.is_polynomial && setup.total() <= 2).then(|| setup.turns())?;
    let (setup, cells) = (setup.clone(), setup.layout.len() as f64);
    let mut steps = 16;
    if let (Route::Second, &[first, second], 1..) = (setup.route, &turns[..], setup.layout.len()) {
        let pair = [first, second].map(|squad| setup.squads[squad].piece);
        setup.layout.clashes(setup.layout.len() / 2, pair, |_| steps += 1);
    }
    let core_seconds = SECONDS_PER_STEP * cells * f64::from(steps);
    let forecast = Forecast { bytes: BYTES_PER_CELL * cells, core_seconds };
    Some(Plan::new("pairs", Items::Sweep, forecast, move |_, context| {
        let squads: Vec<&Squad> = turns.iter().map(|&squad| &setup.squads[squad]).collect();
        let all: u64 = squads.iter().map(|squad| squad.cells().count() as u64).product();
        let &[first, second] = &squads[..] else { return Ok(vec![all.into()]) };
        let peaceful = all - clashes(&setup, [first, second], context)?;
        Ok(vec![(peaceful / if first.piece == second.piece { 2 } else { 1 }).into()])
    }))
}

/// The ways to put one piece of each squad so that they clash, if only by sharing a cell.
fn clashes(setup: &Setup, [first, second]: [&Squad; 2], context: &Context) -> Result<u64> {
    let (layout, pair) = (&setup.layout, [first.piece, second.piece]);
    let mut clashes = 0;
    if setup.route == Route::Second {
        for cell in first.cells() {
            context.check_cancelled()?;
            layout.clashes(cell, pair, |other| clashes += u64::from(second.allowed[other]));
        }
        return Ok(clashes);
    }
    let shared = first.cells().filter(|&cell| second.allowed[cell]).count() as u64;
    for direction in layout.directions(|length| pair.iter().any(|piece| piece.slides(length))) {
        context.check_cancelled()?;
        let (lines, mut on_line) = (layout.lines(direction), vec![0u32; layout.len()]);
        second.cells().for_each(|cell| on_line[lines[cell] as usize] += 1);
        let in_line = first.cells().map(|cell| u64::from(on_line[lines[cell] as usize]));
        clashes += in_line.sum::<u64>() - shared;
    }
    let leaps = first.cells().flat_map(|cell| layout.leaps(cell, pair));
    Ok(clashes + shared + leaps.filter(|&other| second.allowed[other]).count() as u64)
}
