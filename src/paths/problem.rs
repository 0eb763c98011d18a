//! A question about paths or cycles, in the one form that every method takes.

use crate::board::{Board, Cell, Symmetry};

/// Undirected Hamiltonian paths or cycles on a board without margins. A path has two ends, each
/// fixed or free; a cycle has none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub board: Board,
    /// Cells where the path must end, in order.
    pub fixed: Vec<Cell>,
    /// How many further ends lie on black and on white cells.
    pub free: [u8; 2],
}

/// What is wanted of a [`Problem`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tally {
    /// The number of solutions.
    Total,
    /// For each open cell in reading order, the number of solutions with a free end there.
    ByEnd,
}

impl Problem {
    /// The problem of paths (`ends` = 2) or cycles (0) on a board of at least two open cells, or
    /// `None` if a glance shows that it has no solution.
    pub fn new(board: Board, mut fixed: Vec<Cell>, ends: u8) -> Option<Self> {
        // A path alternates colours, so their balance gives the colours of its ends.
        let [black, white] = board.colour_counts();
        let mut free = match ends {
            0 if black == white => [0, 0],
            2 if black == white => [1, 1],
            2 if black == white + 1 => [2, 0],
            2 if white == black + 1 => [0, 2],
            _ => return None,
        };
        for cell in &fixed {
            free[cell.colour()] = u8::checked_sub(free[cell.colour()], 1)?;
        }
        fixed.sort();
        let problem = Self { board, fixed, free };
        (problem.has_ends_for_its_dead_ends() && problem.board.is_connected()).then_some(problem)
    }

    fn has_ends_for_its_dead_ends(&self) -> bool {
        let board = &self.board;
        let suspects: Box<dyn Iterator<Item = Cell>> = if board.is_full() {
            Box::new([Cell::new(0, 0), Cell::new(board.rows() - 1, board.cols() - 1)].into_iter())
        } else {
            Box::new(board.open_cells())
        };
        let mut dead_ends = [0, 0];
        for cell in suspects.filter(|&cell| board.neighbours(cell).count() < 2) {
            dead_ends[cell.colour()] += usize::from(!self.fixed.contains(&cell));
        }
        (0..2).all(|colour| dead_ends[colour] <= self.free[colour].into())
    }

    /// Whether the solutions are cycles.
    pub fn is_cycle(&self) -> bool {
        self.fixed.is_empty() && self.free == [0, 0]
    }

    /// The number of free ends.
    pub fn free_ends(&self) -> u8 {
        self.free[0] + self.free[1]
    }

    /// Whether a free end may lie on `cell`.
    pub fn may_end(&self, cell: Cell) -> bool {
        self.board.is_open(cell) && self.free[cell.colour()] > 0 && !self.fixed.contains(&cell)
    }

    /// The same problem, rotated or reflected.
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        let image = |&cell| symmetry.cell(&self.board, cell);
        let mut fixed: Vec<Cell> = self.fixed.iter().map(image).collect();
        fixed.sort();
        let mut free = self.free;
        free.rotate_left(image(&Cell::new(0, 0)).colour());
        Self { board: symmetry.board(&self.board), fixed, free }
    }

    /// The symmetries of the board that keep the set of fixed ends, the identity first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.turned(symmetry) == *self).collect()
    }

    /// The cells where a free end may lie, grouped into classes under the symmetries. Each class
    /// is in reading order.
    pub fn end_orbits(&self) -> Vec<Vec<Cell>> {
        let symmetries = self.symmetries();
        let orbit = |cell| {
            let mut orbit: Vec<Cell> =
                symmetries.iter().map(|symmetry| symmetry.cell(&self.board, cell)).collect();
            orbit.sort();
            orbit.dedup();
            (orbit[0] == cell).then_some(orbit)
        };
        self.board.cells().filter(|&cell| self.may_end(cell)).filter_map(orbit).collect()
    }
}

/// The entries of a list over all of `board`'s cells that belong to the open ones.
pub fn on_open_cells<T>(board: &Board, values: Vec<T>) -> Vec<T> {
    board
        .cells()
        .zip(values)
        .filter(|(cell, _)| board.is_open(*cell))
        .map(|(_, value)| value)
        .collect()
}
