//! An exact count with its double check: what they will cost, and running them.

use super::Report;
use crate::Result;
use crate::run::{GpuForecast, Outcome, Plan, Runner, Stats};

/// A question's plan, and the one that checks it.
pub struct Plans {
    /// The plan that gives the answer.
    pub first: Plan,
    pub(super) check: Option<Plan>,
}

/// What a count is expected to take.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The method's name.
    pub method: &'static str,
    /// The peak memory of the process.
    pub bytes: f64,
    /// Why it may stop at the memory budget, if its forecast is too rough to refuse it by.
    pub doubt: Option<String>,
    /// The threads that it would run on.
    pub threads: usize,
    /// The wall-clock time on those threads, for the runner's shard.
    pub seconds: f64,
    /// The number of work items.
    pub work_items: usize,
    /// The most shards that would all have work.
    pub useful_shards: usize,
    /// The cost on the GPU, if it runs on one.
    pub gpu: Option<GpuForecast>,
}

impl Plans {
    pub(super) fn all(&self) -> impl Iterator<Item = &Plan> {
        [&self.first].into_iter().chain(&self.check)
    }

    /// The one that needs the most memory.
    fn largest(&self) -> &Plan {
        let check =
            self.check.iter().find(|check| check.enough_bytes() > self.first.enough_bytes());
        check.unwrap_or(&self.first)
    }

    /// Refuses them unless both may fit, and names a budget that is enough for both.
    pub(super) fn require_room(&self, runner: &Runner) -> Result<()> {
        if self.all().all(|plan| runner.fits(plan.least_bytes)) {
            return Ok(());
        }
        Err(runner.out_of_memory(self.largest().method, self.largest().enough_bytes()))
    }

    /// The forecast for both.
    pub fn cost(&self, runner: &Runner) -> Cost {
        let share = runner.settings().shard.map_or(1.0, |shard| shard.share_of(&self.first.items));
        let gpus = self.all().filter_map(|plan| plan.gpu.clone());
        let bytes = self.all().map(|plan| plan.forecast.bytes).fold(0.0, f64::max);
        let (largest, threads) = (self.largest(), runner.running_threads());
        let doubt = runner.require_memory(largest.method, largest.enough_bytes()).err();
        Cost {
            method: self.first.method,
            bytes: runner.budget.likely_footprint(bytes),
            doubt: doubt.map(|refusal| refusal.to_string()),
            threads,
            seconds: self.all().map(|plan| share * runner.seconds_here(plan)).sum(),
            work_items: self.first.items.count(),
            useful_shards: self.first.useful_shards(),
            gpu: gpus.max_by(|a, b| a.bytes.total_cmp(&b.bytes)),
        }
    }

    /// Runs both, and fails if they disagree.
    pub fn run(&self, runner: &Runner) -> Result<Outcome> {
        match &self.check {
            Some(check) => runner.run_checked(&self.first, check),
            None => runner.run(&self.first),
        }
    }

    /// How a run of them went.
    pub fn report(&self, stats: Stats) -> Report {
        let gpu = self.first.gpu.as_ref().map(|gpu| gpu.name.clone());
        Report { method: self.first.method, gpu, double_checked: self.check.is_some(), stats }
    }
}
