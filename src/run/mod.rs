//! Runs any count: work items on rayon, progress, cancellation, the memory budget, checkpoints
//! and shards.
//!
//! A method describes its work as a [`Plan`]; a [`Runner`] carries the plan out.

mod available;
pub(crate) mod binary;
mod checkpoint;
mod choice;
mod context;
mod device;
pub mod estimate;
mod execute;
mod instructions;
mod kept;
mod ledger;
mod memory;
mod pace;
mod plan;
mod planner;
mod question;
mod recipe;
pub(crate) mod resample;
mod runner;
pub(crate) mod sampling;
mod seal;
mod shard;
mod slurm;
mod solutions;
#[cfg(test)]
#[path = "../../tests/unit/plans.rs"]
mod tests;
mod units;

pub use available::address_limit;
pub use checkpoint::Checkpoints;
pub(crate) use choice::{Chooser, Offer};
pub(crate) use context::Context;
pub use context::Observer;
pub use device::{Device, GpuForecast};
pub use execute::{Outcome, Stats};
pub use instructions::InstructionSet;
pub(crate) use instructions::prefetch;
pub(crate) use kept::{Kept, Workspaces};
pub use plan::{Counts, Forecast, Items, Plan};
pub(crate) use planner::{Pass, Planner};
pub use question::{Question, joined};
pub use recipe::PlanId;
pub(crate) use recipe::digest;
pub use runner::{Runner, Settings};
pub use shard::{Merged, Missing, Shard, ShardResult, merge, missing};
pub(crate) use solutions::{AtMostOne, Filtered, Mapped, count_by_listing};
pub use solutions::{Search, Solution, Solvable, Step};
pub use units::{Bytes, Seconds};
