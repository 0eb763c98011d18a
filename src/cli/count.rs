//! The counting commands: one result for each board.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use gridcount::Error;
use gridcount::draw::{Ground, Subject};
use gridcount::run::{Stats, joined};
use serde_json::{Value, json};

use super::answer::{Answer, summary, with_modulus};
use super::args::{CountArgs, OutputArgs};
use super::boards::{self, Input};
use super::failure::{Failure, Result};
use super::questions::Posed;
use super::session::Session;
use super::usage::Figures;
use super::{console, estimate, pictures, solutions};

/// Answers the question that `ask` makes of each board.
pub fn each_board(
    args: &CountArgs,
    output: OutputArgs,
    ask: impl Fn(Input) -> gridcount::Result<Posed> + Sync,
) -> Result<()> {
    let session = session(args, output)?;
    let pose = |board: &Path| {
        ask(boards::read(board, args.format)?).map_err(|error| named(error, board, args))
    };
    if let Some(limit) = args.solutions.limit.filter(|_| !args.solutions.shows_some()) {
        session.require_processor()?;
        return each_limited(&session, args, limit, &pose);
    }
    each_argument(args, |_, board| {
        let posed = pose(board)?;
        let result = if args.estimate.estimate {
            estimate::print(&session, &posed, board, args)
        } else if args.solutions.shows_some() && posed.question.describe()["by_start"] != true {
            solutions::print(&session, &posed, board, args)
        } else {
            answer(&session, &posed, board, args).map_err(|failure| with_way_out(failure, &posed))
        };
        result.map_err(|failure| {
            if let Failure::Count(error) = failure {
                named(error, board, args).into()
            } else {
                failure
            }
        })
    })
}

/// Points a refusal for size to `--estimate`, if that would take the question.
fn with_way_out(failure: Failure, posed: &Posed) -> Failure {
    match failure {
        Failure::Count(Error::TooLarge(message)) if posed.question.estimator().is_ok() => {
            Error::TooLarge(format!("{message}; for an approximate count, use --estimate")).into()
        }
        other => other,
    }
}

/// A seed for when `--seed` gives none.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) >> 32
}

/// A session for `args`, once they are known to make sense together.
pub fn session(args: &CountArgs, output: OutputArgs) -> Result<Session> {
    boards::check_format_is_used(&args.boards, args.format)?;
    for (option, is_given) in
        [("--shard", args.shard.is_some()), ("--svg", args.solutions.svg.is_some())]
    {
        if is_given && args.boards.len() > 1 {
            return Err(Error::Input(format!("{option} takes one board")).into());
        }
    }
    if args.solutions.show && output.json {
        return Err(
            Error::Input("--show and --json both need standard output; use --svg".into()).into()
        );
    }
    Ok(Session::new(&args.run, args.shard, output)?)
}

fn named(error: Error, board: &Path, args: &CountArgs) -> Error {
    if args.boards.len() > 1 || !boards::is_size(board) {
        error.about(&boards::name(board))
    } else {
        error
    }
}

/// Does `work` for each BOARD argument and its index. A bad one does not lose the others' results.
pub fn each_argument(args: &CountArgs, work: impl Fn(usize, &Path) -> Result<()>) -> Result<()> {
    let mut status = None;
    for (index, board) in args.boards.iter().enumerate() {
        match work(index, board) {
            Ok(()) => {}
            Err(failure @ (Failure::Count(Error::Interrupted) | Failure::Output(_))) => {
                return Err(failure);
            }
            Err(failure) => status = status.or(Some(failure.report())),
        }
    }
    status.map_or(Ok(()), |status| Err(Failure::Reported(status)))
}

/// Counts up to `limit` on several boards at a time, and prints in order.
fn each_limited(
    session: &Session,
    args: &CountArgs,
    limit: u64,
    pose: &(impl Fn(&Path) -> gridcount::Result<Posed> + Sync),
) -> Result<()> {
    let count = |board: &Path| {
        let (started, question) = (Instant::now(), pose(board)?.question);
        let count = question
            .count_up_to(limit, &session.runner)
            .map_err(|error| named(error, board, args))?;
        let problem = joined([question.describe(), json!({ "limit": limit })]);
        gridcount::Result::Ok((count, problem, started.elapsed().as_secs_f64()))
    };
    let (results, next) = (vec![OnceLock::new(); args.boards.len()], AtomicUsize::new(0));
    let work = || loop {
        let index = next.fetch_add(1, Relaxed);
        let Some(board) = args.boards.get(index) else { break };
        results[index].get_or_init(|| count(board));
    };
    std::thread::scope(|scope| {
        (0..session.runner.threads().min(args.boards.len())).for_each(|_| drop(scope.spawn(work)));
        let printed = each_argument(args, |index, board| {
            let result = results[index].wait().clone();
            session.clear_progress();
            let (count, problem, seconds) = result?;
            let how = session.account(
                &summary(&problem),
                "listing",
                &Stats { seconds, ..Stats::default() },
            );
            let json = joined([json!({ "count": count.to_string() }), how, problem]);
            print(session, Figures { lines: vec![count.to_string()], json }, board, args)
        });
        // If the reader has gone, the rest are not wanted.
        next.store(args.boards.len(), Relaxed);
        session.runner.settings().cancel.store(true, Relaxed);
        printed
    })
}

pub fn print(
    session: &Session,
    Figures { mut lines, json }: Figures,
    board: &Path,
    args: &CountArgs,
) -> Result<()> {
    let name = board.display();
    if session.output.json && !json.is_null() {
        return console::print(joined([json, json!({ "name": name.to_string() })]));
    }
    if args.boards.len() > 1 {
        lines.iter_mut().for_each(|line| *line += &format!("\t{name}"));
    }
    console::print(lines.join("\n"))
}

/// Draws a result that has been printed already, so that a picture that fails does not lose it.
pub fn illustrate(
    session: &Session,
    (ground, subject): (Ground, Subject),
    title: &str,
    board: &Path,
    args: &CountArgs,
) -> Result<()> {
    if args.solutions.show {
        let lines = pictures::show(ground, &subject)?.lines().map(String::from).collect();
        print(session, Figures { lines, json: Value::Null }, board, args)?;
    }
    pictures::save(ground, &[subject], title, &args.solutions)
}

fn answer(session: &Session, posed: &Posed, board: &Path, args: &CountArgs) -> Result<()> {
    let print = |lines, json| print(session, Figures { lines, json }, board, args);
    let plans = session.plan(&*posed.question)?;
    let plan = &plans.first;
    let problem = with_modulus(&plan.problem, posed.question.modulus());
    let subject = summary(&problem);
    if args.run.dry_run {
        let Figures { lines, json } = session.forecast(&plans);
        return print(lines, joined([json, problem]));
    }
    if let Some(shard) = session.runner.settings().shard {
        let (result, stats) = session.watched(|runner| runner.run_shard(plan))?;
        session.account(&format!("shard {shard} of {subject}"), plan.method, &stats);
        return print(vec![result.to_string()], Value::Null);
    }
    pictures::check_can_save(&args.solutions)?;
    let outcome = session.run(&plans)?;
    let how = session.account(&subject, plan.method, &outcome.stats);
    let answer = Answer::new(&problem, &outcome.counts);
    match session.output.json {
        true => print(Vec::new(), joined([answer.json(), how, problem]))?,
        false => print(answer.lines(), Value::Null)?,
    }
    illustrate(
        session,
        (posed.site.ground(), Subject::HeatMap(outcome.counts)),
        &subject,
        board,
        args,
    )
}
