//! Arguments, printing and progress bars: the only code that knows of a terminal.

mod answer;
mod args;
mod boards;
mod compare;
mod console;
mod count;
mod estimate;
mod failure;
mod heaviest;
mod manual;
mod merge;
mod moves;
mod pictures;
mod pieces;
mod progress;
mod questions;
mod sequence;
mod session;
mod signals;
mod solutions;
mod usage;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command, OutputArgs, PathsArgs};
use self::questions::PathOptions;

pub fn main() -> ExitCode {
    let Cli { command, output } = Cli::parse();
    run(&command, output).map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}

fn run(command: &Command, output: OutputArgs) -> failure::Result<()> {
    match *command {
        Command::Paths(PathsArgs { ref steps, ref ends, unique, by_start, method, ref count }) => {
            questions::check_method_is_used(method, &count.solutions, by_start)?;
            let options = PathOptions {
                steps,
                ends,
                unique,
                by_start,
                method,
                modulus: count.modulus.as_ref(),
            };
            count::each_board(count, output, |input| questions::paths(options, input))
        }
        Command::Cycles(ref args) => {
            questions::check_method_is_used(args.method, &args.count.solutions, false)?;
            count::each_board(&args.count, output, |input| questions::cycles(args, input))
        }
        Command::Queens(ref args) if args.max_weight => heaviest::run(&args.count, output),
        Command::Queens(ref args) => {
            count::each_board(&args.count, output, |input| questions::queens(args, input))
        }
        Command::Rooks(ref args) => {
            count::each_board(&args.count, output, |input| questions::rooks(args, input))
        }
        Command::Pieces(ref args) => pieces::run(args, output),
        Command::Moves(ref args) => moves::run(args, output),
        Command::Sequence(ref args) => sequence::run(args, output),
        Command::Verify(ref args) => verify::run(args, output),
        Command::Compare(ref args) => compare::run(args, output),
        Command::Merge(ref args) => merge::run(args, output),
        Command::Completions { shell } => manual::completions(shell, output),
        Command::Man { ref folder } => manual::man(folder.as_deref(), output),
    }
}
