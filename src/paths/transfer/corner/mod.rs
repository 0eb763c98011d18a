//! The corner transfer matrix: the rule of the row sweep, summed in an order that needs about the
//! square root of its memory, and that falls into independent work items.
//!
//! Let x and y be the strands on the left and right parts of the *seam* between the upper and lower
//! halves of the board. The count is the signed sum of Upper(x, y) · Lower(x, y), as in the row
//! sweep, but only one x is held at a time:
//!
//! ```text
//! for each x:
//!     for each half:
//!         v = the left quarter, swept column by column with x below it
//!         Half(x, ·) = quarter(0, v)
//!     add the dot product over y
//!
//! quarter(level, v):
//!     v = column(level) · v
//!     for each strand z that the column's last cell can hold:
//!         w[z] = quarter(level + 1, v[z])
//!     return row(level) · w
//! ```
//!
//! [`half`] has a picture of the columns and rows, and docs/proof.md proves the recursion.

mod compile;
mod counters;
mod crossing;
mod forecast;
mod half;
mod items;
mod kernel;
mod memo;
mod patterns;
mod plan;
mod product;
mod seam;
mod stage;
mod symmetry;
#[cfg(test)]
pub mod tests;
mod worker;

pub use plan::{Choice, NAME, is_strip, offer};

/// What a GPU builds on.
#[cfg(feature = "gpu")]
pub mod parts {
    pub use super::compile::{Coder, Column, Compiler, Quarter};
    pub use super::crossing::{Crossing, FrameShape, Port, blocks};
    pub use super::forecast::{line_bits, state_bits};
    pub use super::half::Half;
    pub use super::items::{Division, Item, ItemList};
    pub use super::memo::Memo;
    pub use super::patterns::{Lanes, Place, count_item};
    pub use super::plan::GPU_LANES;
    pub use super::product::{joins, needs_red, sign_of, signs};
    pub use super::seam::{Seam, states};
}
