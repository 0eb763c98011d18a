//! The methods, and the choice among them.

use std::cell::LazyCell;

use num_bigint::BigUint;
use serde::Deserialize;

use super::problem::Tally;
use super::task::Task;
use super::transfer::{Goal, Transfer, by_length, corner};
use super::{dfs, frontier, strip, subset};
use crate::run::{Chooser, Device, Offer, Pass, Plan, Planner};
use crate::{Error, Result};

/// A plan this short is not worth the time it takes to forecast another.
const INSTANT_SECONDS: f64 = 0.02;
/// The same on a board with holes, where the frontier may be a hundred times faster.
const INSTANT_SECONDS_WITH_HOLES: f64 = 0.003;
/// Likewise, for each cell of a long board.
const INSTANT_SECONDS_PER_CELL: f64 = 20e-6;
/// The forecast of a short search can be several times too low, so it must beat a DP that takes
/// under this long by this factor.
const SHORT_SECONDS: f64 = 0.5;
const SHORT_SEARCH_MARGIN: f64 = 8.0;
/// When no DP fits, a search that takes longer than this is refused.
const DAY_SECONDS: f64 = 86_400.0;
/// A longer count by the corner transfer matrix must be asked for by name, or in shards.
const WEEK_SECONDS: f64 = 7.0 * DAY_SECONDS;
/// It takes this long to compile its programs for any board on which it could win.
const CORNER_LEAST_SECONDS: f64 = 0.2;
/// A strip of fewer periods is swept sooner than its states are written out.
const STRIP_LEAST_PERIODS: usize = 24;
const STRIP_ALONE_PERIODS: usize = 1 << 18;

/// A way to count paths and cycles. All give the same answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// Whichever is forecast to be fastest
    #[default]
    Auto,
    /// Backtracking: for small boards and mazes
    Dfs,
    /// The DP over visited sets: up to 40 vertices
    Subset,
    /// The transfer matrix: for plain boards up to about 22 cells wide, of any length
    Transfer,
    /// The corner transfer matrix: for the largest plain boards, in little memory
    Corner,
    /// The DP over connectivity states: for any graph that is narrow in some direction
    Frontier,
    /// One matrix for every slice, and its recurrence: for long, narrow lattices
    Strip,
}

impl Method {
    /// What its plans are called, unless it is the automatic choice.
    pub(super) fn name(self) -> Option<&'static str> {
        match self {
            Self::Auto => None,
            Self::Dfs => Some(dfs::NAME),
            Self::Subset => Some(subset::NAME),
            Self::Transfer => Some(Transfer::NAME),
            Self::Corner => Some(corner::NAME),
            Self::Frontier => Some(frontier::NAME),
            Self::Strip => Some(strip::NAME),
        }
    }
}

/// How much of a count is needed.
#[derive(Clone, Copy)]
pub enum Precision<'a> {
    Exact,
    Modulo(&'a BigUint),
    /// The count modulo any large number that the method likes, to confirm another with.
    Check,
}

impl Task {
    /// The plan for a whole question. A second count takes the fastest method, whatever the first
    /// took, and shares no decomposition with any first count.
    pub fn plan(
        &self,
        method: Method,
        tally: Tally,
        modulus: Option<&BigUint>,
        planner: Planner,
    ) -> Result<Plan> {
        let (method, precision) = match planner.pass {
            Pass::First => (method, Precision::Exact),
            Pass::Second => (Method::Auto, Precision::Check),
        };
        let is_transfer = self.board().is_some()
            && matches!(method, Method::Auto | Method::Transfer | Method::Corner);
        if !is_transfer && planner.runner.settings().device != Device::Cpu {
            return Err(Device::refusal());
        }
        self.choose(method, tally, modulus.map_or(precision, Precision::Modulo), false, planner)
    }

    /// The plan for exact counts that a larger one is put together from. It takes `method` where
    /// that applies.
    pub fn exact(&self, method: Method, tally: Tally, planner: Planner) -> Result<Plan> {
        let applies = match method {
            Method::Transfer | Method::Corner => self.board().is_some(),
            Method::Strip => self.strip().is_some(),
            _ => method != Method::Auto,
        };
        if applies && planner.pass == Pass::First {
            return self.plan(method, tally, None, planner);
        }
        self.choose(Method::Auto, tally, Precision::Exact, false, planner)
    }

    /// The plan for a total that is a step of a transfer matrix's count, modulo `modulus` if there
    /// is one. It takes a transfer matrix too, or a strip.
    pub fn step(
        &self,
        method: Method,
        modulus: Option<&BigUint>,
        planner: Planner,
    ) -> Result<Plan> {
        let precision = modulus.map_or(Precision::Exact, Precision::Modulo);
        Ok(self.choose(method, Tally::Total, precision, true, planner)?.reduced(modulus))
    }

    /// The strip wins on long lattices, the transfer matrices on open boards, the frontier on walled ones and on sparse graphs,
    /// the subset DP on small dense graphs, and the search on mazes. They are asked in that order,
    /// each knowing the time to beat, so that it can give up early.
    fn choose(
        &self,
        method: Method,
        tally: Tally,
        precision: Precision,
        is_step: bool,
        planner: Planner,
    ) -> Result<Plan> {
        let runner = planner.runner;
        let shard = runner.settings().shard;
        let is_on_gpu = runner.settings().device != Device::Cpu && self.board().is_some();
        let is_strip =
            self.plane(corner::NAME).is_ok_and(|problem| corner::is_strip(&problem.board));
        let is_row_sweep = method == Method::Corner && is_strip && tally != Tally::ByEnd;
        let named = if is_row_sweep { Some(Transfer::NAME) } else { method.name() };
        let cells = self.board().map_or(0.0, |board| board.open_count() as f64);
        // Shards go by fewer rules, so that those of different releases pick the same method.
        let has_holes = shard.is_none() && self.board().is_some_and(|board| !board.is_full());
        let instant = if has_holes { INSTANT_SECONDS_WITH_HOLES } else { INSTANT_SECONDS };
        let mut chooser = Chooser::new(planner, named, instant + cells * INSTANT_SECONDS_PER_CELL);
        // Every shard must pick the same method, whatever its memory.
        let offer = |plan: Plan| {
            let on_card =
                plan.gpu.as_ref().map_or(0.0, |gpu| gpu.seconds * runner.threads() as f64);
            let offer = Offer::new(plan, |plan| shard.is_some() || runner.fits(plan.least_bytes));
            Offer { seconds: offer.seconds + on_card, ..offer }
        };
        let workers = shard.map_or(runner.threads(), |shard| shard.count()) as f64;
        let day = if chooser.is_free() { DAY_SECONDS * workers } else { f64::INFINITY };
        let graph = LazyCell::new(|| self.graph());
        let graph = || graph.as_deref().map_err(Error::clone);

        let is_free = chooser.is_free();
        // Only the transfer matrices weigh empty cells.
        let is_weighed = matches!(self, Self::Plane(problem) if problem.empty_weight > 1);
        let ask_strip = |chooser: &mut Chooser| {
            chooser.ask(strip::NAME, |_| match self.strip().filter(|_| tally == Tally::Total && !is_weighed) {
                Some((strip, periods)) if !is_free || periods >= STRIP_LEAST_PERIODS => {
                    match strip::plan(strip, periods, precision, planner.pass) {
                        // Where other methods could go, their reasons say more.
                        Err(_) if is_free && periods < STRIP_ALONE_PERIODS => Ok(None),
                        plan => Ok(Some(offer(plan?))),
                    }
                }
                None if !is_free => Err(Error::Input(
                    "`method` strip takes only the plain count on a long lattice whose slices repeat".into(),
                )),
                _ => Ok(None),
            });
        };
        // A strip is one work item, so shards take it only where nothing else can count.
        if shard.is_none() && !is_on_gpu {
            ask_strip(&mut chooser);
        }
        let by_length = |method: Method| {
            by_length::plan(
                self.plane(method.name().unwrap_or_default())?,
                method,
                matches!(precision, Precision::Check),
                planner,
            )
        };
        chooser.ask(Transfer::NAME, |_| {
            if tally == Tally::ByLength {
                return Ok(Some(offer(by_length(Method::Transfer)?)));
            }
            let transfer = self.transfer(Goal::of(tally), planner.pass)?;
            let plan = match precision {
                Precision::Exact => transfer.plan(None, runner),
                Precision::Modulo(modulus) => transfer.plan(Some(modulus), runner),
                Precision::Check => transfer.check(runner),
            };
            Ok(Some(match shard {
                Some(_) => Offer { plan, seconds: transfer.ideal_seconds(), fits: true },
                None => offer(plan?),
            }))
        });
        let mut corner_need = None;
        chooser.limit_time(corner::NAME, WEEK_SECONDS);
        chooser.ask(corner::NAME, |to_beat| {
            // Its time on a card is unmeasured, so there it only stands in for a row sweep that does not fit.
            let least = if is_on_gpu && shard.is_none() { f64::MAX } else { CORNER_LEAST_SECONDS };
            if is_free && (is_strip || to_beat < least) {
                return Ok(None);
            }
            if tally == Tally::ByEnd {
                return Err(Error::Input("`method` corner does not take `by_start`".into()));
            }
            let plan = match tally {
                Tally::ByLength => by_length(Method::Corner)?,
                _ => match corner::offer(self.plane(corner::NAME)?, precision, planner)? {
                    own if shard.is_some() => return Ok(Some(own)),
                    own => own.plan.inspect_err(|refusal| {
                        corner_need = Some(refusal.need_and_advice()[0].clone());
                    })?,
                },
            };
            let (seconds, bytes) = (plan.seconds(runner.threads()), plan.least_bytes);
            let mut offer = offer(plan);
            // Its time is then the reason to give.
            offer.fits |= is_free && seconds > WEEK_SECONDS;
            if !offer.fits {
                corner_need =
                    Some(format!("{} needs {}", corner::NAME, runner.needed_budget(bytes)));
            }
            Ok(Some(offer))
        });
        let with_corner = |refusal| match (refusal, corner_need) {
            (refusal @ Error::TooLarge(_), Some(own)) => match refusal.need_and_advice() {
                [need, advice] if need != own => {
                    Error::TooLarge(format!("{need}; {own}; {advice}"))
                }
                _ => refusal,
            },
            (refusal, _) => refusal,
        };
        if is_step || is_on_gpu {
            return Ok(chooser
                .best()
                .map_err(with_corner)?
                .expect("the row sweep makes an offer or a refusal"));
        }
        chooser.ask(frontier::NAME, |to_beat| {
            Ok(frontier::plan(graph()?, tally, planner, to_beat)?.map(offer))
        });
        chooser.ask(subset::NAME, |_| {
            let plan = subset::plan(graph()?, tally, planner.pass)?;
            Ok((plan.forecast.core_seconds <= day).then(|| offer(plan)))
        });
        chooser.ask(dfs::NAME, |to_beat| {
            let is_doubted = shard.is_none() && to_beat < SHORT_SECONDS;
            let within = if is_doubted { to_beat / SHORT_SEARCH_MARGIN } else { to_beat.min(day) };
            Ok(dfs::plan(graph()?, self.board(), tally, planner, within)?.map(offer))
        });
        if shard.is_some() && chooser.seconds_to_beat().is_infinite() {
            ask_strip(&mut chooser);
        }
        let plan = chooser
            .best()
            .map_err(with_corner)?
            .expect("the frontier method makes an offer or a refusal");
        if named.is_none() && shard.is_none() {
            runner.require_room(&plan)?;
        }
        Ok(plan)
    }
}
