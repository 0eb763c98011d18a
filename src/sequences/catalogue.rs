//! The sequences, each with its entry's offset and conventions.

use super::Sequence;
use crate::Result;
use crate::board::{Board, Cell, Graph, Lattice, Moves, Wrap};
use crate::paths::{Cycles, Paths, Space};
use crate::pieces::{Army, Piece, Pieces, Rooks};
use crate::queens::Queens;

macro_rules! sequence {
    ($name:literal, $offset:literal, $title:literal, |$n:ident| $question:expr) => {
        Sequence {
            name: $name,
            title: $title,
            offset: $offset,
            question: |$n| Ok(Box::new($question)),
            published: include_str!(concat!("published/", $name, ".txt")),
        }
    };
}

/// Every sequence that gridcount computes.
pub static SEQUENCES: &[Sequence] = &[
    sequence!("A096969", 1, "Directed Hamiltonian paths on n×n", |n| Paths::new(square(n))),
    sequence!("A120443", 1, "Undirected Hamiltonian paths on n×n", |n| undirected(square(n))),
    sequence!("A003763", 1, "Hamiltonian cycles on 2n×2n", |n| Cycles::new(square(2 * n))),
    sequence!("A001184", 0, "Hamiltonian paths between opposite corners of (2n+1)×(2n+1)", |n| {
        from_corner(2 * n + 1, Some(Cell::new(2 * n, 2 * n)))
    }),
    sequence!("A000532", 1, "Hamiltonian paths between two corners on one side of n×n", |n| {
        from_corner(n, Some(Cell::new(n - 1, 0)))
    }),
    sequence!("A145157", 1, "Hamiltonian paths from a corner of n×n", |n| from_corner(n, None)),
    sequence!("A332307", 1, "Undirected Hamiltonian paths on m×n, by antidiagonals", |n| {
        let (row, place) = in_triangle(n - 1);
        undirected(Board::rectangle(place + 1, row - place + 1))
    }),
    sequence!("A321172", 2, "Hamiltonian cycles on m×n, by rows of 2 ≤ n ≤ m", |n| {
        let (row, place) = in_triangle(n - 2);
        Cycles::new(Board::rectangle(row + 2, place + 2))
    }),
    sequence!("A265914", 1, "Undirected Hamiltonian paths on n×n, up to symmetry", |n| Paths {
        unique: true,
        ..undirected(square(n))
    }),
    sequence!("A209077", 1, "Hamiltonian cycles on 2n×2n, up to symmetry", |n| Cycles {
        unique: true,
        ..Cycles::new(square(2 * n))
    }),
    sequence!("A000170", 0, "Placements of n queens", |n| Queens::new(square(n))),
    sequence!("A002562", 1, "Placements of n queens, up to symmetry", |n| Queens {
        unique: true,
        ..Queens::new(square(n))
    }),
    sequence!("A002720", 0, "Placements of any number of rooks on n×n", |n| Rooks::new(square(n))),
    sequence!("A018807", 0, "Placements of n² kings on 2n×2n", |n| {
        Pieces::new(square(2 * n), Army::of(n.saturating_mul(n), Piece::King))
    }),
    sequence!("A063443", 0, "Placements of any number of kings on (n−1)×(n−1)", |n| {
        any_number(Piece::King, n.saturating_sub(1))
    }),
    sequence!("A141243", 0, "Placements of any number of knights on n×n", |n| {
        any_number(Piece::Knight, n)
    }),
    sequence!("A201862", 0, "Placements of any number of bishops on n×n", |n| {
        any_number(Piece::Bishop, n)
    }),
    sequence!("A287227", 0, "Placements of any number of queens on n×n", |n| {
        any_number(Piece::Queen, n)
    }),
    sequence!("A348129", 0, "Placements of k queens on n×n, by rows of 0 ≤ k ≤ n", |n| {
        let (side, queens) = in_triangle(n);
        Pieces::new(square(side), Army::of(queens, Piece::Queen))
    }),
    sequence!("A165134", 1, "Directed knight's paths on n×n", |n| Paths::new(moving(
        Moves::Knight,
        n
    )?)),
    sequence!("A001230", 1, "Closed knight's tours on 2n×2n", |n| Cycles::new(moving(
        Moves::Knight,
        2 * n
    )?)),
    sequence!("A158651", 1, "Directed king's paths on n×n", |n| Paths::new(moving(
        Moves::King,
        n
    )?)),
    sequence!("A308129", 1, "Undirected king's paths on n×n", |n| undirected(moving(
        Moves::King,
        n
    )?)),
    sequence!("A140519", 1, "Closed king's tours on n×n", |n| match n {
        // The entry takes the one cell for a tour, as it is a path.
        1 => return Ok(Box::new(Paths::new(square(1)))),
        _ => Cycles::new(moving(Moves::King, n)?),
    }),
    sequence!("A222199", 3, "Hamiltonian cycles on the n×n torus", |n| Cycles::new(wrapped(
        Wrap::Torus,
        n
    )?)),
    sequence!("A268838", 1, "Undirected Hamiltonian paths on the n×n torus", |n| undirected(
        wrapped(Wrap::Torus, n)?
    )),
    sequence!("A222197", 3, "Hamiltonian cycles on the n×n cylinder", |n| Cycles::new(wrapped(
        Wrap::Cylinder,
        n
    )?)),
    sequence!("A268894", 1, "Undirected Hamiltonian paths on the n×n cylinder", |n| undirected(
        wrapped(Wrap::Cylinder, n)?
    )),
    sequence!("A193346", 1, "Directed Hamiltonian paths in the n×n×n box", |n| {
        Paths::new(Graph::of(Lattice { layers: Some(n), ..Board::rectangle(n * n, n).into() })?)
    }),
];

fn any_number(piece: Piece, side: usize) -> Pieces {
    Pieces::new(square(side), Army::Any(piece))
}

fn moving(moves: Moves, side: usize) -> Result<Graph> {
    Graph::of(Lattice { moves, ..square(side).into() })
}

fn wrapped(wrap: Wrap, side: usize) -> Result<Graph> {
    Graph::of(Lattice { wrap: Some(wrap), ..square(side).into() })
}

fn square(side: usize) -> Board {
    Board::rectangle(side, side)
}

fn undirected<S: Space>(board: S) -> Paths<S> {
    Paths { undirected: true, ..Paths::new(board) }
}

fn from_corner(side: usize, end: Option<Cell>) -> Paths {
    Paths { start: Some(Cell::new(0, 0)), end, ..Paths::new(square(side)) }
}

/// The row of a triangle that holds the entry with this index, and its place there, all from 0.
fn in_triangle(index: usize) -> (usize, usize) {
    let row = ((8 * index + 1).isqrt() - 1) / 2;
    (row, index - row * (row + 1) / 2)
}
