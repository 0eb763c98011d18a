//! Parallel exact counting on grids.

pub mod board;
mod error;
pub mod number;
pub mod queens;
pub mod run;

pub use error::{Error, Result};
pub use num_bigint::BigUint;
