//! Boards, their symmetries, and the files that describe them.

mod grid;
mod symmetry;

pub use grid::{Board, Cell};
pub use symmetry::Symmetry;
