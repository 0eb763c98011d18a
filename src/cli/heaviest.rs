//! `queens --max-weight`: the heaviest placement.

use std::path::Path;
use std::time::Instant;

use gridcount::Error;
use gridcount::board::{Cell, Weights};
use gridcount::draw::{Ground, Subject};
use gridcount::queens::heaviest;
use gridcount::run::{Stats, joined};
use serde_json::json;

use super::answer::summary;
use super::args::{CountArgs, OutputArgs};
use super::failure::Result;
use super::session::Session;
use super::usage::Figures;
use super::{boards, console, count, pictures};

pub fn run(args: &CountArgs, output: OutputArgs) -> Result<()> {
    let session = count::session(args, output)?;
    session.require_processor()?;
    pictures::check_can_save(&args.solutions)?;
    count::each_argument(args, |_, path| answer(&session, path, args))
}

fn answer(session: &Session, path: &Path, args: &CountArgs) -> Result<()> {
    if boards::is_size(path) {
        return Err(Error::Input("--max-weight needs a file of weights, not a size".into()).into());
    }
    let Weights { board, weights, titles } = boards::source(path)?.weights()?;
    boards::mention_titles(path, &titles);
    let started = Instant::now();
    let best = (session.watched(|runner| heaviest(&board, &weights, runner)))
        .and_then(|best| {
            best.ok_or_else(|| {
                Error::Failed(format!("{} queens do not fit on this board", board.rows()))
            })
        })
        .map_err(|error| error.about(&boards::name(path)))?;

    let seconds = started.elapsed().as_secs_f64();
    let stats =
        Stats { seconds, visited: best.nodes, item_seconds: vec![seconds], ..Stats::default() };
    let problem = json!({ "command": "queens", "board": board, "max_weight": true, "holes_stop_attacks": false });
    let title = summary(&problem);
    let how = session.account(&title, "branch and bound", &stats);
    let (weight, queens) =
        (best.weight.to_string(), best.queens.iter().map(Cell::to_string).collect::<Vec<_>>());
    if !session.output.quiet {
        console::tell(format_args!("queens at {}", queens.join(" ")));
    }
    let json =
        joined([json!({ "count": weight, "weight": weight, "placement": queens }), how, problem]);
    let subject = Subject::Heaviest {
        queens: best.queens.iter().map(|&cell| board.index(cell)).collect(),
        weights,
    };
    count::print(session, Figures { lines: vec![weight], json }, path, args)?;
    count::illustrate(session, (Ground::Board(&board), subject), &title, path, args)
}
