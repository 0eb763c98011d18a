//! The lines that no queen attacks yet, as bit sets of `W` words for each side of the board.

use std::array::from_fn;

use crate::board::Cell;

/// The column, the falling diagonal and the rising diagonal through `cell`.
#[inline(always)]
pub fn lines_through(Cell { row, col }: Cell, side: usize) -> [usize; 3] {
    [col, col + side - 1 - row, col + row]
}

/// Calls `visit` with each set bit.
#[inline(always)]
pub fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            visit(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lines<const W: usize> {
    cols: [u64; W],
    diagonals: [[[u64; W]; 2]; 2],
}

impl<const W: usize> Lines<W> {
    pub const FREE: Self = Self { cols: [!0; W], diagonals: [[[!0; W]; 2]; 2] };

    #[inline(always)]
    pub fn place(&mut self, cell: Cell, side: usize) {
        let [col, falling, rising] = lines_through(cell, side);
        self.cols[col / 64 % W] &= !(1 << (col % 64));
        for (words, line) in self.diagonals.iter_mut().zip([falling, rising]) {
            words.as_flattened_mut()[line / 64 % (2 * W)] &= !(1 << (line % 64));
        }
    }

    /// Those of the `open` cells of `row` that are not attacked.
    #[inline(always)]
    pub fn safe(&self, row: usize, open: &[u64; W], side: usize) -> [u64; W] {
        let [_, falling, rising] = lines_through(Cell::new(row, 0), side);
        let along = |direction: usize, first: usize, index: usize| {
            let (words, at) = (self.diagonals[direction].as_flattened(), first / 64 % W + index);
            ((u128::from(words[at + 1]) << 64 | u128::from(words[at])) >> (first % 64)) as u64
        };
        from_fn(|i| open[i] & self.cols[i] & along(0, falling, i) & along(1, rising, i))
    }

    /// The bits of the attacked lines of each kind.
    #[inline(always)]
    pub fn each_attacked(&self, mut visit: impl FnMut(usize, usize)) {
        each_bit(&self.cols.map(|word| !word), |line| visit(0, line));
        for (direction, words) in self.diagonals.iter().enumerate() {
            let attacked = words.map(|half| half.map(|word| !word));
            each_bit(attacked.as_flattened(), |line| visit(1 + direction, line));
        }
    }
}
