//! The counting commands: one result for each board.

use std::path::Path;

use gridcount::Error;
use gridcount::run::{Question, joined};
use serde_json::{Value, json};

use super::answer::{Answer, summary, with_modulus};
use super::args::{CountArgs, OutputArgs};
use super::boards::Input;
use super::failure::{Failure, Result};
use super::session::Session;
use super::usage::Figures;
use super::{boards, console};

/// Answers the question that `ask` makes of each board.
pub fn each_board(
    args: &CountArgs,
    output: OutputArgs,
    ask: impl Fn(Input) -> gridcount::Result<Box<dyn Question>>,
) -> Result<()> {
    each_argument(args, output, |session, board| {
        let input = boards::read(board, args.format)?;
        let answer = ask(input).and_then(|question| answer(session, &*question, args.run.dry_run));
        answer.map_err(|error| {
            if args.boards.len() > 1 || !boards::is_size(board) {
                error.about(&boards::name(board))
            } else {
                error
            }
        })
    })
}

/// Prints what `answer` makes of each BOARD argument. A bad one does not lose the others' results.
pub fn each_argument(
    args: &CountArgs,
    output: OutputArgs,
    answer: impl Fn(&Session, &Path) -> gridcount::Result<Figures>,
) -> Result<()> {
    boards::check_format_is_used(&args.boards, args.format)?;
    if args.shard.is_some() && args.boards.len() > 1 {
        return Err(Error::Input("--shard takes one board".into()).into());
    }
    let session = Session::new(&args.run, args.shard, output)?;
    let mut status = None;
    for board in &args.boards {
        match answer(&session, board) {
            Ok(figures) => print(&session, figures, board, args)?,
            Err(Error::Interrupted) => return Err(Error::Interrupted.into()),
            Err(error) => status = status.or(Some(Failure::from(error).report())),
        }
    }
    status.map_or(Ok(()), |status| Err(Failure::Reported(status)))
}

fn print(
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

fn answer(session: &Session, question: &dyn Question, dry_run: bool) -> gridcount::Result<Figures> {
    let plans = session.plan(question)?;
    let plan = &plans.first;
    let problem = with_modulus(&plan.problem, question.modulus());
    let subject = summary(&problem);
    if dry_run {
        let Figures { lines, json } = session.forecast(&plans);
        return Ok(Figures { lines, json: joined([json, problem]) });
    }
    if let Some(shard) = session.runner.settings().shard {
        let (result, stats) = session.watched(|runner| runner.run_shard(plan))?;
        session.account(&format!("shard {shard} of {subject}"), plan.method, &stats);
        return Ok(Figures { lines: vec![result.to_string()], json: Value::Null });
    }
    let outcome = session.run(&plans)?;
    let how = session.account(&subject, plan.method, &outcome.stats);
    let answer = Answer::new(&problem, &outcome.counts);
    Ok(match session.output.json {
        true => Figures { lines: Vec::new(), json: joined([answer.json(), how, problem]) },
        false => Figures { lines: answer.lines(), json: Value::Null },
    })
}
