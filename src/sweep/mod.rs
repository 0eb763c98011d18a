//! A layer-by-layer DP over hashed states.
//!
//! A [`Problem`] names a root state and the successors of each state. With ways₀(root) = 1,
//!
//! ```text
//! waysᵢ₊₁(t) = Σ weight · waysᵢ(s)    over the moves (s → t, weight) of step i.
//! ```
//!
//! Only two layers exist at a time. Counters start at 64 bits, and a step that overflows them is
//! repeated with wider ones. Keeping the problem apart from the engine follows TdZdd (Iwashita
//! and Minato).

mod counter;
mod layer;

use std::hash::Hash;

use num_bigint::BigUint;

use crate::Result;
use crate::run::Context;
use layer::Layer;

/// Something to count as the weighted routes through layers of states.
pub trait Problem: Sync {
    /// All that later steps need to know of earlier ones.
    type State: Copy + Eq + Hash + Send + Sync;

    /// The only state before the first step.
    fn root(&self) -> Self::State;

    /// The number of steps.
    fn steps(&self) -> usize;

    /// Calls `emit` with each state that `step` leads to from `state`, and the number of ways.
    fn successors(&self, step: usize, state: Self::State, emit: impl FnMut(Self::State, u64));
}

/// The states after the last step, in no particular order, and the number of ways to each.
///
/// `on_step` hears the number of each step as it starts. A layer that would pass the memory budget
/// ends the sweep with [`Error::TooLarge`](crate::Error::TooLarge).
pub fn count<P: Problem>(
    problem: &P,
    context: &Context,
    on_step: impl Fn(usize),
) -> Result<Vec<(P::State, BigUint)>> {
    let mut narrow = Layer::<P::State, u64>::root(problem.root());
    narrow.advance_until_overflow(problem, context, &on_step)?;
    let mut wide = narrow.widen::<u128>();
    wide.advance_until_overflow(problem, context, &on_step)?;
    let mut unbounded = wide.widen::<BigUint>();
    unbounded.advance_until_overflow(problem, context, &on_step)?;
    Ok(unbounded.into_entries())
}

/// About how much memory a step takes from a layer of `before` states to one of `after`, with
/// counts of `bits` bits.
pub fn step_bytes<State>(before: f64, after: f64, bits: f64) -> f64 {
    match bits {
        ..=64.0 => Layer::<State, u64>::step_bytes(before, after),
        ..=128.0 => Layer::<State, u128>::step_bytes(before, after),
        _ => {
            Layer::<State, BigUint>::step_bytes(before, after)
                + (before + after) * counter::digit_bytes(bits)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::run::{Runner, Settings};

    /// Strings of digits, by their sum weighted with `place`. A 1 can be written in three ways.
    struct Digits {
        length: usize,
        place: fn(usize) -> u64,
    }

    impl Problem for Digits {
        type State = u64;

        fn root(&self) -> u64 {
            0
        }

        fn steps(&self) -> usize {
            self.length
        }

        fn successors(&self, step: usize, sum: u64, mut emit: impl FnMut(u64, u64)) {
            emit(sum, 1);
            emit(sum + (self.place)(step), 3);
        }
    }

    fn sorted_counts(problem: &Digits, settings: Settings) -> Result<Vec<(u64, BigUint)>> {
        let mut counts = Runner::new(settings)?.install(|context| count(problem, context, drop))?;
        counts.sort();
        Ok(counts)
    }

    #[test]
    fn agrees_with_an_array_at_every_counter_width() {
        for (length, threads) in [(0, 1), (20, 2), (50, 1), (50, 3), (150, 1), (150, 3)] {
            let problem = Digits { length, place: |step| step as u64 + 1 };
            let mut expected = vec![BigUint::from(1u8)];
            for place in 1..=length {
                expected.resize(expected.len() + place, BigUint::ZERO);
                for sum in (place..expected.len()).rev() {
                    expected[sum] = &expected[sum] + &expected[sum - place] * 3u8;
                }
            }
            let settings = Settings { threads: Some(threads), ..Settings::default() };
            assert_eq!(sorted_counts(&problem, settings), Ok((0..).zip(expected).collect()));
        }
    }

    #[test]
    fn stops_at_the_memory_budget() {
        let problem = Digits { length: 60, place: |step| 1 << step };
        let settings = Settings { memory: Some(5_000_000), ..Settings::default() };
        assert!(matches!(sorted_counts(&problem, settings), Err(Error::TooLarge(_))));
    }
}
