//! About how many states a layer of the sweep has. The rates are fitted to measured sweeps.

use super::flags::{Flags, Meaning};
use crate::pieces::Piece;
use crate::pieces::setup::Setup;

#[derive(Clone, Copy)]
pub struct Size {
    pub shapes: f64,
    /// The shapes with their details.
    pub states: f64,
    /// The length of a count.
    pub count_bytes: f64,
}

/// The layer at the cut that `flags` has come to.
pub fn layer(setup: &Setup, flags: &Flags) -> Size {
    let live = || flags.bits.iter().flatten();
    let bits: f64 = live().map(|flag| information(setup, flag.meaning)).sum();
    let window = live().map(|flag| flags.passed - flag.first).max().unwrap_or(0);
    let shapes = bits.exp2().min(subsets(setup, window));
    let share_passed = flags.passed as f64 / setup.layout.len() as f64;
    let (mut details, mut pieces) = (1.0, 0.0);
    for squad in &setup.squads {
        let most = (squad.count as f64).min(squad.cover.room(0) as f64 * share_passed);
        let least = squad.count.saturating_sub(squad.cover.room(flags.passed));
        details *=
            1.0 + 0.7 * (most - if setup.is_polynomial { 0.0 } else { least as f64 }).max(0.0);
        pieces += most;
    }
    let states = (shapes * details).min(subsets(setup, flags.passed));
    let cells = flags.passed as f64;
    let count_bits = (0.5 * cells).min(pieces * (3.0 * cells / (pieces + 1.0)).log2().max(1.0));
    Size { shapes, states, count_bytes: 1.0 + count_bits / 8.0 }
}

/// What a flag adds to the binary logarithm of the number of shapes.
fn information(setup: &Setup, meaning: Meaning) -> f64 {
    let is_box = !setup.layout.lattice.sides().contains(&1);
    match (meaning, &setup.squads[..]) {
        (Meaning::Denied { .. }, [squad]) if squad.piece == Piece::King && is_box => 0.36,
        (Meaning::Denied { .. }, [_]) if is_box => 0.5,
        (Meaning::Denied { .. }, [_]) => 0.66,
        (Meaning::Denied { .. }, _) => 0.4,
        (Meaning::Occupied { .. }, _) if is_box => 0.45,
        (Meaning::Occupied { .. }, _) => 0.7,
        (Meaning::Attacked { .. }, _) => 0.3,
    }
}

/// The ways to put any part of the army on this many cells, if attacks are ignored.
fn subsets(setup: &Setup, cells: usize) -> f64 {
    // More pieces than this outnumber the states of any sweep that can be run.
    const MANY: usize = 64;
    let of_squad = |count: usize| {
        let binomials = (0..count.min(cells).min(MANY)).scan(1.0, |binomial, placed| {
            *binomial *= (cells - placed) as f64 / (placed + 1) as f64;
            Some(*binomial)
        });
        1.0 + binomials.sum::<f64>()
    };
    setup.squads.iter().map(|squad| of_squad(squad.count)).product()
}
