//! A board with an integer on each open cell.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use super::Source;
use super::source::quoted;
use super::table::{Cells, SizeLine, Table};
use crate::Result;
use crate::board::Board;

/// A board and its cells' weights.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Weights {
    /// The board.
    pub board: Board,
    /// In reading order, with 0 for a hole.
    pub weights: Vec<i64>,
    /// The lines skipped above the board.
    pub titles: Vec<String>,
}

impl Source {
    /// The matrix of integers, with `#` for a hole, that this text holds.
    pub fn weights(&self) -> Result<Weights> {
        let table =
            Table::find(self, Cells::Words, SizeLine::Square, |word| self.weight(word).map(drop))?;
        let table = table.check_is_one_board()?;
        let weights: Vec<_> =
            table.all_cells().map(|word| self.weight(word)).collect::<Result<_>>()?;
        let cols = table.width();
        Ok(Weights {
            board: Board::from_fn(table.rows.len(), cols, |cell| {
                weights[cell.row * cols + cell.col].is_some()
            }),
            weights: weights.iter().map(|weight| weight.unwrap_or(0)).collect(),
            titles: table.title_texts(),
        })
    }

    fn weight(&self, word: &str) -> Result<Option<i64>> {
        if matches!(word, "#" | "*" | "x" | "X") {
            return Ok(None);
        }
        // Spreadsheets write 12 as 12.0.
        let whole = word
            .split_once('.')
            .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        whole.map_or(word, |(whole, _)| whole).replace('−', "-").parse().map(Some).map_err(
            |error: std::num::ParseIntError| {
                let fault = match error.kind() {
                    PosOverflow | NegOverflow => "is too large for a weight, which has 64 bits",
                    _ => "is not an integer weight, or # for a hole",
                };
                self.error_at(word, format!("{} {fault}", quoted(word)))
            },
        )
    }
}
