//! A board as JSON describes it.

use serde::{Deserialize, Serialize};

use super::{Board, Cell};

#[derive(Serialize, Deserialize)]
pub struct Description {
    rows: usize,
    cols: usize,
    /// `.` for an open cell and `#` for a hole; absent if there are no holes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picture: Option<Vec<String>>,
}

impl From<Board> for Description {
    fn from(board: Board) -> Self {
        let symbol = |row, col| if board.is_open(Cell::new(row, col)) { '.' } else { '#' };
        let line = |row| (0..board.cols()).map(|col| symbol(row, col)).collect();
        let picture = (!board.is_full()).then(|| (0..board.rows()).map(line).collect());
        Self { rows: board.rows(), cols: board.cols(), picture }
    }
}

impl TryFrom<Description> for Board {
    type Error = &'static str;

    fn try_from(Description { rows, cols, picture }: Description) -> Result<Self, Self::Error> {
        let Some(picture) = picture else { return Ok(Self::rectangle(rows, cols)) };
        if picture.len() != rows || picture.iter().any(|line| line.len() != cols) {
            return Err("the picture is not of the stated size");
        }
        Ok(Self::from_fn(rows, cols, |cell| picture[cell.row].as_bytes()[cell.col] == b'.'))
    }
}
