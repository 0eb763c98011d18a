//! Cuts a search into weighted prefixes, using what symmetry is left at each step.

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
    /// The symmetries that keep the start and the ends.
    symmetries: Vec<Symmetry>,
}

/// The searches whose paths make up a problem's count.
pub fn roots<B: Bits>(problem: &Problem, tally: Tally) -> Vec<Root<B>> {
    let board = &problem.board;
    let open: B = set_of(board, board.open_cells());
    let symmetries = problem.symmetries();
    let root = |cells: Vec<Cell>, rest: B, ends: B, twice| {
        let (start, last) = (cells[0], ends.indices().next().filter(|_| !ends.has_several()));
        let keeps = |symmetry: &Symmetry| {
            let keeps_index =
                |index| board.index(symmetry.cell(board, cell_at(board, index))) == index;
            keeps_index(board.index(start))
                && last.is_none_or(keeps_index)
                && (rest == open || *symmetry == Symmetry::IDENTITY)
        };
        let node = Node { rest, head: B::EMPTY, ends }.moved_to(set_of(board, [start]));
        Root { node, cells, twice, symmetries: symmetries.iter().copied().filter(keeps).collect() }
    };
    let fixed: B = set_of(board, problem.fixed.iter().copied());
    let free_of = |colour| {
        set_of::<B>(
            board,
            board.cells().filter(|&cell| problem.may_end(cell) && cell.colour() == colour),
        )
    };
    let free = [0, 1].map(free_of);

    if problem.is_cycle() {
        // The first cell has two neighbours. The cycle, less that cell, joins them.
        let first = open.only_first();
        let mut neighbours = board.neighbours(cell_at(board, first.first()));
        let (start, end) = (neighbours.next(), neighbours.next());
        return vec![root(
            start.into_iter().collect(),
            open & !first,
            set_of(board, end),
            B::EMPTY,
        )];
    }
    if tally == Tally::Total && !problem.fixed.is_empty() {
        return vec![root(
            vec![problem.fixed[0]],
            open,
            fixed.without_first() | free[0] | free[1],
            B::EMPTY,
        )];
    }
    // A path is found only from whichever of its ends is in the earlier orbit.
    let mut allowed = open;
    let from_orbit = |orbit: Vec<Cell>| {
        let mut others = problem.free;
        others[orbit[0].colour()] -= 1;
        let ends = (0..2)
            .filter(|&colour| others[colour] > 0)
            .fold(fixed, |ends, colour| ends | free[colour]);
        let ends = ends & allowed;
        if tally == Tally::Total {
            allowed = allowed & !set_of::<B>(board, orbit.iter().copied());
        }
        root(orbit, open, ends, if tally == Tally::Total { allowed } else { B::EMPTY })
    };
    problem.end_orbits().into_iter().rev().map(from_orbit).collect()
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

/// Lengthens all prefixes by a cell at a time, at least once, until there are `wanted` of them.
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
    while level.first().is_some_and(|prefix| prefix.node.rest.has_several()) {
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
        if level.len() >= wanted {
            break;
        }
    }
    level
}
