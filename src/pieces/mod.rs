//! Placements of chess pieces that do not attack each other.

mod rooks;

pub use rooks::Rooks;
