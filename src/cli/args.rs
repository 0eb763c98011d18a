//! The command line, as typed.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand};
use gridcount::BigUint;
use gridcount::board::{Format, Moves, Wrap};
use gridcount::paths::Method;
use gridcount::run::{Bytes, Device, InstructionSet, Shard};

use super::manual;

use super::estimate::EstimateArgs;
use super::moves::MovesArgs;
use super::pieces::PiecesArgs;

const MAX_INDEX: u64 = 1_000_000;
const MAX_SAMPLES: u64 = 10_000_000;

/// Exact counts of Hamiltonian paths and cycles, and of non-attacking chess pieces.
#[derive(Parser)]
#[command(version, after_help = manual::examples(None))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Output")]
    pub output: OutputArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count Hamiltonian paths; a path and its reverse differ
    #[command(after_help = manual::examples(Some("paths")))]
    Paths(PathsArgs),
    /// Count undirected Hamiltonian cycles
    #[command(after_help = manual::examples(Some("cycles")))]
    Cycles(CyclesArgs),
    /// Count placements of n non-attacking queens on n×n, or find the heaviest
    #[command(after_help = manual::examples(Some("queens")))]
    Queens(QueensArgs),
    /// Count placements of k non-attacking rooks, for every k
    #[command(after_help = manual::examples(Some("rooks")))]
    Rooks(RooksArgs),
    /// Count non-attacking placements of kings, queens, rooks, bishops and knights
    #[command(after_help = manual::examples(Some("pieces")))]
    Pieces(PiecesArgs),
    /// Find the fewest queen moves to a position, or to any where no queen attacks another
    #[command(after_help = manual::examples(Some("moves")))]
    Moves(MovesArgs),
    /// Compute an OEIS sequence as a b-file, or list the sequences
    #[command(after_help = manual::examples(Some("sequence")))]
    Sequence(SequenceArgs),
    /// Recompute published values, and check the methods against each other
    #[command(after_help = manual::examples(Some("verify")))]
    Verify(MachineArgs),
    /// Count paths by each method, and tabulate count, time and memory
    #[command(after_help = manual::examples(Some("compare")))]
    Compare(CompareArgs),
    /// Add up the results of --shard
    #[command(after_help = manual::examples(Some("merge")))]
    Merge(MergeArgs),
    /// Print a shell's completion script
    #[command(after_help = manual::examples(Some("completions")))]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    #[command(after_help = manual::examples(Some("man")))]
    Man {
        /// The folder for a page on each command [default: print the main page]
        folder: Option<PathBuf>,
    },
}

#[derive(Args, Clone, Copy)]
pub struct OutputArgs {
    /// Print a JSON object for each result
    #[arg(long, global = true)]
    pub json: bool,
    /// Drop the summary and the progress bar
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct PathsArgs {
    #[command(flatten)]
    pub steps: StepArgs,
    #[command(flatten)]
    pub ends: EndArgs,
    /// Count once the paths that a rotation or reflection maps to each other
    #[arg(long)]
    pub unique: bool,
    /// Print the count from each cell, laid out as the board
    #[arg(long, conflicts_with_all = ["list", "sample", "limit"])]
    pub by_start: bool,
    /// How to count
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub method: Method,
    #[command(flatten)]
    pub count: CountArgs,
}

#[derive(Args)]
pub struct EndArgs {
    /// Fix the first cell (ROW,COL, LAYER,ROW,COL or a vertex name), in place of an S in the file
    #[arg(long, value_name = "CELL")]
    pub start: Option<String>,
    /// Fix the last cell, in place of an E in the file
    #[arg(long, value_name = "CELL")]
    pub end: Option<String>,
    /// Count a path and its reverse once
    #[arg(long)]
    pub undirected: bool,
}

#[derive(Args)]
pub struct CyclesArgs {
    /// Count once the cycles that a rotation or reflection maps to each other
    #[arg(long)]
    pub unique: bool,
    #[command(flatten)]
    pub steps: StepArgs,
    /// How to count
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub method: Method,
    #[command(flatten)]
    pub count: CountArgs,
}

#[derive(Args)]
pub struct StepArgs {
    /// Which cells are a step apart [default: grid]
    #[arg(long, value_enum, ignore_case = true)]
    pub moves: Option<Moves>,
    /// Join opposite edges
    #[arg(long, value_enum, ignore_case = true)]
    pub wrap: Option<Wrap>,
}

#[derive(Args)]
pub struct QueensArgs {
    /// Count once the placements that a rotation or reflection maps to each other
    #[arg(long)]
    pub unique: bool,
    /// 2 places n black and n white queens; only those of one colour attack
    #[arg(long, alias = "colours", value_name = "1|2", default_value_t = 1)]
    pub colors: u8,
    /// BOARD holds integer weights: print the largest total under n queens
    #[arg(long, conflicts_with_all = ["unique", "colors", "format", "modulus", "shard", "dry_run", "double_check", "checkpoint", "list", "sample", "limit", "estimate", "seconds"])]
    pub max_weight: bool,
    #[command(flatten)]
    pub count: CountArgs,
}

#[derive(Args)]
pub struct RooksArgs {
    /// Holes do not stop attacks: the classical rook polynomial
    #[arg(long)]
    pub through_holes: bool,
    /// Count only the placements of K rooks
    #[arg(long = "count", value_name = "K")]
    pub rooks: Option<usize>,
    #[command(flatten)]
    pub count: CountArgs,
}

#[derive(Args)]
pub struct CountArgs {
    /// N, ROWSxCOLS, AxBxC, a file, or - for standard input
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<PathBuf>,
    /// What the symbols in a board file mean [default: picture]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// Print the count modulo M
    #[arg(long = "mod", value_name = "M", value_parser = modulus, allow_negative_numbers = true)]
    pub modulus: Option<BigUint>,
    /// Do part I of K, from 0, and print it as JSON for `merge`
    #[arg(long, value_name = "I/K", conflicts_with = "double_check")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub solutions: SolutionArgs,
    #[command(flatten)]
    pub estimate: EstimateArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

/// What has no meaning for solutions, as opposed to counts.
const COUNTS_ONLY: [&str; 5] = ["modulus", "shard", "dry_run", "double_check", "checkpoint"];

#[derive(Args)]
#[command(next_help_heading = "Solutions")]
pub struct SolutionArgs {
    /// Print the solutions, one a line
    #[arg(long, conflicts_with_all = COUNTS_ONLY)]
    pub list: bool,
    /// Stop at K: list the first K, or print the smaller of K and the count
    #[arg(long, value_name = "K", conflicts_with_all = COUNTS_ONLY)]
    pub limit: Option<u64>,
    /// Print K exactly uniform random solutions
    #[arg(long, value_name = "K", group = "random", value_parser = up_to(MAX_SAMPLES), conflicts_with_all = COUNTS_ONLY, conflicts_with_all = ["list", "limit"])]
    pub sample: Option<usize>,
    /// Seeds --sample or --estimate. The same seed gives the same samples [default: a new one]
    #[arg(long, value_name = "S", requires = "random")]
    pub seed: Option<u64>,
    /// Draw a solution, those of --list or --sample, or the --by-start heat map
    #[arg(long, conflicts_with_all = ["shard", "dry_run"])]
    pub show: bool,
    /// Draw the same in an SVG file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "dry_run"])]
    pub svg: Option<PathBuf>,
}

impl SolutionArgs {
    /// Whether solutions, or pictures, are asked for.
    pub fn shows_some(&self) -> bool {
        self.list || self.sample.is_some() || self.show || self.svg.is_some()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Print the method and the expected memory and time, and count nothing
    #[arg(long, conflicts_with = "stats")]
    pub dry_run: bool,
    /// Add peak memory, nodes or states, and the work items' number and times
    #[arg(long)]
    pub stats: bool,
    /// Confirm the answer by a different decomposition
    #[arg(long)]
    pub double_check: bool,
    /// Save work here from the first second [default: the state directory, after a minute]
    #[arg(long, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct MachineArgs {
    /// Ignore saved work
    #[arg(long)]
    pub fresh: bool,
    /// The number of threads [default: every core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The most memory to use, such as 4GB [default: 90% of what is available]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// The vector instructions: avx512, avx2, sse4.2 or baseline [default: the widest there is]
    #[arg(long, value_name = "SET")]
    pub instructions: Option<InstructionSet>,
    /// Where to count
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub device: Device,
}

#[derive(Args)]
pub struct SequenceArgs {
    /// An A-number, such as A120443
    #[arg(value_name = "ANUMBER")]
    pub name: Option<String>,
    /// The last index [default: as far as about 10 s reach]
    #[arg(long, value_name = "N", requires = "name", value_parser = up_to(MAX_INDEX))]
    pub to: Option<usize>,
    /// The first index [default: the entry's offset]
    #[arg(long, value_name = "N", requires = "name", value_parser = up_to(MAX_INDEX))]
    pub from: Option<usize>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct CompareArgs {
    /// N, ROWSxCOLS, AxBxC, a file, or - for standard input
    pub board: PathBuf,
    /// What the symbols in a board file mean [default: picture]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub steps: StepArgs,
    #[command(flatten)]
    pub ends: EndArgs,
    #[command(flatten)]
    pub machine: MachineArgs,
}

#[derive(Args)]
pub struct MergeArgs {
    /// Files of shard results, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

fn modulus(text: &str) -> Result<BigUint, &'static str> {
    text.parse()
        .ok()
        .filter(|modulus| *modulus != BigUint::ZERO)
        .ok_or("a modulus is a whole number, at least 1")
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(..=most)
}
