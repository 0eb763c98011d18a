//! What the samplers of queens and rooks share.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::run::{Forecast, Runner, Seconds, random_ranks};
use crate::{Error, Result};

/// Sampling saves no work, so it is refused sooner than counting is.
const MOST_CORE_SECONDS: f64 = 86_400.0;
/// A sample's rank and bookkeeping, and each of its pieces with a working copy.
const SAMPLE_BYTES: f64 = 160.0;
const PIECE_BYTES: f64 = 32.0;

/// A seed for each `round` of one sampling, unrelated to those of other rounds and seeds.
pub fn round_seed(seed: u64, round: usize) -> u64 {
    xxh3_64_with_seed(&(round as u64).to_le_bytes(), seed)
}

/// `count` independent uniform numbers below `end`.
pub fn random_indices(end: usize, count: usize, seed: u64) -> Vec<usize> {
    let ranks = random_ranks(&BigUint::from(end), count, seed);
    ranks.iter().map(|rank| rank.to_usize().expect("it is below a usize")).collect()
}

/// The memory that `count` samples of this many `pieces` take.
pub fn sample_bytes(count: usize, pieces: usize) -> f64 {
    count as f64 * (SAMPLE_BYTES + PIECE_BYTES * pieces as f64)
}

/// Refuses a sampling that would take too much time or memory.
pub fn afford(cost: Forecast, runner: &Runner) -> Result<()> {
    if cost.core_seconds > MOST_CORE_SECONDS {
        return Err(Error::TooLarge(format!(
            "this sample needs about {} of processor time, and the limit is {}; \
             try a smaller board, or --list with --limit",
            Seconds(cost.core_seconds),
            Seconds(MOST_CORE_SECONDS)
        )));
    }
    runner.require_memory("this sample", cost.bytes)
}
