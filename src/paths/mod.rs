//! Hamiltonian paths and cycles.

mod dfs;
mod method;
mod problem;
mod question;
mod subset;
mod transfer;

pub use method::Method;
pub use question::{Cycles, Paths};
