//! Boards, their symmetries, and the files that describe them.

mod description;
mod grid;
mod read;
mod symmetry;

pub use grid::{Board, Cell};
pub use read::{Drawing, Format, MAX_FILE_BYTES, Source, Weights};
pub use symmetry::Symmetry;
