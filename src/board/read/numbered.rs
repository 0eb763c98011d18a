//! Numbrix and Hidato puzzles.

use super::source::quoted;
use super::table::{Cells, SizeLine, Table};
use super::{Drawing, Source};
use crate::Result;
use crate::board::Board;

/// The board of `source`, with its clues.
pub fn read(source: &Source) -> Result<Drawing> {
    let table =
        Table::find(source, Cells::Words, SizeLine::Optional, |word| step(source, word).map(drop))?;
    let table = table.check_is_one_board()?;
    let steps: Vec<_> = table.all_cells().map(|word| step(source, word)).collect::<Result<_>>()?;
    let cols = table.width();
    let board =
        Board::from_fn(table.rows.len(), cols, |cell| steps[cell.row * cols + cell.col].is_some());
    let mut places = vec![None; board.open_count() as usize];
    for ((cell, word), step) in board.cells().zip(table.all_cells()).zip(steps) {
        let Some(step @ 1..) = step else { continue };
        let fault = match places.get_mut(step - 1).map(|place| place.replace(cell)) {
            Some(None) => continue,
            Some(Some(first)) => format!("{step} is given twice; the first is cell {first}"),
            None => format!("{step} is more than the number of open cells, {}", places.len()),
        };
        return Err(source.error_at(word, fault));
    }
    let clues =
        places.into_iter().zip(1..).filter_map(|(cell, step)| Some((cell?, step))).collect();
    Ok(Drawing { clues: Some(clues), titles: table.title_texts(), ..board.into() })
}

/// Nothing for a hole, and 0 for an open cell without a clue.
fn step(source: &Source, word: &str) -> Result<Option<usize>> {
    match word {
        "#" | "*" | "x" | "X" => Ok(None),
        "." | "_" | "-" => Ok(Some(0)),
        _ => word.parse().map(Some).map_err(|_| {
            let advice = "use a number, . or 0 for an open cell and # for a hole, with spaces or commas between";
            source.error_at(word, format!("{} is not a cell; {advice}", quoted(word)))
        }),
    }
}
