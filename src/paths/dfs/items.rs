//! Cuts a search into weighted prefixes, using what symmetry is left at each step.

use std::iter::once;

use super::bits::Bits;
use super::search::{Grid, Node, set_of};
use crate::board::{Board, Cell, Symmetry};
use crate::paths::problem::{Problem, Tally};

/// A search from one start cell, which stands for all the cells that symmetry takes it to.
#[derive(Debug, Clone)]
pub struct Root<B> {
    pub node: Node<B>,
    pub cells: Vec<Cell>,
    /// The ends whose paths also stand for their reverses.
    pub twice: B,
    /// The symmetries of the problem that keep the start.
    symmetries: Vec<Symmetry>,
}

/// The searches whose paths make up a problem's count. They are made one at a time, as on a large
/// board they would fill memory before a forecast could refuse it.
pub fn roots<B: Bits>(problem: &Problem, tally: Tally) -> Box<dyn Iterator<Item = Root<B>> + '_> {
    let board = &problem.board;
    let open: B = set_of(board, board.open_cells());
    let fixed: B = set_of(board, problem.fixed.iter().copied());
    let free: [B; 2] = [0, 1].map(|colour| {
        set_of(
            board,
            board.cells().filter(|&cell| problem.may_end(cell) && cell.colour() == colour),
        )
    });
    let root = move |cells: Vec<Cell>, rest, ends, twice, symmetries: &[Symmetry]| {
        let node = Node { rest, head: B::EMPTY, ends }.moved_to(set_of(board, [cells[0]]));
        let keeps_start = |symmetry: &Symmetry| symmetry.cell(board, cells[0]) == cells[0];
        let symmetries = symmetries.iter().copied().filter(keeps_start).collect();
        Root { node, cells, twice, symmetries }
    };

    if problem.is_cycle() {
        // The first cell has two neighbours. The cycle, less that cell, joins them.
        let first = open.only_first();
        let mut neighbours = board.neighbours(cell_at(board, first.first()));
        let (start, end) = (neighbours.next().into_iter().collect(), set_of(board, neighbours));
        return Box::new(once(root(start, open & !first, end, B::EMPTY, &[Symmetry::IDENTITY])));
    }
    let symmetries = problem.symmetries();
    if let (Tally::Total, Some(&start)) = (tally, problem.fixed.first()) {
        let ends = fixed.without_first() | free[0] | free[1];
        return Box::new(once(root(vec![start], open, ends, B::EMPTY, &symmetries)));
    }
    // For the total, a path is found only from whichever of its ends is in the earlier orbit.
    let mut later = open;
    Box::new(problem.end_orbits().into_iter().rev().map(move |orbit| {
        let mut others = problem.free;
        others[orbit[0].colour()] -= 1;
        let colours = (0..2).filter(|&colour| others[colour] > 0);
        let ends = later & colours.fold(fixed, |ends, colour| ends | free[colour]);
        let mut twice = B::EMPTY;
        if tally == Tally::Total {
            later = later & !set_of::<B>(board, orbit.iter().copied());
            twice = later;
        }
        root(orbit, open, ends, twice, &symmetries)
    }))
}

fn cell_at(board: &Board, index: usize) -> Cell {
    Cell::new(index / board.cols(), index % board.cols())
}

/// A work item: the paths that begin in a certain way.
#[derive(Debug, Clone)]
pub struct Prefix<B> {
    pub node: Node<B>,
    /// The index of its root.
    pub root: usize,
    /// How many prefixes from the same start it stands for.
    pub weight: u32,
    /// A bit for each of the root's symmetries that keeps every cell of the prefix.
    symmetries: u8,
}

/// Lengthens all prefixes by a cell at a time until there are `wanted` of them.
pub fn prefixes<B: Bits>(
    board: &Board,
    grid: &Grid<B>,
    roots: &[Root<B>],
    wanted: usize,
) -> Vec<Prefix<B>> {
    let start = |(root, Root { node, .. }): (usize, &Root<B>)| Prefix {
        node: *node,
        root,
        weight: 1,
        symmetries: u8::MAX,
    };
    let mut level: Vec<_> = roots.iter().enumerate().map(start).collect();
    while level.len() < wanted && level.first().is_some_and(|prefix| prefix.node.rest.has_several())
    {
        let mut longer = Vec::new();
        for mut prefix in level {
            for next in grid.choices(&mut prefix.node).indices() {
                let kept = roots[prefix.root]
                    .symmetries
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| prefix.symmetries >> bit & 1 == 1);
                let images = kept.map(|(bit, symmetry)| {
                    (bit, board.index(symmetry.cell(board, cell_at(board, next))))
                });
                if images.clone().all(|(_, image)| image >= next) {
                    let symmetries = images
                        .clone()
                        .filter(|&(_, image)| image == next)
                        .fold(0u8, |set, (bit, _)| set | 1 << bit);
                    let weight = prefix.weight * images.count() as u32 / symmetries.count_ones();
                    longer.push(Prefix {
                        node: prefix.node.moved_to(B::only(next)),
                        root: prefix.root,
                        weight,
                        symmetries,
                    });
                }
            }
        }
        level = longer;
    }
    level
}
