//! Carries out a plan's work items and merges their results.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use num_bigint::BigUint;
use rayon::prelude::*;
use serde_json::Value;

use super::checkpoint::{Checkpoint, Finished};
use super::kept::Store;
use super::ledger::Ledger;
use super::recipe::Recipe;
use super::{Context, Counts, Items, Plan, Runner, Shard, ShardResult};
use crate::{Error, Result};

/// A finished count.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The answer.
    pub counts: Counts,
    /// What it took.
    pub stats: Stats,
    total: BigUint,
}

impl Outcome {
    /// The number of solutions in all: from every start, or with any number of pieces.
    pub fn count(&self) -> &BigUint {
        &self.total
    }
}

/// What a count took.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Wall-clock time.
    pub seconds: f64,
    /// Whether it used work that an earlier run saved.
    pub resumed: bool,
    /// Search nodes or DP states.
    pub visited: u64,
    /// The wall-clock time of each work item, in the order they finished.
    pub item_seconds: Vec<f64>,
    /// For each search item, the time that it would take with any number of idle threads to help.
    pub item_spans: Vec<f64>,
}

impl Runner {
    /// Runs all of `plan`.
    pub fn run(&self, plan: &Plan) -> Result<Outcome> {
        let execution = Execution::new(self, plan, Shard::WHOLE)?;
        let outcome = execution.outcome()?;
        execution.clear();
        Ok(outcome)
    }

    /// Runs `plan`, and then `check`, which answers the same question in another way, perhaps only
    /// modulo some number. Fails if they disagree.
    pub fn run_checked(&self, plan: &Plan, check: &Plan) -> Result<Outcome> {
        let first = Execution::new(self, plan, Shard::WHOLE)?;
        let second = Execution::new(self, check, Shard::WHOLE)?;
        let mut outcome = first.outcome()?;
        let confirmation = second.outcome()?;
        first.clear();
        second.clear();
        let reduced = |count: &BigUint| {
            check.modulus.iter().fold(count.clone(), |count, modulus| count % modulus)
        };
        let modulo =
            check.modulus.iter().map(|modulus| format!(" modulo {modulus}")).collect::<String>();
        if !outcome.counts.iter().map(reduced).eq(confirmation.counts.iter().cloned()) {
            return Err(Error::Failed(format!(
                "the double check disagrees: {} gives {:?}, but {} gives {:?}{modulo}",
                plan.method, outcome.counts, check.method, confirmation.counts
            )));
        }
        self.tell(|observer| {
            observer.note(&format!("confirmed{modulo} by a second count ({})", check.method))
        });
        outcome.stats.seconds += confirmation.stats.seconds;
        outcome.stats.resumed |= confirmation.stats.resumed;
        Ok(outcome)
    }

    /// Runs the part of `plan` that falls to the shard in the settings.
    pub fn run_shard(&self, plan: &Plan) -> Result<(ShardResult, Stats)> {
        let shard = self.settings().shard.unwrap_or(Shard::WHOLE);
        let execution = Execution::new(self, plan, shard)?;
        let (ledger, stats) = execution.work()?;
        execution.clear();
        let mut recipe = execution.recipe;
        if plan.items == Items::Sweep {
            // Only a saved layer depends on a sweep's split, which may be long.
            recipe.plan.split = Value::Null;
        }
        Ok((ShardResult { shard, recipe, ledger }, stats))
    }
}

impl Context<'_> {
    /// Runs a plan within this work item. It has saved work of its own, under a `name` that no
    /// other part of the same count has, until the item is finished.
    pub(crate) fn run_part(&self, name: u64, plan: &Plan) -> Result<Counts> {
        let mut part = Execution::new(self.runner(), plan, Shard::WHOLE)?;
        part.span = self.span.clone();
        part.checkpoint = self.checkpoint.and_then(|whole| whole.part(name, part.recipe.clone()));
        let Outcome { counts, stats, .. } = part.outcome()?;
        self.visited(stats.visited);
        self.checkpoint.filter(|_| stats.resumed).into_iter().for_each(Checkpoint::mark_resumed);
        Ok(counts)
    }
}

struct Execution<'a> {
    runner: &'a Runner,
    plan: &'a Plan,
    recipe: Recipe,
    /// The indices of the items to run.
    items: Vec<usize>,
    /// Their size in all.
    all_work: f64,
    checkpoint: Option<Checkpoint<'a>>,
    tally: Mutex<Tally>,
    /// The part of the progress bar that it fills.
    span: Range<f64>,
}

#[derive(Default)]
struct Tally {
    finished: Finished,
    /// The size of the finished items, saved ones included.
    done: f64,
    stats: Stats,
}

impl<'a> Execution<'a> {
    fn new(runner: &'a Runner, plan: &'a Plan, shard: Shard) -> Result<Self> {
        if runner.settings().plans_only {
            return Err(Error::Input("a runner with `plans_only` counts nothing".into()));
        }
        let items = shard.items(&plan.items);
        if !items.is_empty() {
            runner.require_room(plan)?;
        }
        let recipe = plan.recipe();
        let checkpoint = Checkpoint::new(runner, shard, recipe.clone());
        let all_work = items.iter().map(|&item| plan.size(item)).sum();
        let tally = Mutex::default();
        Ok(Self { runner, plan, recipe, all_work, items, checkpoint, tally, span: 0.0..1.0 })
    }

    fn outcome(&self) -> Result<Outcome> {
        let (ledger, stats) = self.work()?;
        let counts = ledger.answer(&self.recipe)?;
        let total =
            self.plan.modulus.iter().fold(counts.iter().sum(), |sum, modulus| sum % modulus);
        Ok(Outcome { counts, stats, total })
    }

    fn clear(&self) {
        self.checkpoint.iter().for_each(Checkpoint::clear);
    }

    fn modulus(&self, position: usize) -> Option<u64> {
        match &self.plan.items {
            Items::Residues(moduli) => Some(moduli[self.items[position]]),
            _ => None,
        }
    }

    fn work(&self) -> Result<(Ledger, Stats)> {
        let started = Instant::now();
        let finished = self.checkpoint.as_ref().and_then(Checkpoint::finished).unwrap_or_default();
        let is_pending = |&position: &usize| match self.modulus(position) {
            Some(modulus) => !finished.ledger.has_residues(modulus),
            None => !finished.positions.contains(position),
        };
        let pending: Vec<usize> = (0..self.items.len()).filter(is_pending).collect();
        let done = self.all_work - pending.iter().map(|&position| self.size(position)).sum::<f64>();
        *self.tally.lock().unwrap() = Tally { finished, done, stats: Stats::default() };
        self.runner.tell(|observer| observer.progress(self.fraction(done)));

        let result = self.runner.install(|run| match self.plan.items {
            Items::Search(_) => self.search(&pending, run.store),
            _ => self.sweep_in_turn(&pending, run.store),
        });

        let Tally { finished, mut stats, .. } = std::mem::take(&mut *self.tally.lock().unwrap());
        if let Some(checkpoint) = &self.checkpoint {
            if !stats.item_seconds.is_empty() {
                checkpoint.offer_finished(&finished, true);
            }
            if result.is_err() {
                checkpoint.note_saved_work();
            }
            stats.resumed = checkpoint.resumed();
        }
        stats.seconds = started.elapsed().as_secs_f64();
        result.map(|()| (finished.ledger, stats))
    }

    fn size(&self, position: usize) -> f64 {
        self.plan.size(self.items[position])
    }

    fn fraction(&self, done: f64) -> f64 {
        let share = done / self.all_work.max(f64::MIN_POSITIVE);
        self.span.start + share * (self.span.end - self.span.start)
    }

    /// Each thread takes the next item. One that finds none left helps with what the others share,
    /// and as it begins no item meanwhile, no more are ever in memory than there are threads.
    fn search(&self, pending: &[usize], store: &Store) -> Result<()> {
        let next = AtomicUsize::new(0);
        let take = || pending.get(next.fetch_add(1, Relaxed));
        let threads = self.runner.threads().min(self.plan.most_threads);
        let lanes = (0..threads.min(pending.len())).into_par_iter().with_max_len(1);
        lanes.try_for_each(|_| {
            let result =
                std::iter::from_fn(take).try_for_each(|&position| self.item(position, None, store));
            next.store(pending.len(), Relaxed);
            result
        })
    }

    fn sweep_in_turn(&self, pending: &[usize], store: &Store) -> Result<()> {
        for &position in pending {
            let done = self.tally.lock().unwrap().done;
            if self.tally.lock().unwrap().finished.ledger.rebuilt(&self.recipe).is_some() {
                break;
            }
            let span = self.fraction(done)..self.fraction(done + self.size(position));
            self.item(position, Some(span), store)?;
        }
        Ok(())
    }

    /// Runs one item. A sweep has a `span` of the progress bar to itself.
    fn item(&self, position: usize, span: Option<Range<f64>>, store: &Store) -> Result<()> {
        let is_sweep = span.is_some();
        let checkpoint = self.checkpoint.as_ref();
        let visited = AtomicU64::new(0);
        let span = span.unwrap_or_default();
        let context =
            Context::new(self.runner, span, &visited, store, checkpoint.filter(|_| is_sweep));
        context.check_cancelled()?;
        let started = Instant::now();
        let counts = (self.plan.job)(self.items[position], &context)?;
        let seconds = started.elapsed().as_secs_f64();

        let mut tally = self.tally.lock().unwrap();
        tally.finished.ledger.enter(self.modulus(position), counts);
        if self.modulus(position).is_none() {
            tally.finished.positions.insert(position);
        }
        tally.done += self.size(position);
        tally.stats.visited = tally.stats.visited.saturating_add(visited.load(Relaxed));
        tally.stats.item_seconds.push(seconds);
        tally.stats.item_spans.extend((!is_sweep).then(|| seconds - context.shared_seconds()));
        if let Some(checkpoint) = checkpoint {
            checkpoint.offer_finished(&tally.finished, is_sweep);
            checkpoint.clear_parts();
        }
        self.runner.tell(|observer| observer.progress(self.fraction(tally.done)));
        Ok(())
    }
}
