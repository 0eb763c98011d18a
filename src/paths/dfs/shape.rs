//! Which vertices are neighbours, asked of whole sets at once.

use super::bits::Bits;
use crate::board::Board;

/// A graph whose vertices are bits.
pub trait Shape<B: Bits>: Send + Sync + 'static {
    /// The bits next to at least one of `set`, and those next to at least two.
    fn touched(&self, set: B) -> [B; 2];

    /// The time that a search node takes, in units of the time for one word of a grid.
    fn cost(&self) -> f64;

    #[inline(always)]
    fn around(&self, set: B) -> B {
        self.touched(set)[0]
    }
}

/// A plain board in reading order, where a step is a shift.
pub struct Grid<B> {
    /// The distance between rows.
    stride: usize,
    has_left: B,
    has_right: B,
}

impl<B: Bits> Grid<B> {
    /// The grid of a board with at least two rows.
    pub fn new(board: &Board) -> Self {
        let cols = board.cols();
        let with_col = |keep: &dyn Fn(usize) -> bool| {
            B::of((0..board.rows() * cols).filter(|index| keep(index % cols)))
        };
        Self {
            stride: cols,
            has_left: with_col(&|col| col > 0),
            has_right: with_col(&|col| col + 1 < cols),
        }
    }
}

impl<B: Bits> Shape<B> for Grid<B> {
    #[inline(always)]
    fn touched(&self, set: B) -> [B; 2] {
        let (a, b) = ((set & self.has_right).up(1), (set & self.has_left).down(1));
        let (c, d) = (set.up(self.stride), set.down(self.stride));
        [(a | b) | (c | d), (a & b) | (c & d) | ((a | b) & (c | d))]
    }

    fn cost(&self) -> f64 {
        (B::CAPACITY / 64) as f64
    }
}

/// Any graph, as the set of each vertex's neighbours.
pub struct Adjacency<B>(Vec<B>);

impl<B: Bits> Adjacency<B> {
    pub fn new(neighbours: &[Vec<usize>]) -> Self {
        Self(neighbours.iter().map(|around| B::of(around.iter().copied())).collect())
    }
}

impl<B: Bits> Shape<B> for Adjacency<B> {
    #[inline(always)]
    fn touched(&self, set: B) -> [B; 2] {
        set.indices().fold([B::EMPTY; 2], |[once, twice], vertex| {
            [once | self.0[vertex], twice | (once & self.0[vertex])]
        })
    }

    fn cost(&self) -> f64 {
        (B::CAPACITY / 64) as f64 * (1.5 + self.0.len() as f64 / 20.0)
    }
}
