//! Samples by rejection: each piece takes a uniform cell, and the try ends at the first clash.
//! Every placement arises in equally many ways.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::Result;
use crate::pieces::setup::Setup;
use crate::run::sampling::round_seed;
use crate::run::{Context, Solution};

/// The cells that one thread looks at in a batch, and about the time for each.
const WORK_PER_BATCH: usize = 1 << 17;
const SECONDS_PER_WORK: f64 = 2e-9;
const MOST_BATCHES_PER_ROUND: usize = 256;

/// Up to `count` uniform placements: fewer if each takes over `patience` seconds. Whether a try is
/// made depends only on earlier ones, so giving up biases nothing.
pub fn sample(
    setup: &Setup,
    count: usize,
    seed: u64,
    patience: f64,
    context: &Context,
) -> Result<Vec<Solution>> {
    let turns = setup.turns();
    let choices: Vec<Vec<usize>> =
        setup.squads.iter().map(|squad| squad.cells().collect()).collect();
    let cells = setup.layout.len();
    let batch = |number: usize| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(round_seed(seed, number));
        // The last try that denied each cell to each squad.
        let mut denied_in = vec![0u32; cells * choices.len()];
        let (mut samples, mut picks, mut work, mut this_try) = (Vec::new(), Vec::new(), 0, 0);
        while work < WORK_PER_BATCH && samples.len() < count {
            (this_try, work) = (this_try + 1, work + 1);
            picks.clear();
            for &squad in &turns {
                let cell =
                    choices[squad][random.random_range(0..choices[squad].len() as u32) as usize];
                if denied_in[squad * cells + cell] == this_try {
                    break;
                }
                picks.push((squad, cell));
                setup.denials(squad, cell, |later, denied| {
                    denied_in[later * cells + denied] = this_try;
                    work += 1;
                });
            }
            if picks.len() == turns.len() {
                let mut solution = Solution::new();
                setup.write_solution(picks.iter().copied(), &mut solution);
                samples.push(solution);
            }
        }
        (samples, work + cells / 8)
    };
    let (mut samples, mut batches, mut work) = (Vec::new(), 0, 0);
    while samples.len() < count
        && work as f64 * SECONDS_PER_WORK <= (samples.len() + 1) as f64 * patience
    {
        context.check_cancelled()?;
        context.progress(samples.len() as f64 / count as f64);
        let round = batches..batches + batches.clamp(1, MOST_BATCHES_PER_ROUND);
        batches = round.end;
        for (found, spent) in round.into_par_iter().map(batch).collect::<Vec<_>>() {
            samples.extend(found);
            work += spent;
        }
    }
    samples.truncate(count);
    Ok(samples)
}
