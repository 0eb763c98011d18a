//! A square board part-way through a placement, as one bit mask a row.

use crate::board::{Board, Cell, Symmetry};
use crate::{Error, Result};

/// The largest side: a row is one `u32`.
pub const MAX_SIDE: usize = 32;

/// `ATTACKS[col][MAX_SIDE - 1 + k]` is what a queen in column `col` rules out `k` rows below her.
static ATTACKS: [[u32; 2 * MAX_SIDE - 1]; MAX_SIDE] = {
    let mut attacks = [[0; 2 * MAX_SIDE - 1]; MAX_SIDE];
    let mut index = 0;
    while index < MAX_SIDE * (2 * MAX_SIDE - 1) {
        let (col, row) = (index % MAX_SIDE, index / MAX_SIDE);
        let (queen, distance) = (1u32 << col, row.abs_diff(MAX_SIDE - 1));
        attacks[col][row] =
            if distance == 0 { !queen } else { queen | queen << distance | queen >> distance };
        index += 1;
    }
    attacks
};

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The side of `board`, which must be a square that is not too large for `task`.
pub fn side_within(board: &Board, most: usize, task: &str) -> Result<usize> {
    let (side, cols) = (board.rows(), board.cols());
    if side != cols {
        return Err(Error::Input(format!("queens needs a square board, not {side}×{cols}")));
    }
    if side > most {
        return Err(Error::TooLarge(format!(
            "{task} takes boards up to {most}×{most}, not {side}×{side}; try a smaller board"
        )));
    }
    Ok(side)
}

/// The cells that hold a queen or still can.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// A bit for each such cell. A row with a queen has her bit alone.
    pub open: [u32; MAX_SIDE],
    /// The rows without a queen.
    pub free_rows: u32,
    /// The columns without a queen.
    pub free_cols: u32,
    /// The number of rows, and of columns.
    pub side: usize,
}

/// Cells of one row, one of which holds a queen in every solution. None at a dead end.
#[derive(Debug, Clone, Copy)]
pub struct Choice {
    pub row: usize,
    pub cols: u32,
}

impl Position {
    /// `board` without queens. It must be square, and no larger than [`MAX_SIDE`].
    pub fn new(board: &Board) -> Result<Self> {
        let side = side_within(board, MAX_SIDE, "queens")?;
        let mut open = [0; MAX_SIDE];
        board.open_cells().for_each(|cell| open[cell.row] |= 1 << cell.col);
        let lines = ((1u64 << side) - 1) as u32;
        Ok(Self { open, free_rows: lines, free_cols: lines, side })
    }

    #[inline(always)]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[cell.row] >> cell.col & 1 == 1
    }

    /// The open cells in reading order: the queens, once every row has one.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.side).flat_map(|row| bits(self.open[row]).map(move |col| Cell::new(row, col)))
    }

    /// The index of each row's queen on the board, once every row has one.
    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.side).map(|row| row * self.side + self.open[row].trailing_zeros() as usize)
    }

    /// Puts a queen on `cell`, or returns false if it is not open.
    #[inline(always)]
    pub fn place(&mut self, cell: Cell) -> bool {
        if !self.is_open(cell) {
            return false;
        }
        let attacks = &ATTACKS[cell.col][MAX_SIDE - 1 - cell.row..][..MAX_SIDE];
        self.open.iter_mut().zip(attacks).for_each(|(open, attacked)| *open &= !attacked);
        self.free_rows &= !(1 << cell.row);
        self.free_cols &= !(1 << cell.col);
        true
    }

    /// The narrowest way to go on, or `None` when every row has its queen.
    #[inline(always)]
    pub fn choice(&self) -> Option<Choice> {
        if self.free_rows == 0 {
            return None;
        }
        let (mut once, mut twice, mut narrowest) = (0, 0, u32::MAX);
        for row in bits(self.free_rows) {
            let open = self.open[row];
            twice |= once & open;
            once |= open;
            narrowest = narrowest.min(open.count_ones() * MAX_SIDE as u32 + row as u32);
        }
        let row = narrowest as usize % MAX_SIDE;
        if once != self.free_cols {
            return Some(Choice { row, cols: 0 });
        }
        let lone_cols = once & !twice;
        if lone_cols != 0 && self.open[row].count_ones() > 1 {
            let cols = 1 << lone_cols.trailing_zeros();
            let row = self.open.iter().position(|open| open & cols != 0);
            return Some(Choice { row: row.expect("the column has one open cell"), cols });
        }
        Some(Choice { row, cols: self.open[row] })
    }

    /// Where `symmetry` takes `cell`.
    #[inline(always)]
    pub fn image_of(&self, cell: Cell, symmetry: Symmetry) -> Cell {
        symmetry.cell(&Board::rectangle(self.side, self.side), cell)
    }

    /// The position rotated or reflected.
    pub fn image(&self, symmetry: Symmetry) -> Self {
        let mut open = [0; MAX_SIDE];
        for cell in self.cells().map(|cell| self.image_of(cell, symmetry)) {
            open[cell.row] |= 1 << cell.col;
        }
        let rows = self.flipped(self.free_rows, symmetry.flip_rows);
        let cols = self.flipped(self.free_cols, symmetry.flip_cols);
        let (free_rows, free_cols) = if symmetry.transpose { (cols, rows) } else { (rows, cols) };
        Self { open, free_rows, free_cols, side: self.side }
    }

    /// A set of rows or columns, counted from the far edge if `flip`.
    pub fn flipped(&self, lines: u32, flip: bool) -> u32 {
        if flip { lines.reverse_bits().unbounded_shr((MAX_SIDE - self.side) as u32) } else { lines }
    }

    /// The symmetries that map the position to itself, the identity first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.image(symmetry) == *self).collect()
    }
}
