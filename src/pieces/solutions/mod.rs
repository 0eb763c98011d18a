//! The placements themselves, listed or drawn at random.

mod list;
mod scatter;

use std::sync::Arc;

use self::list::Listing;
use super::choice::{crossings, specialist};
use super::frontier::Frontier;
use super::route::Route;
use super::setup::Setup;
use super::{Pieces, search};
use crate::run::sampling::{afford, sample_by_listing, sample_bytes};
use crate::run::{Forecast, Runner, Search, Solution, Solvable, Step};
use crate::{Error, Result};

/// How much slower a list is than the search that counts.
const LISTING_SLOWDOWN: f64 = 40.0;
/// Rejection may spend this long on one sample, however slow the other ways are.
const MOST_SECONDS_PER_SCATTER: f64 = 2.0;

impl Solvable for Pieces {
    fn solutions(&self) -> Result<Box<dyn Search>> {
        self.solution_length()?;
        if let Some(other) = specialist(self) {
            return other.solutions();
        }
        let Some(setup) = Setup::new(self, Route::First)?.map(Arc::new) else {
            return Ok(Box::new(Nothing));
        };
        let cells = match crossings(&setup) {
            Some(crossings) => crossings.solutions(setup.total()),
            None => Box::new(Listing::new(setup.clone())),
        };
        Ok(Box::new(Placed { cells, turns: setup.turns(), setup, solution: Solution::new() }))
    }

    fn sample(&self, count: usize, seed: u64, runner: &Runner) -> Result<Vec<Solution>> {
        let length = self.solution_length()?;
        if let Some(other) = specialist(self) {
            return other.sample(count, seed, runner);
        }
        let Some(setup) = Setup::new(self, Route::First)?.map(Arc::new) else { return Ok(vec![]) };
        runner.require_memory("this sample", sample_bytes(count, length))?;
        if let Some(crossings) = crossings(&setup) {
            let mut samples = crossings.sample(setup.total(), count, seed, runner)?;
            for sample in &mut samples {
                let cells = std::mem::take(sample);
                setup.write_solution(cells.into_iter().map(|cell| (0, cell)), sample);
            }
            return Ok(samples);
        }

        // No choice here looks at the machine, so that a seed gives the same samples on all.
        let core_seconds = LISTING_SLOWDOWN * search::seconds_without_symmetry(&setup)?;
        let sweep = Frontier::new(&setup)
            .filter(|sweep| sweep.sampling_forecast().core_seconds < core_seconds);
        let cost = sweep
            .as_ref()
            .map_or(Forecast { bytes: 0.0, core_seconds }, Frontier::sampling_forecast);
        let patience = (cost.core_seconds / count as f64).min(MOST_SECONDS_PER_SCATTER);
        let mut samples =
            runner.install(|context| scatter::sample(&setup, count, seed, patience, context))?;
        let missing = count - samples.len();
        if missing > 0 {
            afford(cost, runner)?;
            samples.extend(match sweep {
                Some(sweep) => runner.install(|context| sweep.sample(missing, seed, context))?,
                None => sample_by_listing(self, length, missing, seed, runner)?,
            });
        }
        Ok(samples)
    }
}

impl Pieces {
    fn solution_length(&self) -> Result<usize> {
        self.validate()?;
        let roster = self.roster().ok_or_else(|| {
            let army = self.army;
            Error::Input(format!("listing or sampling needs the number of pieces, as in {army}=3"))
        })?;
        Ok(roster.into_iter().fold(0, usize::saturating_add))
    }
}

/// The list of a question without solutions.
struct Nothing;

impl Search for Nothing {
    fn resume(&mut self) -> Step<'_> {
        Step::Done
    }
}

/// Makes solutions of a list of the cells for each turn.
struct Placed {
    cells: Box<dyn Search>,
    turns: Vec<usize>,
    setup: Arc<Setup>,
    solution: Solution,
}

impl Search for Placed {
    fn resume(&mut self) -> Step<'_> {
        match self.cells.resume() {
            Step::Found(cells) => {
                let picks = self.turns.iter().copied().zip(cells.iter().copied());
                self.setup.write_solution(picks, &mut self.solution);
                Step::Found(&self.solution)
            }
            step => step,
        }
    }
}
