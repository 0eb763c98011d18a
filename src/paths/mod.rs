//! Hamiltonian paths and cycles.

mod dfs;
mod frontier;
mod graph_problem;
mod method;
mod problem;
mod question;
mod subset;
mod transfer;

pub use method::Method;
pub use question::{Cycles, Paths};
