//! The threads, memory and listeners that counts run with.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::kept::Store;
use super::memory::{ALWAYS_AVAILABLE, Budget};
use super::pace::Paces;
use super::{
    Bytes, Checkpoints, Context, Device, InstructionSet, Observer, Outcome, Plan, PlanId, Shard,
};
use crate::{Error, Result};

const MAX_THREADS: usize = 4096;

/// How to run counts. The default is every core and most of the available memory.
#[derive(Clone, Default)]
pub struct Settings {
    /// The number of threads.
    pub threads: Option<usize>,
    /// The most memory to use, in bytes.
    pub memory: Option<u64>,
    /// Makes plans and forecasts for these threads, memory and device, even if this machine lacks
    /// them, and runs none. A long count's time may be corrected by a trial of about a second.
    pub plans_only: bool,
    /// Where to count.
    pub device: Device,
    /// The vector instructions to use.
    pub instructions: InstructionSet,
    /// Where to save work and look for saved work. By default, nothing is saved.
    pub checkpoints: Option<Checkpoints>,
    /// The part of each count that this runner does, through [`Runner::run_shard`].
    pub shard: Option<Shard>,
    /// The plan that the count's other shards followed, in place of today's choice.
    pub plan: Option<PlanId>,
    /// Hears of progress.
    pub observer: Option<Arc<dyn Observer>>,
    /// Set this from any thread to stop with [`Error::Interrupted`].
    pub cancel: Arc<AtomicBool>,
}

/// A thread pool and a memory budget, good for any number of counts.
pub struct Runner {
    settings: Settings,
    pool: Arc<rayon::ThreadPool>,
    threads: usize,
    pub(crate) budget: Budget,
    large_counts: Arc<Mutex<()>>,
    pub(super) paces: Arc<Paces>,
    /// A plan of more seconds on one thread will not be run, so its cost is not worth a survey.
    pub(crate) horizon: f64,
}

impl Runner {
    /// Starts the threads.
    pub fn new(settings: Settings) -> Result<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = settings.threads.unwrap_or_else(cores);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::Input(format!("`threads` must be from 1 to {MAX_THREADS}")));
        }
        let budget = Budget::new(settings.memory, threads, settings.plans_only);
        let started =
            if settings.plans_only { threads.min(cores()) } else { budget.threads_with_room() };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(started)
            .build()
            .map_err(|error| Error::Failed(format!("cannot start {started} threads: {error}")))?;
        let pool = Arc::new(pool);
        Ok(Self {
            settings,
            pool,
            threads,
            budget,
            large_counts: Arc::default(),
            paces: Arc::default(),
            horizon: f64::MAX,
        })
    }

    /// The same threads and budget, for plans that are run only if they take under `seconds`.
    pub(crate) fn within(&self, seconds: f64) -> Self {
        Self {
            settings: self.settings.clone(),
            pool: self.pool.clone(),
            threads: self.threads,
            budget: self.budget.clone(),
            large_counts: self.large_counts.clone(),
            paces: self.paces.clone(),
            horizon: seconds * self.threads as f64,
        }
    }

    /// The settings it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of threads that plans are made for.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Those that run: fewer, if all would take much of the memory budget.
    pub fn running_threads(&self) -> usize {
        self.budget.threads_with_room()
    }

    /// The most memory that a count may use, in bytes. It never exceeds what is available, unless
    /// the runner [only plans](Settings::plans_only).
    pub fn memory_budget(&self) -> f64 {
        self.budget.bytes()
    }

    /// Whether a process with tables of `bytes` stays within the budget.
    pub(crate) fn fits(&self, bytes: f64) -> bool {
        self.budget.fits(bytes)
    }

    /// Refuses `what` if the `bytes` that it needs are over the budget.
    pub(crate) fn require_memory(&self, what: &str, bytes: f64) -> Result<()> {
        if self.fits(bytes) { Ok(()) } else { Err(self.out_of_memory(what, bytes)) }
    }

    /// Whether there is room for `bytes` of preparation. A little is always granted, so that the
    /// refusal can come from the plan, which knows all that is needed.
    pub(crate) fn can_prepare(&self, bytes: f64) -> bool {
        bytes <= ALWAYS_AVAILABLE || self.fits(bytes)
    }

    /// Refuses `plan` if it has no hope of fitting, and names a budget that it is sure to fit in.
    pub(crate) fn require_room(&self, plan: &Plan) -> Result<()> {
        let refusal = || self.out_of_memory(plan.method, plan.enough_bytes());
        if self.fits(plan.least_bytes) { Ok(()) } else { Err(refusal()) }
    }

    /// The least budget that tables of `bytes` fit in, as it can be written.
    pub(crate) fn needed_budget(&self, bytes: f64) -> Bytes {
        Bytes(self.budget.needed(bytes)).rounded_up()
    }

    /// The refusal of `what`, which needs `bytes`.
    pub(crate) fn out_of_memory(&self, what: &str, bytes: f64) -> Error {
        self.budget.refusal(what, bytes)
    }

    /// Fails once the [`cancel`](Settings::cancel) flag is set.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.settings.cancel.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Runs `plan` while no other caller runs a large one, so that threads can share the budget.
    pub(super) fn run_alone(&self, plan: &Plan) -> Result<Outcome> {
        let _turn = (plan.forecast.bytes > ALWAYS_AVAILABLE).then(|| self.large_counts.lock());
        self.run(plan)
    }

    /// Runs `work`, which is not a count with work items, on the runner's threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce(&Context) -> T + Send) -> T {
        self.pool
            .install(|| work(&Context::new(self, 0.0..1.0, &0.into(), &Store::default(), None)))
    }

    /// Runs `work` on the runner's threads, while this one calls `tick` at each `interval`. That
    /// may show progress, or set the [`cancel`](Settings::cancel) flag.
    pub fn watch<T: Send>(
        &self,
        work: impl FnOnce() -> T + Send,
        interval: Duration,
        mut tick: impl FnMut(),
    ) -> T {
        let (to, from) = mpsc::sync_channel(1);
        let result = self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = to.send(work()));
            loop {
                match from.recv_timeout(interval) {
                    Err(RecvTimeoutError::Timeout) => tick(),
                    result => return result,
                }
            }
        });
        result.expect("the scope passes on a panic")
    }

    pub(super) fn tell(&self, news: impl FnOnce(&dyn Observer)) {
        if let Some(observer) = &self.settings.observer {
            news(observer.as_ref());
        }
    }
}
