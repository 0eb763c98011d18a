//! Arguments, printing and progress bars: the only code that knows of a terminal.

mod answer;
mod args;
mod boards;
mod compare;
mod console;
mod count;
mod failure;
mod heaviest;
mod merge;
mod progress;
mod questions;
mod sequence;
mod session;
mod signals;
mod usage;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command, PathsArgs};
use self::questions::PathOptions;

pub fn main() -> ExitCode {
    let Cli { command, output } = Cli::parse();
    let result = match &command {
        Command::Paths(PathsArgs { steps, ends, by_start, method, count }) => {
            let (by_start, method, modulus) = (*by_start, *method, count.modulus.as_ref());
            let options = PathOptions { steps, ends, by_start, method, modulus };
            count::each_board(count, output, |input| questions::paths(options, input))
        }
        Command::Cycles(args) => {
            count::each_board(&args.count, output, |input| questions::cycles(args, input))
        }
        Command::Queens(args) if args.max_weight => {
            count::each_argument(&args.count, output, heaviest::answer)
        }
        Command::Queens(args) => {
            count::each_board(&args.count, output, |input| questions::queens(args, input))
        }
        Command::Rooks(args) => {
            count::each_board(&args.count, output, |input| questions::rooks(args, input))
        }
        Command::Sequence(args) => sequence::run(args, output),
        Command::Verify(args) => verify::run(args, output),
        Command::Compare(args) => compare::run(args, output),
        Command::Merge(args) => merge::run(args, output),
    };
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
