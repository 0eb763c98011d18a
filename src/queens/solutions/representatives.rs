//! Picks one placement from each symmetry class.
//!
//! The usual pick, the least in reading order, hangs on the first rows. A search keeps those for
//! ages, and would print nothing meanwhile if they were the wrong ones. So the pick is the image that
//! shares most queens with the search's first solution, as the solutions that follow it do.

use std::cmp::Reverse;

use crate::board::{Board, Cell, Symmetry};
use crate::run::Solution;

pub struct Representatives {
    side: usize,
    symmetries: Vec<Symmetry>,
    first: Option<Solution>,
    image: Solution,
}

impl Representatives {
    pub fn new(side: usize, mut symmetries: Vec<Symmetry>) -> Self {
        symmetries.retain(|&symmetry| symmetry != Symmetry::IDENTITY);
        Self { side, symmetries, first: None, image: Solution::new() }
    }

    /// Whether `solution` stands for its class. The first one asked about always does.
    pub fn include(&mut self, solution: &[usize]) -> bool {
        let (side, board) = (self.side, Board::rectangle(self.side, self.side));
        let first = self.first.get_or_insert_with(|| solution.to_vec());
        let likeness =
            |places: &[usize]| Reverse(places.iter().zip(&*first).filter(|(a, b)| a == b).count());
        let own = (likeness(solution), solution);
        self.image.resize(solution.len(), 0);
        self.symmetries.iter().all(|symmetry| {
            for (queens, images) in
                solution.chunks(side.max(1)).zip(self.image.chunks_mut(side.max(1)))
            {
                for (row, place) in queens.iter().enumerate() {
                    let image = symmetry.cell(&board, Cell::new(row, place - row * side));
                    images[image.row] = board.index(image);
                }
            }
            own <= (likeness(&self.image), &self.image[..])
        })
    }
}
