//! Works out the answer that a request wants.

use std::time::Instant;

use serde_json::{Value, json};

use super::question::AnyQuestion;
use super::words::with_modulus;
use super::{Answer, Family, Plans, Report, Request, Sizes, SolutionList, recurrence};
use crate::board::{Clues, Origin, Places};
use crate::paths::STRIP;
use crate::pieces::Army;
use crate::queens::heaviest;
use crate::run::estimate::Effort;
use crate::run::{Plan, Runner, Settings, Stats, joined};
use crate::{Error, Result};

const ESTIMATE_SECONDS: f64 = 10.0;

/// A request on a board, which are known to go together.
pub struct Job {
    pub(super) request: Request,
    pub(super) question: AnyQuestion,
    pub(super) weights: Option<Vec<i64>>,
    /// How many of each piece a solution has, if the family is pieces.
    pub(super) roster: [usize; 5],
    /// A puzzle's clues, on places.
    pub(super) clues: Option<Clues<usize>>,
    /// Its boards, if it is for a recurrence.
    pub(super) strip: Option<Sizes>,
    /// What the numbers in its solutions stand for.
    pub places: Places,
    /// The seed of its samples or its estimate.
    pub seed: u64,
}

impl Job {
    /// The problem as understood, as a JSON object.
    pub fn describe(&self) -> Value {
        let problem = self.question.describe();
        if self.request.max_weight {
            let board = &problem["board"];
            json!({ "command": "queens", "board": board, "max_weight": true, "holes_stop_attacks": false })
        } else if let Some(limit) = self.request.counts_up_to() {
            joined([problem, json!({ "limit": limit })])
        } else if let Some(sizes) = &self.strip {
            recurrence::described(problem, &self.request, sizes)
        } else if self.request.estimate {
            problem
        } else {
            with_modulus(problem, self.request.modulus.as_ref())
        }
    }

    /// Plans its exact count, and refuses that if it does not fit in the runner's memory.
    pub fn plans(&self, runner: &Runner) -> Result<Plans> {
        match self.question.plan(runner) {
            // The check may need more than the count, and then its figure is the one to pass.
            Err(first @ Error::TooLarge(_)) if self.request.double_check => {
                Err(match self.question.second_plan(runner) {
                    Err(second @ Error::TooLarge(_)) if second != first => {
                        let [need, _] = first.need_and_advice();
                        Error::TooLarge(format!("{need}; for the double check, {second}"))
                    }
                    _ => first,
                })
            }
            first => self.with_check(first?, runner),
        }
    }

    pub(super) fn with_check(&self, first: Plan, runner: &Runner) -> Result<Plans> {
        let check = self.request.double_check.then(|| self.question.second_plan(runner));
        let plans = Plans { first, check: check.transpose()? };
        plans.require_room(runner).map(|()| plans)
    }

    /// The answer, and how it was found. A list is found only as it is read.
    pub fn run(&self, runner: &Runner) -> Result<(Answer, Report)> {
        self.run_by(runner, |runner| self.plans(runner))
    }

    /// The same, with these `plans` if it is an exact count.
    pub(super) fn run_by(
        &self,
        runner: &Runner,
        plans: impl FnOnce(&Runner) -> Result<Plans>,
    ) -> Result<(Answer, Report)> {
        let Self { request, question, seed, .. } = self;
        request.check(runner.settings())?;
        if request.dry_run && !runner.settings().plans_only {
            let settings = Settings { plans_only: true, ..runner.settings().clone() };
            return self.run_by(&Runner::new(settings)?, plans);
        }
        let started = Instant::now();
        let stats = || Stats { seconds: started.elapsed().as_secs_f64(), ..Stats::default() };
        let took = |method| Report::new(method, stats());
        if let Some(sizes) = &self.strip {
            Ok((recurrence::answer(request, sizes, runner)?, took(STRIP)))
        } else if request.estimate {
            let seconds = request.seconds.unwrap_or(ESTIMATE_SECONDS);
            let estimate = question.estimator()?.run_or_count(
                &**question,
                Effort { seconds, seed: *seed },
                runner,
            )?;
            Ok((Answer::Estimate(estimate.finding), Report::new(estimate.method, estimate.stats)))
        } else if let (Some(weights), Places::Cells(lattice)) = (&self.weights, &self.places) {
            let best = heaviest(&lattice.board, weights, runner)?.ok_or_else(|| {
                Error::Failed(format!("{} queens do not fit on this board", lattice.board.rows()))
            })?;
            let report = Report::of_search("branch and bound", started, best.nodes);
            Ok((Answer::Heaviest(best), report))
        } else if let Some(count) = request.sample {
            Ok((Answer::Samples(question.sample(count, *seed, runner)?), took("sampling")))
        } else if let Some(limit) = request.counts_up_to() {
            Ok((Answer::Count(question.count_up_to(limit, runner)?.into()), took("listing")))
        } else if request.lists() {
            runner.require_memory("this list", question.listing_bytes())?;
            let left = request.limit.unwrap_or(if request.list { u64::MAX } else { 1 });
            let list = SolutionList { search: question.list(runner)?, left };
            runner.check_cancelled().map(|()| (Answer::List(list), took("listing")))
        } else {
            plans(runner).and_then(|plans| self.count(plans, runner)).map_err(|error| match error {
                Error::TooLarge(why) if question.estimator().is_ok() => {
                    Error::TooLarge(format!("{why}; for an approximate count, use `estimate`"))
                }
                other => other,
            })
        }
    }

    fn count(&self, plans: Plans, runner: &Runner) -> Result<(Answer, Report)> {
        let request = &self.request;
        runner.check_cancelled()?;
        if request.dry_run {
            return Ok((Answer::Forecast(plans.cost(runner)), plans.report(Stats::default())));
        }
        if runner.settings().shard.is_some() {
            let (result, stats) = runner.run_shard(&plans.first)?;
            return Ok((Answer::Shard(Box::new(result)), plans.report(stats)));
        }
        let by_start = request.by_start.then(|| match &self.places {
            Places::Cells(lattice) => Origin::Lattice(lattice.clone()),
            Places::Vertices(graph) => graph.origin().clone(),
        });
        let is_polynomial = matches!(
            (request.family, request.count),
            (Family::Rooks, None) | (Family::Pieces(Army::Any(_)), _)
        );
        let outcome = plans.run(runner)?;
        let answer = match request.by_length {
            true => Answer::by_length(outcome.counts),
            false => Answer::new(outcome.counts, by_start, is_polynomial),
        };
        Ok((answer, plans.report(outcome.stats)))
    }
}
