//! Parallel exact counting on grids.

pub mod board;
mod error;
pub mod number;
pub mod pieces;
pub mod run;
pub mod sweep;

pub use error::{Error, Result};
pub use num_bigint::BigUint;
