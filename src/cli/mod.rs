//! Arguments, printing and progress bars: the only code that knows of a terminal.

mod answer;
mod args;
mod boards;
mod compare;
mod console;
mod count;
mod failure;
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

use self::args::{Cli, Command};

pub fn main() -> ExitCode {
    let Cli { command, output } = Cli::parse();
    let result = match &command {
        Command::Paths(args) => {
            count::each_board(&args.count, output, |drawing| questions::paths(args, drawing))
        }
        Command::Cycles(args) => {
            count::each_board(&args.count, output, |drawing| questions::cycles(args, drawing))
        }
        Command::Sequence(args) => sequence::run(args, output),
        Command::Verify(args) => verify::run(args, output),
        Command::Compare(args) => compare::run(args, output),
        Command::Merge(args) => merge::run(args, output),
    };
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
