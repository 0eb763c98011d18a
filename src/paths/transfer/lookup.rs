//! Signed sums of single states' counts.

use num_bigint::BigInt;

use super::counter::Lane;
use super::layer::Layer;
use super::rule::{BLUE, NONE, PAIR, Sector, Strand};
use super::side::{Pattern, blue_count};

/// A sum of counts, kept limb by limb.
#[derive(Default)]
pub struct StateSum(Vec<i128>);

impl StateSum {
    /// Adds or subtracts the count of a state of `layer`. `strands` has one for each column, and
    /// `sideways` is the strand that leaves the middle cell to the right, half way along a row.
    pub fn add<L: Lane, const N: usize>(
        &mut self,
        layer: &Layer<L, N>,
        sector: Sector,
        (strands, middle): (&[Strand], usize),
        sideways: Strand,
        mut negative: bool,
    ) {
        let pattern = |strands: &[Strand]| {
            strands
                .iter()
                .rev()
                .fold(0, |pattern: Pattern, &strand| pattern << 2 | Pattern::from(strand))
        };
        let patterns = [pattern(&strands[..middle]), pattern(&strands[middle + 1..])];
        let held = match (strands[middle], sideways) {
            (NONE, one) | (one, NONE) => one,
            (down, right) if down == right => {
                negative ^= down == BLUE && blue_count(patterns[0]) % 2 == 1;
                PAIR
            }
            _ => return,
        };
        for (limb, value) in layer.count(sector, held, patterns).into_iter().flatten().enumerate() {
            self.0.resize(self.0.len().max(limb + 1), 0);
            self.0[limb] += if negative { -i128::from(value) } else { value.into() };
        }
    }

    pub fn value(&self, limb_bits: u32) -> BigInt {
        self.0.iter().rev().fold(BigInt::ZERO, |total, &limb| (total << limb_bits) + limb)
    }
}
