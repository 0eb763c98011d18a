//! `--estimate`: an approximate count, with its 95% interval.

use std::path::Path;

use gridcount::run::estimate::{Effort, Estimate, Finding, Interval};
use gridcount::run::joined;
use serde_json::json;

use super::answer::summary;
use super::args::CountArgs;
use super::console::{self, plural};
use super::count;
use super::failure::Result;
use super::questions::Posed;
use super::session::Session;
use super::usage::Figures;

const DEFAULT_SECONDS: f64 = 10.0;
/// What has no meaning for an estimate, whatever the question.
const EXACT_ONLY: [&str; 10] = [
    "modulus",
    "shard",
    "list",
    "limit",
    "sample",
    "show",
    "svg",
    "dry_run",
    "double_check",
    "checkpoint",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Estimates")]
pub struct EstimateArgs {
    /// Print a Monte Carlo estimate and its 95% interval, for paths, cycles or queens
    #[arg(long, group = "random", conflicts_with_all = EXACT_ONLY)]
    pub estimate: bool,
    /// How long --estimate runs [default: 10]
    #[arg(long, value_name = "T", requires = "estimate", conflicts_with_all = EXACT_ONLY, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
}

pub fn print(session: &Session, posed: &Posed, board: &Path, args: &CountArgs) -> Result<()> {
    session.require_processor()?;
    let estimator = posed.question.estimator()?;
    let effort = Effort {
        seconds: args.estimate.seconds.unwrap_or(DEFAULT_SECONDS),
        seed: args.solutions.seed.unwrap_or_else(count::fresh_seed),
    };
    let Estimate { finding, method, stats } =
        session.watched(|runner| estimator.run(effort, runner))?;
    let (problem, runs) = (posed.question.describe(), stats.item_seconds.len());
    let subject = summary(&problem);
    let (line, subject, interval) = match finding {
        Finding::NoSolutions => ("0".into(), format!("{subject}, proved to be none"), None),
        Finding::About(interval) => {
            let subject = format!("an estimate of {subject}, seed {}", effort.seed);
            (interval.to_string(), subject, Some(interval))
        }
    };
    let how = session.account(&subject, method, &stats);
    let doubtful = interval.filter(|interval| !interval.has_converged);
    if let Some(Interval { effective_runs, .. }) = doubtful {
        console::tell(format_args!(
            "warning: the estimate has not converged: it rests on about {effective_runs:.0} of {}, \
             and the count may lie far outside the interval; try more --seconds",
            plural(runs, "run")
        ));
    }
    let figures = json!({
        "log10": interval.map(|interval| interval.log10),
        "log10_low": interval.map(|interval| interval.log10_low),
        "log10_high": interval.map(|interval| interval.log10_high),
        "estimate": line,
        "converged": doubtful.is_none(),
        "proved_zero": interval.is_none(),
        "runs": runs,
        "seed": effort.seed.to_string(),
    });
    count::print(
        session,
        Figures { lines: vec![line], json: joined([figures, how, problem]) },
        board,
        args,
    )
}
