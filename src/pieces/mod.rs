//! Placements of chess pieces that do not attack each other.

mod rooks;
pub(crate) mod sampling;

pub use rooks::Rooks;
