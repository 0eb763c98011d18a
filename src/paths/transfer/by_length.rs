//! Counts by length, from totals in which each empty cell has a weight.
//!
//! With a weight of t, the total is a polynomial in t whose coefficient k counts the solutions that
//! leave out k cells. So it is evaluated at t = 1, 2, 3, ... and interpolated, modulo each of enough
//! primes. That takes the memory of one count, by either order of the sweep.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

use super::bound::bound_bits;
use super::engine::Engine;
use super::moduli;
use crate::number::{interpolated, inverse};
use crate::paths::method::Method;
use crate::paths::problem::Problem;
use crate::paths::task::Task;
use crate::run::binary::{read_list, read_number, write_list, write_number};
use crate::run::{Context, Counts, Forecast, Items, Pass, Plan, Planner};
use crate::{Error, Result};

/// Weights must fit their type, and their squares differ modulo every prime.
const MAX_CELLS: u128 = 1 << 14;
/// The additions that multiply by a weight, as a share of the rest.
const WEIGHING_SHARE: f64 = 0.4;

/// The plan by `method`, which is one of the two orders. A check takes one other prime.
pub fn plan(problem: &Problem, method: Method, is_check: bool, planner: Planner) -> Result<Plan> {
    if problem.board.open_count() > MAX_CELLS {
        return Err(Error::TooLarge(format!("`by_length` is limited to {MAX_CELLS} cells")));
    }
    let (pass, bits) = (planner.pass, bound_bits(problem));
    let primes = match moduli::rebuilding(Engine::Residue32, bits) {
        Some((_, Items::Residues(primes))) if !is_check => primes,
        _ => vec![moduli::check_prime()],
    };
    let job = Job { problem: problem.clone(), method, pass };
    let one = job.total(2, primes[0], Planner::new(planner.runner, pass))?;
    let totals = (job.points() * primes.len()) as f64 * (1.0 + WEIGHING_SHARE);
    let forecast = Forecast { core_seconds: totals * one.forecast.core_seconds, ..one.forecast };
    let modulus = is_check.then(|| primes[0].into());
    let mut plan =
        Plan::new(one.method, Items::Residues(primes.clone()), forecast, move |item, context| {
            job.counts(primes[item], context)
        });
    (plan.least_bytes, plan.trial) = (one.least_bytes, one.trial);
    plan.bound_bits = Some(bits);
    plan.modulus = modulus;
    Ok(plan)
}

struct Job {
    problem: Problem,
    method: Method,
    pass: Pass,
}

impl Job {
    fn cells(&self) -> usize {
        self.problem.board.open_count() as usize
    }

    /// The fewest cells that a solution might leave out, and the stride to the next such number.
    /// Without a free end, the colours fix the parity of a solution's length.
    fn empties(&self) -> (usize, usize) {
        match self.problem.fixed[..] {
            _ if self.problem.free_ends() > 0 => (0, 1),
            [start, end] => ((self.cells() + usize::from(start.colour() == end.colour())) % 2, 2),
            _ => (self.cells() % 2, 2),
        }
    }

    /// A solution visits at least two cells.
    fn points(&self) -> usize {
        let (fewest, stride) = self.empties();
        (self.cells() - 2).saturating_sub(fewest) / stride + 1
    }

    fn total(&self, weight: usize, prime: u64, planner: Planner) -> Result<Plan> {
        let weighed = Problem { empty_weight: weight as u16, ..self.problem.clone() };
        Task::Plane(weighed).step(self.method, Some(&prime.into()), planner)
    }

    /// The counts by length, modulo `prime`.
    fn counts(&self, prime: u64, context: &Context) -> Result<Counts> {
        let label = format!("by length, modulo {prime}");
        let read = |file: &mut dyn Read| read_list(file, read_number);
        let mut totals = context.saved_state(&label, read).unwrap_or_default();
        while totals.len() < self.points() {
            let planner = Planner::new(context.runner(), self.pass);
            let plan = self.total(totals.len() + 1, prime, planner)?;
            let total = context.aside().run_part(0, &plan)?.swap_remove(0);
            totals.push(usize::try_from(total).expect("it is a residue"));
            context.reached(totals.len(), self.points())?;
            let write = |file: &mut dyn Write| -> io::Result<()> {
                write_list(file, &totals, |&total, file| write_number(file, total))
            };
            context.offer_state(&label, || size_of_val(&totals[..]), write);
        }
        let (fewest, stride) = self.empties();
        let point = |(total, weight): (usize, u64)| {
            let divisor = inverse(weight.pow(fewest as u32), prime).expect("it is below the prime");
            (weight.pow(stride as u32), total as u64 * divisor % prime)
        };
        let points: Vec<_> = totals.into_iter().zip(1..).map(point).collect();
        let mut counts = vec![BigUint::ZERO; self.cells() + 1];
        let most_steps = self.cells() - fewest - usize::from(!self.problem.is_cycle());
        for (steps, count) in
            (0..=most_steps).rev().step_by(stride).zip(interpolated(&points, prime))
        {
            counts[steps] = count.into();
        }
        Ok(counts)
    }
}
