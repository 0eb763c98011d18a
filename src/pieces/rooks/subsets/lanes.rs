//! Arithmetic on 16 residues at once, each with its own modulus below 2³¹.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

pub const LANES: usize = 16;
/// The largest number that residues can be multiplied by.
pub const MOST_POINT: usize = 1 << 19;

/// One number for each lane, filling a cache line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [u32; LANES]);

impl Lanes {
    pub fn from_fn(of_lane: impl FnMut(usize) -> u32) -> Self {
        Self(std::array::from_fn(of_lane))
    }
}

/// The lanes' moduli, and a small multiplier for each: its point.
#[derive(Clone, Copy)]
pub struct Ring<S: Simd> {
    pub simd: S,
    moduli: u32x16<S>,
    points: u32x16<S>,
    /// A little under point / modulus.
    ratios: f32x16<S>,
}

impl<S: Simd> Ring<S> {
    #[inline(always)]
    pub fn new(simd: S, moduli: Lanes, points: Lanes) -> Self {
        // The three roundings in a quotient's estimate add under 2⁻²² of it, so it is never high.
        let shrink = 1.0 - 0.5f64.powi(21);
        let ratio = |i: usize| (f64::from(points.0[i]) / f64::from(moduli.0[i]) * shrink) as f32;
        let [moduli, points] = [moduli, points].map(|lanes| u32x16::load_array(simd, lanes.0));
        Self { simd, moduli, points, ratios: f32x16::from_fn(simd, ratio) }
    }

    #[inline(always)]
    pub fn add(self, a: Lanes, b: Lanes) -> Lanes {
        self.reduce(self.load(a) + self.load(b))
    }

    #[inline(always)]
    pub fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        self.reduce(self.load(a) + self.moduli - self.load(b))
    }

    /// `a` times the lane's point. The quotient is below 2¹⁹ and its estimate is low by under
    /// 2⁻²⁰ of that, so the remainder is below twice the modulus and 32 bits of it are enough.
    #[inline(always)]
    pub fn times_point(self, a: Lanes) -> Lanes {
        let a = self.load(a);
        let estimate = a.bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * self.ratios;
        let quotient: u32x16<S> = estimate.to_int::<i32x16<S>>().bitcast();
        self.reduce(a * self.points - quotient * self.moduli)
    }

    #[inline(always)]
    fn load(self, lanes: Lanes) -> u32x16<S> {
        u32x16::load_array(self.simd, lanes.0)
    }

    /// The residue of a number below twice the modulus.
    #[inline(always)]
    fn reduce(self, value: u32x16<S>) -> Lanes {
        Lanes(value.min(value - self.moduli).to_array())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::run::InstructionSet;

    #[test]
    fn products_are_exact_next_to_multiples_of_the_modulus() {
        let modulus = (1u64 << 31) - 1;
        for set in InstructionSet::available() {
            for point in [1, 2, 3, 1000, MOST_POINT as u64 - 1, MOST_POINT as u64] {
                for quotient in (1..=point).rev().step_by(997) {
                    let near = |lane: usize| quotient * modulus / point + lane as u64 - 8;
                    let a = Lanes::from_fn(|lane| (near(lane) % modulus) as u32);
                    let [moduli, points] = [modulus, point].map(|n| Lanes([n as u32; LANES]));
                    let product = dispatch!(set.level(), simd => Ring::new(simd, moduli, points).times_point(a));
                    assert_eq!(product, Lanes::from_fn(|i| (near(i) * point % modulus) as u32));
                }
            }
        }
    }
}
