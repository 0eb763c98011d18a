//! A count as a list of independent work items and a way to merge their results.

use std::sync::{LazyLock, OnceLock};

use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_json::{Value, json};

use super::ledger::Decimal;
use super::pace::Trial;
use super::recipe::Recipe;
use super::{Context, GpuForecast, PlanId, digest};
use crate::Result;

/// An estimate of the memory may be out by this factor, either way.
const ROUGH_ERROR: f64 = 2.0;
/// A small one is made with less care, and may be short by this much more.
const ROUGH_BYTES: f64 = 16e6;

/// What a count or one of its work items yields: one number, a polynomial's coefficients, or a
/// number for each cell.
pub type Counts = Vec<BigUint>;

type Job = dyn Fn(usize, &Context) -> Result<Vec<BigInt>> + Send + Sync;
type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// How a count divides into work items. It never depends on the thread count.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Items {
    /// This many items, one thread each, whose results add up.
    Search(usize),
    /// One item, parallel inside.
    Sweep,
    /// One sweep for each of these coprime moduli, until the residues settle the counts.
    Residues(Vec<u64>),
}

impl Items {
    /// The number of work items.
    pub fn count(&self) -> usize {
        match self {
            Self::Search(count) => *count,
            Self::Sweep => 1,
            Self::Residues(moduli) => moduli.len(),
        }
    }

    /// The number of items to add up, or none if they are residues.
    pub(super) fn summed(&self) -> Option<usize> {
        (!matches!(self, Self::Residues(_))).then(|| self.count())
    }

    /// How many items in a row go to one shard. Two 15-bit moduli stand in for one of 31 bits, so
    /// that a shard does the same part of the job whatever its machine's memory.
    pub(super) fn per_share(&self) -> usize {
        match self {
            Self::Residues(moduli) if moduli.iter().all(|&modulus| modulus < 1 << 16) => 2,
            _ => 1,
        }
    }

    /// The number of parts that the items can be dealt in.
    pub(crate) fn shares(&self) -> usize {
        self.count().div_ceil(self.per_share()).max(1)
    }
}

/// What a count is expected to cost.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The peak size of the count's own tables.
    pub bytes: f64,
    /// Time on one thread.
    pub core_seconds: f64,
}

/// A count that is ready to run.
pub struct Plan {
    /// The method's name, as reports and saved work give it.
    pub method: &'static str,
    /// The method's own version. It changes when the same split would give other items.
    pub(crate) version: u32,
    /// The work items.
    pub items: Items,
    /// The expected cost.
    pub forecast: Forecast,
    /// The cost on the GPU, if it runs on one.
    pub gpu: Option<GpuForecast>,
    /// The memory without which the count is refused. It is the forecast, unless that is so rough
    /// that the count had better try, and stop if it reaches the budget.
    pub(crate) least_bytes: f64,
    /// What a rough forecast of the memory may come to.
    most_bytes: f64,
    /// The problem as understood. Saved work and shards are tied to it.
    pub problem: Value,
    /// The merged counts are multiplied by this.
    pub(crate) factor: u32,
    /// The multiplied counts are divided by this, as Burnside's lemma needs.
    pub(crate) divisor: u32,
    /// The divided counts are reduced modulo this.
    pub(crate) modulus: Option<BigUint>,
    /// Every count that [`Items::Residues`] rebuild is proved to be below 2 to this power, before
    /// `factor` and `divisor`. Without a bound, they are believed once they have bits to spare.
    pub(crate) bound_bits: Option<u64>,
    /// Whether the items' sum is right only modulo `modulus`.
    pub(crate) modular: bool,
    split: Value,
    digest: Option<Lazy<u64>>,
    useful_shards: Option<Lazy<usize>>,
    /// How long each item takes, in any unit, unless they are alike.
    pub(crate) sizes: Vec<f64>,
    /// The most search items that may run at once.
    pub(crate) most_threads: usize,
    pub(crate) trial: Option<Trial>,
    pub(super) job: Box<Job>,
}

impl Plan {
    /// A plan whose `job` computes the work item with a given index.
    pub(crate) fn new(
        method: &'static str,
        items: Items,
        forecast: Forecast,
        job: impl Fn(usize, &Context) -> Result<Counts> + Send + Sync + 'static,
    ) -> Self {
        Self::signed(method, items, forecast, move |index, context| {
            Ok(job(index, context)?.into_iter().map(BigInt::from).collect())
        })
    }

    /// The same for items whose results may be negative, so that only their total is a count.
    pub(crate) fn signed(
        method: &'static str,
        items: Items,
        forecast: Forecast,
        job: impl Fn(usize, &Context) -> Result<Vec<BigInt>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            method,
            version: 1,
            useful_shards: None,
            sizes: Vec::new(),
            most_threads: usize::MAX,
            items,
            forecast,
            gpu: None,
            least_bytes: forecast.bytes,
            most_bytes: 0.0,
            problem: Value::Null,
            factor: 1,
            divisor: 1,
            modulus: None,
            bound_bits: None,
            modular: false,
            split: Value::Null,
            digest: None,
            trial: None,
            job: Box::new(job),
        }
    }

    /// Records the parameters that decided the items. Saved work and shards keep them, and
    /// [`Planner::split`](super::Planner::split) hands them back, whatever the tuning is by then.
    /// They must hold no floats, which JSON does not keep exactly.
    #[must_use]
    pub(crate) fn with_split(self, split: impl Serialize) -> Self {
        Self { split: json!(split), ..self }
    }

    /// Records a hash of the items, so that work is never added to that of other items, even if a
    /// change to the method forgets its version. A plan that is not run never computes it.
    #[must_use]
    pub(crate) fn with_digest(self, digest: impl FnOnce() -> u64 + Send + 'static) -> Self {
        Self { digest: Some(LazyLock::new(Box::new(digest))), ..self }
    }

    /// Records that shards would use other items than a whole run does, and how many.
    #[must_use]
    pub(crate) fn with_useful_shards(self, count: impl FnOnce() -> usize + Send + 'static) -> Self {
        Self { useful_shards: Some(LazyLock::new(Box::new(count))), ..self }
    }

    /// Names a short count to time, which tells how fast this one will go on this machine.
    #[must_use]
    pub(crate) fn with_trial(self, trial: Trial) -> Self {
        Self { trial: Some(trial), ..self }
    }

    /// Records that the memory is only estimated. The count is tried if it may fit, and must then
    /// stop by itself if it reaches the budget.
    #[must_use]
    pub(crate) fn rough(self) -> Self {
        let most_bytes = ROUGH_ERROR * self.forecast.bytes + ROUGH_BYTES;
        Self { least_bytes: self.least_bytes / ROUGH_ERROR, most_bytes, ..self }
    }

    /// The same plan, run while `bytes` more are in use.
    #[must_use]
    pub(crate) fn holding(mut self, bytes: f64) -> Self {
        self.forecast.bytes += bytes;
        self.least_bytes += bytes;
        self.most_bytes += bytes;
        self
    }

    /// The memory that it is sure to fit in.
    pub(crate) fn enough_bytes(&self) -> f64 {
        self.least_bytes.max(self.most_bytes)
    }

    /// An item's share of the progress bar.
    pub(super) fn size(&self, item: usize) -> f64 {
        self.sizes.get(item).copied().unwrap_or(1.0)
    }

    /// The most shards that would all have work.
    pub fn useful_shards(&self) -> usize {
        self.useful_shards.as_deref().copied().unwrap_or(self.items.shares())
    }

    /// A plan that runs `parts` in turn, and makes its counts of theirs. It goes by the
    /// first part's method.
    pub(crate) fn of_parts(
        mut parts: Vec<Self>,
        combine: impl Fn(Vec<Counts>) -> Counts + Send + Sync + 'static,
    ) -> Self {
        debug_assert!(parts.iter().all(|part| part.modulus.is_none()), "parts are exact");
        let bytes = parts.iter().map(|part| part.forecast.bytes).fold(0.0, f64::max);
        let core_seconds = parts.iter().map(|part| part.forecast.core_seconds).sum();
        let forecast = Forecast { bytes, core_seconds };
        let least_bytes = parts.iter().map(|part| part.least_bytes).fold(0.0, f64::max);
        let most_bytes = parts.iter().map(Self::enough_bytes).fold(0.0, f64::max);
        let gpu = parts.iter().filter_map(|part| part.gpu.clone()).reduce(|a, b| GpuForecast {
            bytes: a.bytes.max(b.bytes),
            seconds: a.seconds + b.seconds,
            ..a
        });
        // In a list of another length, the same index may be another count.
        let length = parts.len() as u64;
        for part in &mut parts {
            let own = part.digest.take();
            let both = move || digest(own.as_deref().copied().into_iter().chain([length]));
            part.digest = Some(LazyLock::new(Box::new(both)));
        }
        let trial = parts[0].trial;
        let plan = Self::new(parts[0].method, Items::Sweep, forecast, move |_, context| {
            let seconds = |part: &Self| part.seconds(context.runner().threads());
            let all_seconds = parts.iter().map(seconds).sum::<f64>().max(f64::MIN_POSITIVE);
            let mut counts = Vec::new();
            let mut done = 0.0;
            for (index, part) in (0..).zip(&parts) {
                let start = done;
                done += seconds(part) / all_seconds;
                counts.push(context.stage(start..done).run_part(index, part)?);
            }
            Ok(combine(counts))
        });
        Self { gpu, least_bytes, most_bytes, trial, ..plan }
    }

    /// The same plan, with `weight` times the count of a lesser `part` added to its own.
    pub(crate) fn plus(self, weight: BigInt, part: Self) -> Self {
        let forecast = Forecast {
            bytes: self.forecast.bytes + part.forecast.bytes,
            core_seconds: self.forecast.core_seconds + part.forecast.core_seconds,
        };
        let least_bytes = self.least_bytes + part.least_bytes;
        let (job, is_summed, addend) = (self.job, self.items.summed().is_some(), OnceLock::new());
        let job = move |index: usize, context: &Context| {
            if index > 0 && is_summed {
                return job(index, context);
            }
            // The part goes first, so that it has left a card before the job fills that.
            if addend.get().is_none() {
                let count = context.aside().run_part(0, &part)?.swap_remove(0);
                addend.get_or_init(|| &weight * BigInt::from(count));
            }
            let mut results = job(index, context)?;
            results[0] += addend.get().expect("it is counted");
            Ok(results)
        };
        Self { job: Box::new(job), forecast, least_bytes, ..self }
    }

    /// The same plan, for counts that are wanted modulo `modulus` if there is one.
    pub(crate) fn reduced(mut self, modulus: Option<&BigUint>) -> Self {
        // A method that sets a modulus has results that are right only modulo that.
        if let (Some(own), Some(wanted)) = (&self.modulus, modulus) {
            assert!(own % wanted == BigUint::ZERO, "{} counts modulo another number", self.method);
        }
        self.modular = self.modulus.is_some() && self.items.summed().is_some();
        self.modulus = modulus.cloned().or(self.modulus);
        self
    }

    /// The same plan, with each item's counts rearranged by `arrange`.
    pub(crate) fn rearranged(
        self,
        arrange: impl Fn(Vec<BigInt>) -> Vec<BigInt> + Send + Sync + 'static,
    ) -> Self {
        let job = self.job;
        Self { job: Box::new(move |index, context| job(index, context).map(&arrange)), ..self }
    }

    /// Runs an item, whose results are counts, as a step of the one that `context` is for.
    pub(crate) fn run_item(&self, item: usize, context: &Context) -> Result<Counts> {
        let count = |result: BigInt| result.try_into().expect("it is a count");
        Ok((self.job)(item, context)?.into_iter().map(count).collect())
    }

    pub(crate) fn digest(&self) -> Option<u64> {
        self.digest.as_deref().copied()
    }

    /// What saved work and shards call this plan.
    pub fn id(&self) -> PlanId {
        PlanId {
            method: self.method.into(),
            version: self.version,
            split: self.split.clone(),
            items: self.items.summed(),
            digest: self.digest().map(|digest| format!("{digest:016x}")),
        }
    }

    pub(super) fn recipe(&self) -> Recipe {
        Recipe {
            problem: self.problem.clone(),
            plan: self.id(),
            factor: self.factor,
            divisor: self.divisor,
            modulus: self.modulus.clone().map(Decimal),
            modular: self.modular,
            bound_bits: self.bound_bits,
        }
    }

    /// A plan for counts that a short argument has already settled.
    pub(crate) fn settled(counts: Counts) -> Self {
        Self::new("inspection", Items::Sweep, Forecast::default(), move |_, _| Ok(counts.clone()))
    }

    /// The expected wall-clock time on `threads` threads.
    pub fn seconds(&self, threads: usize) -> f64 {
        self.forecast.core_seconds / threads as f64
            + self.gpu.as_ref().map_or(0.0, |gpu| gpu.seconds)
    }
}
