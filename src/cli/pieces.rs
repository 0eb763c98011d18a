//! The `pieces` command.

use std::path::Path;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use gridcount::Error;
use gridcount::board::Drawing;
use gridcount::pieces::{Army, Piece, Pieces};

use super::args::{CountArgs, OutputArgs};
use super::boards::Input;
use super::count;
use super::failure::Result;
use super::questions::{Kind, Posed, Site, refuse_ends};

const WORDS_HELP: &str = "A board (N, ROWSxCOLS, AxBxC, a file, or - for standard input), then \
    the pieces: counts of K, Q, R, B and N such as K=2 Q=1, or one bare letter for every count";

/// The arguments as they are parsed, with the pieces still among the boards.
#[derive(Args)]
struct Typed {
    /// Holes do not stop queens, rooks and bishops
    #[arg(long)]
    through_holes: bool,
    #[command(flatten)]
    count: CountArgs,
}

pub struct PiecesArgs {
    /// The words that name pieces.
    army: String,
    through_holes: bool,
    pub count: CountArgs,
}

impl FromArgMatches for PiecesArgs {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let Typed { through_holes, mut count } = Typed::from_arg_matches(matches)?;
        let words = count.boards.extract_if(.., |word| names_pieces(word));
        let words: Vec<String> = words.map(|word| word.display().to_string()).collect();
        Ok(Self { army: words.join(" "), through_holes, count })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl Args for PiecesArgs {
    fn augment_args(command: Command) -> Command {
        Typed::augment_args(command)
            .mut_arg("boards", |words| words.value_name("BOARD PIECES").help(WORDS_HELP))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// Whether `word` is meant as pieces, rightly spelt or not. A file named `Q` is written `./Q`.
fn names_pieces(word: &Path) -> bool {
    let text = word.to_string_lossy();
    let (name, has_count) = text.split_once('=').map_or((&*text, false), |(name, _)| (name, true));
    let is_word = name.chars().all(char::is_alphabetic) && (has_count || name.len() == 1);
    text.parse::<Piece>().is_ok() || (is_word && !word.exists())
}

pub fn run(args: &PiecesArgs, output: OutputArgs) -> Result<()> {
    if args.count.estimate.estimate {
        return Err(Error::Input("`pieces` does not take --estimate".into()).into());
    }
    let army: Army = args.army.parse()?;
    if args.count.boards.is_empty() {
        return Err(Error::Input(format!("name a board too, as in `pieces 8 {army}`")).into());
    }
    count::each_board(&args.count, output, |input| pose(args, army, input))
}

fn pose(args: &PiecesArgs, army: Army, input: Input) -> gridcount::Result<Posed> {
    let Input::Drawing(drawing) = input else {
        return Err(Error::Input("`pieces` takes a board or a box, not a list of edges".into()));
    };
    refuse_ends("pieces", &drawing)?;
    let Drawing { board, layers, queens: placed, .. } = drawing;
    let (through_holes, modulus) = (args.through_holes, args.count.modulus.clone());
    let question = Pieces { board, layers, army, placed, through_holes, modulus };
    let site = match layers {
        Some(_) => Site::Box(question.lattice()),
        None => Site::Board(question.board.clone()),
    };
    let kind = Kind::Pieces(question.roster().unwrap_or_default());
    Ok(Posed { question: Box::new(question), site, kind })
}
