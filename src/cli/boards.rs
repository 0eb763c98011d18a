//! Turns a BOARD argument into a board.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gridcount::board::{Board, Drawing, Format, Source};
use gridcount::{Error, Result};

use super::console;

/// The board that `argument` gives the size of, or that its file draws.
pub fn drawing(argument: &Path, format: Option<Format>) -> Result<Drawing> {
    if let Some(sides) = sides(argument) {
        return rectangle(&argument.to_string_lossy(), &sides).map(Drawing::from);
    }
    let drawing = source(argument)?.drawing(format.unwrap_or_default())?;
    mention_titles(argument, &drawing.titles);
    Ok(drawing)
}

/// Refuses a `--format` that no file would be read with.
pub fn check_format_is_used(arguments: &[impl AsRef<Path>], format: Option<Format>) -> Result<()> {
    if format.is_some() && arguments.iter().all(|argument| is_size(argument.as_ref())) {
        return Err(Error::Input(
            "--format is for board files, and the board is given by its size".into(),
        ));
    }
    Ok(())
}

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)
        .map_err(|error| Error::Input(format!("cannot read {}: {error}", name(path))))?;
    Ok(Box::new(file))
}

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

pub fn source(path: &Path) -> Result<Source> {
    Source::read(&name(path), open(path)?)
}

pub fn mention_titles(path: &Path, titles: &[String]) {
    for title in titles {
        console::tell(format_args!("{}: skipped the title {title:?}", name(path)));
    }
}

pub fn is_size(argument: &Path) -> bool {
    sides(argument).is_some()
}

/// The digits of each side, if `argument` is a size.
fn sides(argument: &Path) -> Option<Vec<&str>> {
    let sides: Vec<&str> = argument.to_str()?.split(['x', 'X', '×']).map(str::trim).collect();
    sides
        .iter()
        .all(|side| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(sides)
}

fn rectangle(size: &str, sides: &[&str]) -> Result<Board> {
    let length = |digits: &str| match digits.parse() {
        Ok(0) => {
            Err(Error::Input(format!("the size {size} has a side of 0; a side is at least 1 cell")))
        }
        Ok(length) => Ok(length),
        Err(_) => Err(Error::TooLarge(format!(
            "the size {size} is too large: the limit for a side is {}",
            usize::MAX
        ))),
    };
    match sides {
        [side] => Ok(Board::rectangle(length(side)?, length(side)?)),
        [rows, cols] => Ok(Board::rectangle(length(rows)?, length(cols)?)),
        _ => Err(Error::Input(format!(
            "the size {size} has more than two sides; 3D boxes are not supported"
        ))),
    }
}
