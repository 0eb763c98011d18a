//! A question with what is needed to name and draw its solutions.

use gridcount::board::{Board, Cell, Graph, Lattice};
use gridcount::draw::{Ground, Subject};
use gridcount::pieces::Piece;
use gridcount::run::{Solution, Solvable};

/// A question, and what is needed to show its solutions.
pub struct Posed {
    pub question: Box<dyn Solvable>,
    pub site: Site,
    pub kind: Kind,
}

/// What a question is about.
#[derive(Clone)]
pub enum Site {
    Board(Board),
    /// A box whose places are its cells, holes included.
    Box(Lattice),
    Graph(Graph),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Path,
    Cycle,
    Queens,
    TwoColourQueens,
    Rooks,
    /// This many of each of [`Piece::ALL`], in that order.
    Pieces([usize; 5]),
}

impl Site {
    /// What a list calls a place. It is slow for a graph, whose names are best taken all at once.
    pub fn name(&self, place: usize) -> String {
        let cell = |board: &Board| Cell::new(place / board.cols(), place % board.cols());
        match self {
            Self::Board(board) => cell(board).to_string(),
            Self::Box(lattice) => lattice.name(cell(&lattice.board)),
            Self::Graph(graph) => graph.names().swap_remove(place),
        }
    }

    pub fn ground(&self) -> Ground<'_> {
        match self {
            Self::Board(board) => Ground::Board(board),
            Self::Box(lattice) => Ground::Box(lattice),
            Self::Graph(graph) => Ground::Graph(graph),
        }
    }
}

impl Kind {
    pub fn subject(self, solution: Solution) -> Subject {
        match self {
            Self::Path => Subject::Path(solution),
            Self::Cycle => Subject::Cycle(solution),
            Self::Queens => Subject::Queens(solution),
            Self::TwoColourQueens => Subject::TwoColourQueens(solution),
            Self::Rooks => Subject::Rooks(solution),
            Self::Pieces(roster) => Subject::Pieces(in_order(roster).zip(solution).collect()),
        }
    }

    /// What goes before each place of a solution of this `length`, if its pieces differ.
    pub fn labels(self, length: usize) -> Vec<&'static str> {
        match self {
            Self::TwoColourQueens => [vec!["B"; length / 2], vec!["W"; length / 2]].concat(),
            Self::Pieces(roster) if !roster.contains(&length) => {
                in_order(roster).map(Piece::letter).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn in_order(roster: [usize; 5]) -> impl Iterator<Item = Piece> {
    Piece::ALL.into_iter().zip(roster).flat_map(|(piece, count)| std::iter::repeat_n(piece, count))
}
