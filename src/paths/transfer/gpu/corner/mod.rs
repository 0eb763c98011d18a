//! The corner transfer matrix on a GPU, exactly, with a pattern x in each of 32 lanes.
//!
//! The items, the circuits and the walk through the patterns are the processor's. [`passes`] turns
//! the circuits into sums, [`pieces`] divides those among cubes, [`schedule`] lists the launches, and
//! [`lanes`] runs them.

mod forecast;
pub mod kernels;
mod lanes;
mod passes;
mod pieces;
mod schedule;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use self::lanes::CardLanes;
pub use self::lanes::PRODUCT_CUBES;
pub use self::schedule::{Launch, Products};
use super::queue::{Memory, Release};
use super::{Planner, trial};
use crate::Result;
use crate::paths::transfer::corner::parts::{Division, GPU_LANES, ItemList, Seam};
use crate::paths::transfer::corner::{Choice, NAME};
use crate::paths::transfer::engine::Engine;
use crate::paths::transfer::half_row::Layouts;
use crate::run::{Context, Plan, Workspaces};

impl Planner<'_> {
    /// The plan of `choice`, exact or modulo a number up to 2^31.
    pub fn corner(&self, choice: Choice, modulus: Option<u64>) -> Result<Plan> {
        let memory @ Memory { card, budget } = self.memory;
        let need = forecast::Need::new(&choice, modulus.is_none(), &card.specs);
        if need.gpu.bytes > budget || need.largest_buffer > card.specs.largest_buffer {
            return Err(card.out_of_memory(NAME, need.gpu.bytes, budget));
        }
        let kept = Workspaces::default();
        let mut plan = choice.plan_by(move |list, item, context| {
            let start = || {
                try_card(modulus, memory, &context.aside())?;
                Ok((CardLanes::new(&list.seam, modulus, memory, context)?, Release(card)))
            };
            kept.with(context, start, |(lanes, _)| lanes.count(list, item, context))
        });
        (plan.forecast, plan.least_bytes) = (need.host, need.host.bytes);
        (plan.gpu, plan.most_threads) = (Some(need.gpu), 1);
        Ok(plan)
    }
}

/// Fails unless the card agrees with the processor's row sweep on a small board.
fn try_card(modulus: Option<u64>, memory: Memory, context: &Context) -> Result<()> {
    let sweep = trial(Engine::ExactSmallTiles);
    let seam = Seam::new(&sweep.orientation.down.problem, 3, true, &mut Layouts::new(1)).into();
    let list = ItemList::new(&seam, Division { lanes: GPU_LANES, prefix: 3, pinned: 0, shards: 1 });
    let mut lanes = CardLanes::new(&seam, modulus, memory, context)?;
    let count: BigInt =
        list.items.iter().map(|&item| lanes.count(&list, item, context)).sum::<Result<_>>()?;
    let expected: BigUint = sweep.run(0, context)?.swap_remove(0);
    let error = count - BigInt::from(expected);
    if !error.is_multiple_of(&modulus.unwrap_or(0).into()) {
        return Err(memory.card.failure("it miscounts a small board"));
    }
    Ok(())
}
