//! Joins a sweep from the top with a sweep from the bottom.
//!
//! Strands need only agree in colour across the cut, so the count is a dot product. The lower half
//! was swept upside down, which swaps its partings and joinings and so negates each blue arc.

use num_bigint::BigInt;
use rayon::prelude::*;

use super::counter::Lane;
use super::course::{LEFT, RIGHT};
use super::kernel::Tile;
use super::layer::Layer;
use super::layout::Block;
use super::rule::{BLUE, NONE, RED};
use super::side::{Pattern, blue_count, first_strand};
use crate::Result;
use crate::paths::problem::Problem;
use crate::run::Context;

/// The signed sum over all states of `upper`'s count times `lower`'s.
pub fn meet<L: Lane, const N: usize>(
    problem: &Problem,
    [upper, lower]: [&Layer<L, N>; 2],
    limb_bits: u32,
    context: &Context,
) -> Result<BigInt> {
    let partner = |block: &Block| {
        let mut sector = [0, 1].map(|colour| problem.free[colour] - block.sector[colour]);
        // Turning an even number of rows upside down swaps the colours.
        sector.rotate_left(1 - problem.board.rows() % 2);
        lower.layout.find(sector, block.middle, block.class)
    };
    let block_total = |blocks: [&Block; 2]| {
        let patterns =
            [LEFT, RIGHT].map(|side| upper.layout.sides[side].patterns(blocks[0].class[side]));
        let mut sums = Vec::<WideSum>::new();
        for (row, lefts) in patterns[LEFT].chunks(N).enumerate() {
            context.check_cancelled()?;
            for (column, rights) in patterns[RIGHT].chunks(N).enumerate() {
                let weights = weights::<N>(lefts, blocks[0].middle, rights, problem.is_cycle());
                for (i, above) in upper.limbs(blocks[0], [row, column]).enumerate() {
                    let Some(above) = above else { continue };
                    for (j, below) in lower.limbs(blocks[1], [row, column]).enumerate() {
                        let Some(below) = below else { continue };
                        sums.resize(sums.len().max(i + j + 1), WideSum::default());
                        sums[i + j] = sums[i + j].plus_products(
                            [above, below],
                            &weights[..lefts.len()],
                            rights.len(),
                        );
                    }
                }
            }
        }
        Ok(sums.iter().rev().fold(BigInt::ZERO, |total, sum| (total << limb_bits) + sum.value()))
    };
    let blocks = upper.layout.blocks.par_iter().with_min_len(upper.layout.min_parallel_len());
    blocks.filter_map(|block| Some(block_total([block, partner(block)?]))).sum()
}

/// The weight, −1, 0 or 1, of each state in a tile.
///
/// A cycle is a closed loop and would cancel, so the loop through the cut's first strand must be red.
fn weights<const N: usize>(
    lefts: &[Pattern],
    middle: u8,
    rights: &[Pattern],
    is_cycle: bool,
) -> [[i8; N]; N] {
    let mut right_blues = [0; N];
    rights
        .iter()
        .zip(&mut right_blues)
        .for_each(|(&right, blues)| *blues = blue_count(right) as i8);
    let mut weights = [[0; N]; N];
    for (row, &left) in weights.iter_mut().zip(lefts) {
        let blues = blue_count(left) as i8 + i8::from(middle == BLUE);
        *row = right_blues.map(|right_blues| 1 - ((blues + right_blues) & 2));
        if is_cycle {
            match if left == 0 { middle } else { first_strand(left) } {
                RED => {}
                NONE => row
                    .iter_mut()
                    .zip(rights)
                    .for_each(|(weight, &right)| *weight *= i8::from(first_strand(right) == RED)),
                _ => row.fill(0),
            }
        }
    }
    weights
}

/// A sum of 128-bit products that counts its own overflows.
#[derive(Debug, Clone, Copy, Default)]
struct WideSum {
    low: i128,
    wraps: i64,
}

impl WideSum {
    /// Adds the weighted products of two tiles' first `cols` columns.
    fn plus_products<L: Lane, const N: usize>(
        mut self,
        [above, below]: [&Tile<L, N>; 2],
        weights: &[[i8; N]],
        cols: usize,
    ) -> Self {
        for ((above, below), weights) in above.iter().zip(below).zip(weights) {
            for ((a, b), &weight) in above.0.iter().zip(&below.0).zip(&weights[..cols]) {
                let product = i128::from(a.to_i64() * i64::from(weight)) * i128::from(b.to_i64());
                let wrapped;
                (self.low, wrapped) = self.low.overflowing_add(product);
                if wrapped {
                    std::hint::cold_path();
                    self.wraps += product.signum() as i64;
                }
            }
        }
        self
    }

    fn value(self) -> BigInt {
        (BigInt::from(self.wraps) << 128) + self.low
    }
}
