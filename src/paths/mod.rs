//! Hamiltonian paths and cycles.

mod dfs;
mod frontier;
mod graph_problem;
mod method;
mod problem;
mod question;
mod space;
mod subset;
mod transfer;

pub use method::Method;
pub use question::{Cycles, Paths};
pub use space::Space;
