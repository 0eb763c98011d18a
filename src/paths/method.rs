//! The methods, and the choice among them.

use num_bigint::BigUint;

use super::problem::{Problem, Tally};
use super::transfer::Transfer;
use super::{dfs, subset};
use crate::run::{Plan, Runner};
use crate::{Error, Result};

/// A sweep this short is not worth the time it takes to forecast a search.
const INSTANT_SECONDS: f64 = 0.02;
/// When no sweep fits, a search that takes longer than this is refused.
const DAY_SECONDS: f64 = 86_400.0;

/// A way to count paths and cycles. All give the same answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// Whichever is forecast to be fastest
    #[default]
    Auto,
    /// Backtracking: for small boards and mazes
    Dfs,
    /// The DP over visited sets: up to 40 cells
    Subset,
    /// The transfer matrix: for boards up to about 22 cells wide, of any length
    Transfer,
}

impl Method {
    pub(super) fn plan(
        self,
        problem: &Problem,
        tally: Tally,
        modulus: Option<&BigUint>,
        runner: &Runner,
    ) -> Result<Plan> {
        match self {
            Self::Auto => {
                fastest(problem, tally, false, runner, |transfer| transfer.plan(modulus, runner))
            }
            Self::Dfs => Ok(dfs::plan(problem, tally, false, f64::INFINITY)?
                .expect("no search is over an endless limit")),
            Self::Subset => subset::plan(problem, tally),
            Self::Transfer => Transfer::new(problem, tally, false)?.plan(modulus, runner),
        }
    }
}

/// A quick plan that shares no decomposition with any [`Method`]'s. Unless the counts are wanted
/// modulo `modulus`, it may give them modulo a number of its own.
pub fn second_plan(
    problem: &Problem,
    tally: Tally,
    modulus: Option<&BigUint>,
    runner: &Runner,
) -> Result<Plan> {
    fastest(problem, tally, true, runner, |transfer| match modulus {
        Some(_) => transfer.plan(modulus, runner),
        None => transfer.check(runner),
    })
}

/// The transfer matrix wins on open boards, and the search on mazes. `subset` never does.
fn fastest(
    problem: &Problem,
    tally: Tally,
    variant: bool,
    runner: &Runner,
    plan_sweep: impl Fn(&Transfer) -> Result<Plan>,
) -> Result<Plan> {
    let transfer = Transfer::new(problem, tally, variant);
    let sweep = transfer.as_ref().map_err(Error::clone).and_then(plan_sweep);
    let shard = runner.settings().shard;
    let day = DAY_SECONDS * shard.map_or(runner.threads(), |shard| shard.count()) as f64;
    let to_beat = match (&transfer, &sweep) {
        // Every shard must pick the same method, whatever its memory.
        (Ok(transfer), _) if shard.is_some() => transfer.ideal_seconds().min(day),
        (_, Ok(sweep)) => sweep.forecast.core_seconds,
        _ => day,
    };
    if to_beat > INSTANT_SECONDS
        && let Ok(Some(search)) = dfs::plan(problem, tally, variant, to_beat)
    {
        return Ok(search);
    }
    sweep
}
