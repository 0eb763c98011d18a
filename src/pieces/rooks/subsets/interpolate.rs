//! A polynomial's coefficients from its values at 1, 2, 3, ..., by Newton's forward differences:
//!
//! ```text
//! f(y) = Σⱼ Δʲf(1) / j! · (y − 1)(y − 2)···(y − j)
//! ```

use fearless_simd::Simd;

use super::lanes::{LANES, Lanes, Ring};
use crate::Result;
use crate::run::Context;

/// The coefficients of f, lowest first, from the `values` of f(y) · y^`shift` modulo primes.
#[inline(always)]
pub fn coefficients<S: Simd>(
    simd: S,
    primes: Lanes,
    mut values: Vec<Lanes>,
    shift: usize,
    context: &Context,
) -> Result<Vec<Lanes>> {
    let count = values.len();
    let inverses = inverses(primes, count);
    for (value, &inverse) in values.iter_mut().zip(&inverses[1..]) {
        *value = times_power(primes, *value, inverse, shift);
    }
    let ring = Ring::new(simd, primes, Lanes::default());
    let mut over_factorial = Lanes([1; LANES]);
    for j in 1..count {
        context.check_cancelled()?;
        for i in (j..count).rev() {
            values[i] = ring.subtract(values[i], values[i - 1]);
        }
    }
    for (value, &inverse) in values.iter_mut().zip(&inverses).skip(1) {
        over_factorial = multiply(primes, over_factorial, inverse);
        *value = multiply(primes, *value, over_factorial);
    }
    // Horner's rule, from the innermost bracket out.
    for j in (1..count).rev() {
        context.check_cancelled()?;
        let ring = Ring::new(simd, primes, Lanes([j as u32; LANES]));
        for i in j..count {
            values[i - 1] = ring.subtract(values[i - 1], ring.times_point(values[i]));
        }
    }
    Ok(values)
}

/// 1/n for n from 1 to `most`, at index n, from 1/n = −⌊p/n⌋ / (p mod n).
fn inverses(primes: Lanes, most: usize) -> Vec<Lanes> {
    let mut inverses = vec![Lanes([1; LANES]); 2];
    for n in 2..=most as u32 {
        let of_remainder = Lanes::from_fn(|lane| inverses[(primes.0[lane] % n) as usize].0[lane]);
        inverses.push(multiply(primes, Lanes(primes.0.map(|p| p - p / n)), of_remainder));
    }
    inverses
}

fn times_power(primes: Lanes, mut value: Lanes, mut base: Lanes, mut exponent: usize) -> Lanes {
    while exponent > 0 {
        if exponent % 2 == 1 {
            value = multiply(primes, value, base);
        }
        base = multiply(primes, base, base);
        exponent /= 2;
    }
    value
}

fn multiply(primes: Lanes, a: Lanes, b: Lanes) -> Lanes {
    Lanes::from_fn(|i| (u64::from(a.0[i]) * u64::from(b.0[i]) % u64::from(primes.0[i])) as u32)
}
