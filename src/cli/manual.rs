//! The examples in `--help`, shell completions and man pages.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use gridcount::Error;

use super::args::{Cli, OutputArgs};
use super::failure::{Failure, Result};

/// Arguments, and what they do. The first for each command is also in the main help.
const EXAMPLES: [(&str, &str); 24] = [
    ("paths 12", "directed paths on 12×12"),
    ("paths 9x11 --start 0,0 --end 8,10", "between two corners"),
    ("paths board.txt --mod 1000000007", "on a picture of . and #"),
    ("paths 10 --sample 1 --show", "a uniform random path, drawn"),
    ("paths 30 --estimate", "too large to count"),
    ("cycles 6 --moves knight", "closed knight's tours"),
    ("cycles graph.txt --format edges", "on any graph"),
    ("queens 16", "16 queens on 16×16"),
    ("queens 8 --unique --list", "the 12 distinct solutions"),
    ("queens 1000000 --list --limit 1", "one solution of a huge board"),
    ("rooks board.txt", "a count for each number of rooks"),
    ("rooks 8 --count 4", "four rooks only"),
    ("pieces 7 K=2 Q=2 B=2 N=1", "a mix of pieces"),
    ("pieces 4x4x4 Q", "any number of queens, in a box"),
    ("moves from.txt", "until no queen attacks another"),
    ("moves from.txt to.txt --list", "the moves between two positions"),
    ("sequence A120443 --to 16", "a b-file"),
    ("sequence", "the sequences that it knows"),
    ("verify", "check this build"),
    ("compare 6", "four methods on 6×6"),
    ("merge part0.json part1.json", "after --shard 0/2 and --shard 1/2"),
    ("completions bash", "load its output with `source`"),
    ("man", "pipe it to `man -l -`"),
    ("man /usr/local/share/man/man1", "install the pages"),
];

fn command_of(arguments: &str) -> Option<&str> {
    arguments.split(' ').next()
}

/// The examples of `command`, or one for each command.
pub fn examples(command: Option<&str>) -> String {
    let mut shown = EXAMPLES.to_vec();
    match command {
        Some(_) => shown.retain(|(arguments, _)| command_of(arguments) == command),
        None => shown.dedup_by_key(|(arguments, _)| command_of(arguments)),
    }
    let line = |(arguments, effect)| format!("\n  gridcount {arguments:<34} {effect}");
    shown.into_iter().map(line).fold("Examples:".into(), |text: String, line| text + &line)
}

pub fn completions(shell: Shell, output: OutputArgs) -> Result<()> {
    refuse_json("completions", output)?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gridcount", &mut script);
    io::stdout().write_all(&script).map_err(Failure::Output)
}

pub fn man(folder: Option<&Path>, output: OutputArgs) -> Result<()> {
    refuse_json("man", output)?;
    match folder {
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .map_err(|error| Error::Failed(format!("{}: {error}", folder.display())).into()),
        None => {
            clap_mangen::Man::new(Cli::command()).render(&mut io::stdout()).map_err(Failure::Output)
        }
    }
}

fn refuse_json(command: &str, output: OutputArgs) -> Result<()> {
    match output.json {
        true => Err(Error::Input(format!("`{command}` does not take --json")).into()),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        for (arguments, _) in EXAMPLES {
            let words = ["gridcount"].into_iter().chain(arguments.split(' '));
            assert!(Cli::try_parse_from(words).is_ok(), "{arguments}");
        }
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("gridcount {}", command.get_name())), "{help}");
        }
    }
}
