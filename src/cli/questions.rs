//! Makes a question of a board and a command's options. No mark on the board is ignored.

use gridcount::board::Drawing;
use gridcount::paths::{Cycles, Paths};
use gridcount::{Error, Result};

use super::args::{CyclesArgs, EndArgs, PathsArgs};

pub fn paths(args: &PathsArgs, drawing: Drawing) -> Result<Paths> {
    let (by_start, method, modulus) = (args.by_start, args.method, args.count.modulus.clone());
    Ok(Paths { by_start, method, modulus, ..plain_paths(&args.ends, drawing)? })
}

pub fn plain_paths(ends: &EndArgs, drawing: Drawing) -> Result<Paths> {
    refuse_queens("paths", &drawing)?;
    let (start, end) = (ends.start.or(drawing.start), ends.end.or(drawing.end));
    Ok(Paths { start, end, undirected: ends.undirected, ..Paths::new(drawing.board) })
}

pub fn cycles(args: &CyclesArgs, drawing: Drawing) -> Result<Cycles> {
    refuse_ends("cycles", &drawing)?;
    refuse_queens("cycles", &drawing)?;
    Ok(Cycles { board: drawing.board, method: args.method, modulus: args.count.modulus.clone() })
}

fn refuse_ends(command: &str, drawing: &Drawing) -> Result<()> {
    refuse(command, "a start", drawing.start)?;
    refuse(command, "an end", drawing.end)
}

fn refuse_queens(command: &str, drawing: &Drawing) -> Result<()> {
    refuse(command, "a queen (Q)", drawing.queens.first().copied())
}

fn refuse(command: &str, mark: &str, cell: Option<gridcount::board::Cell>) -> Result<()> {
    cell.map_or(Ok(()), |cell| {
        Err(Error::Input(format!(
            "cell {cell} is marked as {mark}, which `{command}` does not take"
        )))
    })
}
