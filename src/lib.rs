//! Parallel exact counting on grids: Hamiltonian paths and cycles, and non-attacking chess pieces.
//!
//! Describe a [`Board`](board::Board), put a [`Question`](run::Question) about it, and answer that
//! with a [`Runner`](run::Runner), which holds the threads and the memory budget.
//!
//! ```
//! use gridcount::board::{Board, Cell};
//! use gridcount::paths::Paths;
//! use gridcount::run::{Question, Runner, Settings};
//!
//! let runner = Runner::new(Settings::default())?;
//! let snakes = Paths::new(Board::rectangle(4, 4));
//! assert_eq!(snakes.count(&runner)?, 552u32.into());
//!
//! let from_corner = Paths { start: Some(Cell::new(0, 0)), ..snakes };
//! assert_eq!(from_corner.count(&runner)?, 52u32.into());
//! # Ok::<(), gridcount::Error>(())
//! ```

pub mod board;
pub mod draw;
mod error;
pub mod moves;
mod number;
pub mod paths;
pub mod pieces;
pub mod queens;
pub mod run;
pub mod sequences;
mod sweep;

pub use error::{Error, Result};
pub use num_bigint::BigUint;

#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct ArchitectureExample;
