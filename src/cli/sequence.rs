//! `sequence`: an OEIS entry as a b-file, a term at a time.

use std::time::Instant;

use gridcount::run::joined;
use gridcount::sequences::{SEQUENCES, Sequence};
use gridcount::{BigUint, Error};
use serde_json::json;

use super::answer::summary;
use super::args::{OutputArgs, SequenceArgs};
use super::console;
use super::failure::Result;
use super::session::Session;

/// Without `--to`, no term is begun that would end later than this.
const SECONDS: f64 = 10.0;

pub fn run(args: &SequenceArgs, output: OutputArgs) -> Result<()> {
    let Some(name) = &args.name else { return list(output) };
    let sequence = Sequence::named(name).ok_or_else(|| {
        Error::Input(format!("no sequence is named {name:?}; `gridcount sequence` lists them"))
    })?;
    let first = args.from.unwrap_or(sequence.offset);
    if first < sequence.offset || args.to.is_some_and(|last| last < first) {
        let message = format!(
            "{} starts at {}, and --from and --to must be in order from there",
            sequence.name, sequence.offset
        );
        return Err(Error::Input(message).into());
    }
    let session = Session::new(&args.run, None, output)?;
    let plan = |n| {
        sequence
            .question(n)
            .and_then(|question| session.plan(&*question))
            .map_err(|error| error.about(&format!("{}({n})", sequence.name)))
    };
    // A last term that is out of reach is refused now, not after all the others.
    args.to.map(plan).transpose()?;

    let (started, mut forecast_seconds) = (Instant::now(), 0.0);
    for n in first..=args.to.unwrap_or(usize::MAX) {
        let may_stop = args.to.is_none() && n > first;
        let plans = match plan(n) {
            Err(Error::TooLarge(_)) if may_stop => break,
            plans => plans?,
        };
        let seconds = plans.seconds(session.runner.threads());
        if may_stop && started.elapsed().as_secs_f64() + forecast_seconds + seconds > SECONDS {
            break;
        }
        let index = json!({ "sequence": sequence.name, "n": n });
        let (text, json) = if args.run.dry_run {
            forecast_seconds += seconds;
            let forecast = session.forecast(&plans);
            (forecast.lines.join(", "), forecast.json)
        } else {
            let outcome = session.run(&plans)?;
            let term = outcome.counts.iter().sum::<BigUint>().to_string();
            let subject = format!("{}({n}), {}", sequence.name, summary(&plans.first.problem));
            let how = session.account(&subject, plans.first.method, &outcome.stats);
            (term.clone(), joined([json!({ "count": term }), how]))
        };
        console::print(match output.json {
            true => joined([index, json, plans.first.problem]).to_string(),
            false => format!("{n} {text}"),
        })?;
    }
    Ok(())
}

fn list(output: OutputArgs) -> Result<()> {
    SEQUENCES.iter().try_for_each(|Sequence { name, title, offset, .. }| match output.json {
        true => console::print(json!({ "sequence": name, "title": title, "offset": offset })),
        false => console::print(format_args!("{name}  {title}")),
    })
}
