//! Carries out a plan's work items and merges their results.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

use num_bigint::BigUint;
use num_integer::Integer;
use rayon::prelude::*;

use super::{Context, Counts, Items, Plan, Runner};
use crate::number::Residues;
use crate::{Error, Result};

/// A finished count.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The answer.
    pub counts: Counts,
    /// The method that found it.
    pub method: &'static str,
    /// Wall-clock time.
    pub seconds: f64,
    /// What the work items did.
    pub stats: Stats,
}

/// What a count's work items did.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    /// Search nodes or DP states.
    pub visited: u64,
    /// The wall-clock time of each work item, in the order they finished.
    pub item_seconds: Vec<f64>,
}

impl Outcome {
    /// The answer to a question that has just one.
    pub fn count(&self) -> &BigUint {
        &self.counts[0]
    }
}

impl Runner {
    /// Runs `plan` to its end.
    pub fn run(&self, plan: &Plan) -> Result<Outcome> {
        self.require_memory(plan.method, plan.forecast.bytes)?;
        let started = Instant::now();
        let execution = Execution { runner: self, plan, stats: Mutex::default() };
        let mut counts = self.install(|_| match &plan.items {
            Items::Search(items) => execution.sum(*items),
            Items::Sweep => execution.item(0, 0.0..1.0),
            Items::Residues(moduli) => execution.rebuild(moduli),
        })?;
        for count in &mut counts {
            let (quotient, remainder) = count.div_rem(&plan.divisor.into());
            if remainder != BigUint::ZERO {
                return Err(Error::Failed("the symmetry classes do not add up".into()));
            }
            *count = plan.modulus.iter().fold(quotient, |count, modulus| count % modulus);
        }
        let stats = execution.stats.into_inner().unwrap();
        Ok(Outcome { counts, method: plan.method, seconds: started.elapsed().as_secs_f64(), stats })
    }
}

struct Execution<'a> {
    runner: &'a Runner,
    plan: &'a Plan,
    stats: Mutex<Stats>,
}

impl Execution<'_> {
    fn item(&self, index: usize, span: Range<f64>) -> Result<Counts> {
        let context = Context::new(self.runner, span);
        context.check_cancelled()?;
        let started = Instant::now();
        let counts = (self.plan.job)(index, &context)?;
        let mut stats = self.stats.lock().unwrap();
        stats.visited = stats.visited.saturating_add(context.total_visited());
        stats.item_seconds.push(started.elapsed().as_secs_f64());
        let fraction = stats.item_seconds.len() as f64 / self.plan.items.count() as f64;
        self.runner.tell(|observer| observer.progress(fraction));
        Ok(counts)
    }

    fn sum(&self, items: usize) -> Result<Counts> {
        let add = |mut total: Counts, part: Counts| {
            total.resize(total.len().max(part.len()), BigUint::ZERO);
            total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
            Ok(total)
        };
        let parts = (0..items).into_par_iter().with_max_len(1).map(|i| self.item(i, 0.0..0.0));
        parts.try_reduce(|| vec![BigUint::ZERO], add)
    }

    fn rebuild(&self, moduli: &[u64]) -> Result<Counts> {
        let mut residues = Residues::default();
        let share = |index: usize| index as f64 / moduli.len() as f64;
        for (index, &modulus) in moduli.iter().enumerate() {
            let counts = self.item(index, share(index)..share(index + 1))?;
            assert!(residues.include(modulus, &counts), "a plan's moduli are coprime");
            if let Some(counts) = residues.confirmed() {
                return Ok(counts.to_vec());
            }
        }
        Err(Error::Failed("the moduli did not confirm the count".into()))
    }
}
