//! A rectangle of cells, some of which may be holes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::description::Description;
use crate::{Error, Result};

/// A position on a board, counted from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows above this cell.
    pub row: usize,
    /// Columns to the left of this cell.
    pub col: usize,
}

impl Cell {
    /// The cell at `row`, `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The checkerboard colour: 0 (black) like the top left cell, or 1 (white).
    pub const fn colour(self) -> usize {
        (self.row ^ self.col) & 1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |part: &str| part.trim().parse().ok();
        text.split_once(',')
            .and_then(|(row, col)| Some(Self::new(number(row)?, number(col)?)))
            .ok_or_else(|| Error::Input("a cell is ROW,COL, counted from 0, such as 0,3".into()))
    }
}

/// A rectangle of open cells and holes. A full rectangle stores no cells, so it may be any size.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Board {
    rows: usize,
    cols: usize,
    /// Row by row; `None` when every cell is open.
    open: Option<Vec<bool>>,
}

impl Board {
    /// A board without holes.
    pub const fn rectangle(rows: usize, cols: usize) -> Self {
        Self { rows, cols, open: None }
    }

    /// A board whose open cells are those that `is_open` accepts, asked in reading order.
    pub fn from_fn(rows: usize, cols: usize, is_open: impl FnMut(Cell) -> bool) -> Self {
        let open: Vec<bool> = Self::rectangle(rows, cols).cells().map(is_open).collect();
        Self { rows, cols, open: open.contains(&false).then_some(open) }
    }

    /// The height in cells.
    pub const fn rows(&self) -> usize {
        self.rows
    }

    /// The width in cells.
    pub const fn cols(&self) -> usize {
        self.cols
    }

    /// Whether the board has no holes.
    pub const fn is_full(&self) -> bool {
        self.open.is_none()
    }

    /// The number of cells, holes included.
    pub const fn area(&self) -> u128 {
        self.rows as u128 * self.cols as u128
    }

    /// The number of open cells.
    pub fn open_count(&self) -> u128 {
        self.colour_counts().iter().sum()
    }

    /// The number of open cells of each [colour](Cell::colour).
    pub fn colour_counts(&self) -> [u128; 2] {
        if self.is_full() {
            return [self.area().div_ceil(2), self.area() / 2];
        }
        let mut counts = [0; 2];
        self.open_cells().for_each(|cell| counts[cell.colour()] += 1);
        counts
    }

    /// Whether `cell` lies within the rectangle.
    pub const fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Whether `cell` lies within the rectangle and is not a hole.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.open.as_ref().is_none_or(|open| open[self.index(cell)])
    }

    /// The position of `cell` in reading order.
    pub const fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    /// The number of open cells before `cell` in reading order.
    pub fn rank(&self, cell: Cell) -> usize {
        self.open_cells().take_while(|&open| open < cell).count()
    }

    /// Every cell, holes included, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    /// The open cells in reading order.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.cells().filter(|&cell| self.is_open(cell))
    }

    /// The open cells that share a side with `cell`, in reading order.
    pub fn neighbours(&self, Cell { row, col }: Cell) -> impl Iterator<Item = Cell> {
        [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)]
            .into_iter()
            .map(|(row, col)| Cell::new(row, col))
            .filter(|&cell| self.is_open(cell))
    }

    /// Whether steps between neighbours lead from any open cell to any other.
    pub fn is_connected(&self) -> bool {
        let Some(mut unseen) = self.open.clone() else { return true };
        let mut stack: Vec<Cell> = self.open_cells().take(1).collect();
        while let Some(cell) = stack.pop() {
            if std::mem::take(&mut unseen[self.index(cell)]) {
                stack.extend(self.neighbours(cell).filter(|&next| unseen[self.index(next)]));
            }
        }
        !unseen.contains(&true)
    }

    /// The smallest rectangle that holds every open cell, and its top left corner on this board.
    pub fn trimmed(&self) -> (Self, Cell) {
        if self.is_full() {
            return (self.clone(), Cell::new(0, 0));
        }
        let span = |along: fn(Cell) -> usize| {
            let first = self.open_cells().map(along).min().unwrap_or(0);
            (first, self.open_cells().map(along).max().map_or(0, |last| last + 1 - first))
        };
        let ((top, rows), (left, cols)) = (span(|cell| cell.row), span(|cell| cell.col));
        let is_open = |cell: Cell| self.is_open(Cell::new(cell.row + top, cell.col + left));
        (Self::from_fn(rows, cols, is_open), Cell::new(top, left))
    }

    /// The words that follow the board's size if it has holes.
    pub(super) fn with_holes(&self) -> String {
        match self.area() - self.open_count() {
            0 => String::new(),
            1 => " with 1 hole".into(),
            holes => format!(" with {holes} holes"),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}{}", self.rows, self.cols, self.with_holes())
    }
}
