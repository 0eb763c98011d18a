//! Sweeps rows on a GPU, by residues. The other order is in [`corner`].
//!
//! The host does all that needs to know of paths, with the code that the processor's sweeps use.
//! It flattens each half row's circuit into [`stages`], and the card's [`kernels`] only gather and
//! add rows as a [`table`] says.
//!
//! A card can fail and still return numbers. So it must first agree with the processor on a small
//! board, and every launch must leave a receipt.

mod card;
mod corner;
mod driver;
mod find;
mod forecast;
mod kernels;
mod products;
mod queue;
mod shape;
mod stages;
mod sweeper;
mod table;
#[cfg(test)]
mod tests;
mod toolkit;

use std::sync::Arc;

use self::card::Card;
use self::forecast::Survey;
use self::queue::{Memory, Release};
use self::shape::Shape;
use self::sweeper::{Allowance, GpuSweeper, Resources};
use super::Transfer;
use super::engine::{Engine, Goal, Sweep};
use super::half_row::KEPT_HALF_ROWS;
use super::orientation::{Meeting, Orientation};
use crate::board::{Board, Cell, Symmetry};
use crate::paths::problem::Problem;
use crate::run::{Context, Counts, Forecast, GpuForecast, Items, Plan, Runner, Workspaces};
use crate::{Error, Result};

/// The card's memory that is left to its driver.
const DRIVER_BYTES: f64 = 300e6;
/// The host's memory that the driver and its compiler take.
const HOST_DRIVER_BYTES: f64 = 300e6;
/// The time to compile the kernels and try them.
const STARTING_SECONDS: f64 = 0.5;
const MOST_KEPT_HALF_ROWS: usize = 256;

/// Makes plans for the card that a runner asks for.
pub struct Planner<'a> {
    memory: Memory,
    runner: &'a Runner,
}

impl<'a> Planner<'a> {
    pub fn new(runner: &'a Runner) -> Result<Self> {
        let warn = |text: &str| runner.settings().observer.iter().for_each(|it| it.warn(text));
        let card = match Card::open(runner.settings().device, warn) {
            Err(_) if runner.settings().plans_only => {
                let card = Card::assumed();
                let bytes = runner.settings().memory.map(|bytes| bytes as f64);
                let budget = bytes.unwrap_or(card.specs.free_bytes - DRIVER_BYTES);
                return Ok(Self { memory: Memory { card, budget }, runner });
            }
            card => card?,
        };
        let asked = runner.settings().memory.map_or(f64::INFINITY, |bytes| bytes as f64);
        let shared = if card.specs.shares_memory { runner.memory_budget() } else { asked };
        let budget = (card.specs.free_bytes - DRIVER_BYTES).min(shared).max(0.0);
        Ok(Self { memory: Memory { card, budget }, runner })
    }

    /// A plan, or else the card's memory that it would need.
    pub fn offer(&self, sweep: Sweep, items: &Items) -> Result<Plan, f64> {
        let (Engine::Residue32 | Engine::Residue16, Items::Residues(moduli)) =
            (sweep.engine, items)
        else {
            return Err(f64::INFINITY);
        };
        let Memory { card: card @ Card { specs, .. }, budget } = self.memory;
        let survey = Survey::new(&sweep, Shape::new(sweep.engine.lane_bytes()));
        if survey.least_bytes() > budget || survey.largest_buffer() > specs.largest_buffer {
            return Err(survey.least_bytes());
        }
        let allowance = allowance(&survey, budget);
        let passes = moduli.len() as f64;
        let compilations =
            if allowance.kept_steps as f64 >= survey.different_steps { 1.0 } else { passes };
        let gpu = GpuForecast {
            name: specs.name.clone(),
            bytes: survey.layer_bytes()
                + survey.all_table_bytes.min(allowance.kept_steps as f64 * survey.table_bytes),
            seconds: STARTING_SECONDS + passes * survey.seconds(specs.bytes_per_second),
        };
        let shared_bytes = if specs.shares_memory { gpu.bytes } else { 0.0 };
        let forecast = Forecast {
            bytes: HOST_DRIVER_BYTES
                + survey.host_bytes(&sweep, self.runner.threads())
                + shared_bytes,
            core_seconds: compilations * survey.compiling_seconds(),
        };
        let (job, moduli) =
            (Job { card, sweep, allowance, kept: Workspaces::default() }, moduli.clone());
        let mut plan = Plan::new(Transfer::NAME, items.clone(), forecast, move |item, context| {
            job.run(moduli[item], context)
        });
        plan.gpu = Some(gpu);
        Ok(plan)
    }

    /// The refusal of a count that needs `bytes` of the card.
    pub fn refusal(&self, bytes: f64) -> Error {
        self.memory.card.out_of_memory(Transfer::NAME, bytes, self.memory.budget)
    }
}

/// Tables take what the layers leave, so that later passes need not make them again.
fn allowance(survey: &Survey, budget: f64) -> Allowance {
    let room = (budget - survey.layer_bytes()) / survey.table_bytes.max(1.0);
    Allowance {
        budget,
        layer_tiles: survey.layer_tiles.map(|tiles| tiles as usize),
        scratch_tiles: survey.scratch_tiles as usize,
        kept_steps: (room as usize).clamp(KEPT_HALF_ROWS, MOST_KEPT_HALF_ROWS),
    }
}

/// A sweep, to be run for each modulus.
struct Job {
    card: &'static Card,
    sweep: Sweep,
    allowance: Allowance,
    kept: Workspaces<(Resources, Release)>,
}

impl Job {
    fn run(&self, modulus: u64, context: &Context) -> Result<Counts> {
        let start = || {
            self.try_card(modulus, &context.aside())?;
            Ok((self.resources(self.allowance), Release(self.card)))
        };
        self.kept.with(context, start, |(resources, _)| {
            self.sweep.run_on(&mut GpuSweeper::new(resources, modulus, context)?, context)
        })
    }

    fn resources(&self, allowance: Allowance) -> Resources {
        Resources::new(self.card, Shape::new(self.sweep.engine.lane_bytes()), allowance)
    }

    /// Fails unless the card agrees with the processor on a small board.
    fn try_card(&self, modulus: u64, context: &Context) -> Result<()> {
        let sweep = trial(self.sweep.engine);
        let survey = Survey::new(&sweep, Shape::new(sweep.engine.lane_bytes()));
        let mut resources = self.resources(allowance(&survey, self.allowance.budget));
        let counts =
            sweep.run_on(&mut GpuSweeper::new(&mut resources, modulus, context)?, context)?;
        if counts != sweep.run(modulus, context)? {
            return Err(self.card.failure("it miscounts a small board"));
        }
        Ok(())
    }
}

/// The small count that a card is tried on.
fn trial(engine: Engine) -> Sweep {
    let board = Board::from_fn(8, 9, |cell| cell != Cell::new(2, 3));
    let problem = Problem::new(board, Vec::new(), 2).expect("it has paths");
    let orientation = Arc::new(Orientation::new(&problem, Symmetry::IDENTITY, 4));
    Sweep { orientation, goal: Goal::Total, meeting: Meeting::Halfway, engine }
}
