//! The `moves` command.

use std::path::{Path, PathBuf};
use std::time::Instant;

use gridcount::Error;
use gridcount::board::{Board, Cell, Drawing, Format};
use gridcount::draw::{Ground, Subject};
use gridcount::moves::{FewestMoves, Move, Shortest};
use gridcount::run::{Stats, joined};
use serde_json::json;

use super::args::{OutputArgs, RunArgs, SolutionArgs};
use super::boards::Input;
use super::console::{self, plural};
use super::failure::Result;
use super::session::Session;
use super::{boards, pictures};

#[derive(clap::Args)]
#[command(
    mut_arg("dry_run", |option| option.hide(true)),
    mut_arg("double_check", |option| option.hide(true)),
    mut_arg("checkpoint", |option| option.hide(true))
)]
pub struct MovesArgs {
    /// A board file with a Q for each queen, or - for standard input
    from: PathBuf,
    /// The same board with the queens where they must end [default: anywhere that none attacks another]
    to: Option<PathBuf>,
    /// What the symbols in a board file mean [default: picture]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Print the moves, one a line, in place of their number
    #[arg(long)]
    list: bool,
    /// Stop at K: list or draw the first K moves, or print the smaller of K and their number
    #[arg(long, value_name = "K")]
    limit: Option<usize>,
    /// Draw the first position, and the one after each move
    #[arg(long)]
    show: bool,
    /// Draw the same in an SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

impl MovesArgs {
    fn check_options(&self, output: OutputArgs) -> gridcount::Result<()> {
        let refused = [
            ("--dry-run", self.run.dry_run),
            ("--double-check", self.run.double_check),
            ("--checkpoint", self.run.checkpoint.is_some()),
            ("--show with --json; use --svg", self.show && output.json),
        ];
        refused.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(option, _)| {
            Err(Error::Input(format!("`moves` does not take {option}")))
        })
    }
}

pub fn run(args: &MovesArgs, output: OutputArgs) -> Result<()> {
    args.check_options(output)?;
    let &MovesArgs { list, show, .. } = args;
    let shown =
        SolutionArgs { list, limit: None, sample: None, seed: None, show, svg: args.svg.clone() };
    pictures::check_can_save(&shown)?;
    let (question, session) = (question(args)?, Session::new(&args.run, None, output)?);

    session.require_processor()?;

    // The first moves of a shortest sequence are known only once all of it is.
    let limit = args.limit.unwrap_or(usize::MAX);
    let (below, started) = (if shown.shows_some() { usize::MAX } else { limit }, Instant::now());
    let Shortest { moves, nodes } =
        session.watched(|runner| question.solve_below(below, runner))?;
    let seconds = started.elapsed().as_secs_f64();
    let stats = Stats { seconds, visited: nodes, item_seconds: vec![seconds], ..Stats::default() };
    let title = title(&question, args.limit);
    let how = session.account(&title, "IDA*", &stats);

    let count = moves.as_ref().map_or(limit, Vec::len).min(limit);
    let moves = moves.as_deref().map(|moves| &moves[..count]);
    let words = |step: &Move| [step.from.to_string(), step.to.to_string()];
    if output.json {
        let moves = moves.map(|moves| moves.iter().map(words).collect::<Vec<_>>());
        let answer = json!({ "count": count.to_string(), "moves": moves, "limit": args.limit });
        console::print(joined([answer, how, question.describe()]))?;
    } else if !list {
        console::print(count)?;
    }
    let (moves, ground) = (moves.unwrap_or_default(), Ground::Board(&question.board));
    let positions = positions(&question, if show || args.svg.is_some() { moves } else { &[] });
    let draw = |index: usize| match show {
        true => console::print(pictures::show(ground, &positions[index])?),
        false => Ok(()),
    };
    draw(0)?;
    for (index, step) in moves.iter().enumerate().filter(|_| (list || show) && !output.json) {
        console::print(words(step).join(" "))?;
        draw(index + 1)?;
    }
    pictures::save(ground, &positions, &title, &shown)
}

fn question(args: &MovesArgs) -> gridcount::Result<FewestMoves> {
    if args.from == Path::new("-") && args.to.as_ref() == Some(&args.from) {
        return Err(Error::Input("only one of FROM and TO can be standard input".into()));
    }
    let Drawing { board, queens: from, .. } = position(&args.from, args.format)?;
    let to = args.to.as_deref().map(|path| {
        let drawing = position(path, args.format)?;
        check_same_board(&board, &drawing.board).map(|()| drawing.queens)
    });
    Ok(FewestMoves { to: to.transpose()?, board, from })
}

fn position(path: &Path, format: Option<Format>) -> gridcount::Result<Drawing> {
    if boards::is_size(path) {
        let message = "`moves` needs a board file with a Q for each queen, not a size";
        return Err(Error::Input(message.into()));
    }
    let refusal = match boards::read(path, format)? {
        Input::Drawing(drawing @ Drawing { layers: None, clues: None, .. }) => {
            let Some(cell) = drawing.start.or(drawing.end) else { return Ok(drawing) };
            format!("cell {cell} is marked as an end of a path, which `moves` does not take")
        }
        _ => "`moves` takes a flat board, not a 3D box, a numbered board or a list of edges".into(),
    };
    Err(Error::Input(refusal).about(&boards::name(path)))
}

fn check_same_board(from: &Board, to: &Board) -> gridcount::Result<()> {
    let [from_size, to_size] = [from, to].map(|board| Board::rectangle(board.rows(), board.cols()));
    if from_size != to_size {
        let message = format!("FROM and TO have different sizes: {from_size} and {to_size}");
        return Err(Error::Input(message));
    }
    from.cells().find(|&cell| from.is_open(cell) != to.is_open(cell)).map_or(Ok(()), |cell| {
        let only = if to.is_open(cell) { "FROM" } else { "TO" };
        Err(Error::Input(format!("FROM and TO have different holes: {cell} is one only in {only}")))
    })
}

fn title(FewestMoves { board, from, to }: &FewestMoves, limit: Option<usize>) -> String {
    format!(
        "the fewest moves of {} on {board} to {}{}{}",
        plural(from.len(), "queen"),
        if to.is_some() { "the given position" } else { "a position without attacks" },
        if board.is_full() { "" } else { ", holes stop moves and attacks" },
        limit.map(|limit| format!(", up to {limit}")).unwrap_or_default(),
    )
}

/// The first position, and the one after each of `moves`.
fn positions(question: &FewestMoves, moves: &[Move]) -> Vec<Subject> {
    let subject = |queens: &[Cell]| {
        Subject::Queens(queens.iter().map(|&cell| question.board.index(cell)).collect())
    };
    let mut queens = question.from.clone();
    let mut positions = vec![subject(&queens)];
    for step in moves {
        queens.retain(|&cell| cell != step.from);
        queens.push(step.to);
        positions.push(subject(&queens));
    }
    positions
}
