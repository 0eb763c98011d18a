//! The search itself: one step of a path, with its pruning, and the loop around it.

use super::bits::Bits;
use crate::Result;
use crate::board::{Board, Cell};
use crate::run::Context;

/// How many nodes pass between looks at the cancellation flag, on a board of one word.
const NODES_PER_CHECK: u64 = 1 << 20;

/// A board's shape, for shifting sets of cells.
#[derive(Debug, Clone, Copy)]
pub struct Grid<B> {
    /// The distance between rows.
    stride: usize,
    has_left: B,
    has_right: B,
}

/// A path so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Node<B> {
    /// The cells still to visit: at least one, and connected through the head if not otherwise.
    pub rest: B,
    /// The last cell visited.
    pub head: B,
    /// The cells where the path may end. Colour parity is in this set from the start.
    pub ends: B,
}

impl<B: Bits> Node<B> {
    #[inline(always)]
    pub fn moved_to(self, head: B) -> Self {
        Self { rest: self.rest & !head, head, ends: self.ends }
    }
}

pub fn set_of<B: Bits>(board: &Board, cells: impl IntoIterator<Item = Cell>) -> B {
    cells.into_iter().fold(B::EMPTY, |set, cell| set | B::only(board.index(cell)))
}

impl<B: Bits> Grid<B> {
    /// The grid of a board with at least two rows.
    pub fn new(board: &Board) -> Self {
        Self {
            stride: board.cols(),
            has_left: set_of(board, board.cells().filter(|cell| cell.col > 0)),
            has_right: set_of(board, board.cells().filter(|cell| cell.col + 1 < board.cols())),
        }
    }

    #[inline(always)]
    fn shifts(&self, set: B) -> [B; 4] {
        [
            (set & self.has_right).up(1),
            (set & self.has_left).down(1),
            set.up(self.stride),
            set.down(self.stride),
        ]
    }

    #[inline(always)]
    fn around(&self, set: B) -> B {
        let [a, b, c, d] = self.shifts(set);
        (a | b) | (c | d)
    }

    /// The cells that `node` may visit next. Narrows its ends to a dead end, if it has one.
    #[inline(always)]
    pub fn choices(&self, node: &mut Node<B>) -> B {
        let next = self.around(node.head) & node.rest;
        // A cell with at most one neighbour left comes next or last.
        let [a, b, c, d] = self.shifts(node.rest);
        let dead_ends = node.rest & !((a & b) | (c & d) | ((a | b) & (c | d)));
        let last = dead_ends & !next;
        node.ends = node.ends & if last.is_empty() { node.rest } else { last };
        let forced = dead_ends & next & !node.ends;
        if node.ends.is_empty() || last.has_several() || forced.has_several() {
            return B::EMPTY;
        }
        if next.has_several() && !self.are_connected(next, node.rest) {
            return B::EMPTY;
        }
        if forced.is_empty() { next } else { forced }
    }

    /// Whether `cells` are connected within `rest`. Near neighbours join up in two steps.
    #[inline(always)]
    fn are_connected(&self, cells: B, rest: B) -> bool {
        let mut reached = cells.only_first();
        loop {
            let near = (reached | self.around(reached)) & rest;
            let further = (near | self.around(near)) & rest;
            if (cells & !further).is_empty() {
                return true;
            }
            if further == near {
                return false;
            }
            reached = further;
        }
    }

    /// The ways to finish `node`, with those that end in `twice` counted twice.
    pub fn count(&self, mut node: Node<B>, twice: B, context: &Context) -> Result<u128> {
        // Nodes with the choices that they have yet to try.
        let mut stack: Vec<(Node<B>, B)> = Vec::new();
        let mut total = 0;
        let batch = NODES_PER_CHECK / (B::CAPACITY as u64 / 64).pow(2);
        loop {
            let mut found = 0u64;
            for visited in 1..=batch {
                let mut choices = self.choices(&mut node);
                if !node.rest.has_several() && !choices.is_empty() {
                    found += 1 + u64::from(!(node.rest & twice).is_empty());
                    choices = B::EMPTY;
                }
                if choices.is_empty() {
                    let Some(earlier) = stack.pop() else {
                        context.visited(visited);
                        return Ok(total + u128::from(found));
                    };
                    (node, choices) = earlier;
                }
                if choices.has_several() {
                    stack.push((node, choices.without_first()));
                }
                node = node.moved_to(choices.only_first());
            }
            total += u128::from(found);
            context.visited(batch);
            context.check_cancelled()?;
        }
    }
}
