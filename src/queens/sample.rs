//! Repeatable random choices, for estimates that decide how work is divided.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::position::bits;

/// The same choices on every machine and in every run, as shards and checkpoints need.
pub struct Sampler(Xoshiro256PlusPlus);

impl Sampler {
    pub fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(0))
    }

    /// A number in `0..end`.
    pub fn below(&mut self, end: u32) -> usize {
        ((u64::from(self.0.next_u32()) * u64::from(end)) >> 32) as usize
    }

    /// One of the set bits, if there is any.
    pub fn bit(&mut self, mask: u32) -> Option<usize> {
        bits(mask).nth(self.below(mask.count_ones()))
    }
}
