//! `compare`: the methods side by side.

use gridcount::Error;
use gridcount::paths::Method;
use gridcount::run::{Bytes, Outcome, Seconds, joined};
use serde_json::json;

use super::answer::summary;
use super::args::{CompareArgs, OutputArgs};
use super::failure::Result;
use super::questions::PathOptions;
use super::session::{Plans, Session};
use super::{boards, console, questions, usage};

const METHODS: [(&str, Method); 4] = [
    ("dfs", Method::Dfs),
    ("frontier", Method::Frontier),
    ("subset", Method::Subset),
    ("transfer", Method::Transfer),
];
/// A method that is forecast to take longer is skipped.
const SECONDS: f64 = 10.0;

enum Row {
    /// The outcome, and the process's peak memory after it.
    Counted(Outcome, Option<u64>),
    Skipped(String),
}

pub fn run(args: &CompareArgs, output: OutputArgs) -> Result<()> {
    boards::check_format_is_used(&[&args.board], args.format)?;
    let input = boards::read(&args.board, args.format)?;
    let (steps, ends) = (&args.steps, &args.ends);
    let question = |method| {
        questions::paths(
            PathOptions { steps, ends, unique: false, by_start: false, method, modulus: None },
            input.clone(),
        )
    };
    let problem = question(Method::Auto)?.question.describe();
    let session = Session::brief(&args.machine, output)?;
    let mut plans = METHODS.map(|(name, method)| {
        (name, question(method).and_then(|paths| session.plan(&*paths.question)))
    });
    // Bad input is refused by every method; one method alone may just not take this kind of board.
    if let (_, Err(error @ Error::Input(_))) = &plans[0] {
        return Err(error.clone().into());
    }
    // A process's peak only rises, so it is each method's own only if the smallest goes first.
    plans.sort_by_key(|(_, plans)| {
        plans.as_ref().map_or(0, |plans| plans.first.forecast.bytes as u64)
    });
    let mut rows = Vec::new();
    for (name, plans) in plans {
        let row = match plans.and_then(|plans| attempt(&session, &plans)) {
            Err(Error::TooLarge(reason) | Error::Input(reason)) => Row::Skipped(reason),
            row => row?,
        };
        rows.push((name, row));
    }
    rows.sort_by_key(|&(name, _)| name);

    if !output.quiet {
        let threads = console::plural(session.runner.threads(), "thread");
        console::tell(format_args!("{}: {threads}", summary(&problem)));
    }
    if output.json {
        let methods: Vec<_> = rows.iter().map(|(name, row)| row.json(name)).collect();
        console::print(joined([
            json!({ "methods": methods, "threads": session.runner.threads() }),
            problem,
        ]))?;
    } else {
        console::print(format_args!("{:<10}{:>9}{:>9}  count", "method", "time", "memory"))?;
        rows.iter()
            .try_for_each(|(name, row)| console::print(format_args!("{name:<10}{}", row.text())))?;
    }
    let counts: Vec<_> =
        rows.iter()
            .filter_map(|(_, row)| {
                if let Row::Counted(outcome, _) = row { Some(outcome.count()) } else { None }
            })
            .collect();
    if counts.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(Error::Failed("the methods disagree".into()).into());
    }
    Ok(())
}

fn attempt(session: &Session, plans: &Plans) -> gridcount::Result<Row> {
    match plans.seconds(session.runner.threads()) {
        seconds if seconds > SECONDS => {
            Ok(Row::Skipped(format!("it would take about {}", Seconds(seconds))))
        }
        _ => Ok(Row::Counted(session.run(plans)?, usage::peak_memory())),
    }
}

impl Row {
    fn text(&self) -> String {
        match self {
            Self::Counted(outcome, peak) => {
                let memory = peak.map_or("?".into(), |bytes| Bytes(bytes as f64).to_string());
                format!(
                    "{:>9}{memory:>9}  {}",
                    Seconds(outcome.stats.seconds).to_string(),
                    outcome.count()
                )
            }
            Self::Skipped(reason) => format!("{:>9}{:>9}  skipped: {reason}", "-", "-"),
        }
    }

    fn json(&self, method: &str) -> serde_json::Value {
        match self {
            Self::Counted(outcome, peak) => {
                json!({ "method": method, "count": outcome.count().to_string(), "seconds": outcome.stats.seconds, "peak_memory_bytes": peak })
            }
            Self::Skipped(reason) => json!({ "method": method, "skipped": reason }),
        }
    }
}
