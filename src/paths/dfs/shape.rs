//! Which vertices are neighbours, asked of whole sets at once.

use super::bits::{Bits, Wide};
use crate::board::Board;
use crate::{Error, Result};

const MAX_BITS: usize = Wide::<256>::CAPACITY;

/// Work that runs on any [`Shape`] and any length of mask.
pub trait WithShape {
    type Output;

    /// `bits` has the bit of each vertex, in rising order.
    fn run<B: Bits>(self, shape: impl Shape<B>, bits: Vec<usize>) -> Self::Output;
}

/// Runs `work` on the shortest masks that hold a graph. `board` is the plain board that it is, if any.
pub fn with_shape<W: WithShape>(
    neighbours: &[Vec<usize>],
    board: Option<&Board>,
    work: W,
) -> Result<W::Output> {
    fn run<B: Bits, W: WithShape>(
        neighbours: &[Vec<usize>],
        board: Option<&Board>,
        work: W,
    ) -> W::Output {
        match board {
            Some(board) => work.run(
                Grid::<B>::new(board),
                board.open_cells().map(|cell| board.index(cell)).collect(),
            ),
            None => work.run(Adjacency::<B>::new(neighbours), (0..neighbours.len()).collect()),
        }
    }
    let board = board.filter(|board| board.rows() > 1 && board.area() <= MAX_BITS as u128);
    let run = match board.map_or(neighbours.len(), |board| board.area() as usize) {
        0..=64 => run::<u64, W>,
        65..=128 => run::<u128, W>,
        129..=256 => run::<Wide<4>, W>,
        257..=1024 => run::<Wide<16>, W>,
        1025..=4096 => run::<Wide<64>, W>,
        4097..=MAX_BITS => run::<Wide<256>, W>,
        length => {
            return Err(Error::TooLarge(format!(
                "a search is limited to {MAX_BITS} cells or vertices, and there are {length}"
            )));
        }
    };
    Ok(run(neighbours, board, work))
}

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
struct Grid<B> {
    /// The distance between rows.
    stride: usize,
    has_left: B,
    has_right: B,
}

impl<B: Bits> Grid<B> {
    /// The grid of a board with at least two rows.
    fn new(board: &Board) -> Self {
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
struct Adjacency<B>(Vec<B>);

impl<B: Bits> Adjacency<B> {
    fn new(neighbours: &[Vec<usize>]) -> Self {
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
