//! Runs any count: work items on rayon, progress, cancellation and the memory budget.
//!
//! A method describes its work as a [`Plan`]; a [`Runner`] carries the plan out.

mod context;
mod execute;
mod instructions;
mod memory;
mod plan;
mod runner;
mod units;

pub use context::{Context, Observer};
pub use execute::{Outcome, Stats};
pub use instructions::InstructionSet;
pub use plan::{Counts, Forecast, Items, Plan};
pub use runner::{Runner, Settings};
pub use units::{Bytes, Seconds};
