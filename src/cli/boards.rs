//! Turns a BOARD argument into a board.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gridcount::board::{Board, Drawing, EdgeList, Format, Graph, Source};
use gridcount::{Error, Result};

use super::console::{self, plural};

/// What a BOARD argument stands for.
#[derive(Clone)]
pub enum Input {
    Drawing(Drawing),
    Graph(Graph),
}

impl Input {
    pub fn drawing(&self) -> Option<&Drawing> {
        if let Self::Drawing(drawing) = self { Some(drawing) } else { None }
    }
}

/// The board that `argument` gives the size of, or what its file holds.
pub fn read(argument: &Path, format: Option<Format>) -> Result<Input> {
    if let Some(sides) = sides(argument) {
        return without_holes(&argument.to_string_lossy(), &sides).map(Input::Drawing);
    }
    let source = source(argument)?;
    let EdgeList { graph, loops, repeats, titles } = match format.unwrap_or_default() {
        Format::Edges => source.edges()?,
        Format::Dimacs => source.dimacs()?,
        format => {
            let drawing = source.drawing(format)?;
            mention_titles(argument, &drawing.titles);
            return Ok(Input::Drawing(drawing));
        }
    };
    mention_titles(argument, &titles);
    if loops + repeats > 0 {
        let (loops, repeats) = (plural(loops, "loop"), plural(repeats, "repeated edge"));
        console::tell(format_args!("{}: dropped {loops} and {repeats}", name(argument)));
    }
    Ok(Input::Graph(graph))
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

fn without_holes(size: &str, sides: &[&str]) -> Result<Drawing> {
    let too_large = || {
        Error::TooLarge(format!(
            "the size {size} is too large: the limit for a side is {}",
            usize::MAX
        ))
    };
    let length = |digits: &&str| match digits.parse::<usize>() {
        Ok(0) => {
            Err(Error::Input(format!("the size {size} has a side of 0; a side is at least 1 cell")))
        }
        length => length.map_err(|_| too_large()),
    };
    match sides.iter().map(length).collect::<Result<Vec<_>>>()?[..] {
        [side] => Ok(Board::rectangle(side, side).into()),
        [rows, cols] => Ok(Board::rectangle(rows, cols).into()),
        [layers, rows, cols] => {
            let stacked = Board::rectangle(layers.checked_mul(rows).ok_or_else(too_large)?, cols);
            Ok(Drawing { layers: Some(layers), ..stacked.into() })
        }
        _ => Err(Error::Input(format!("the size {size} has more than three sides"))),
    }
}
