//! Finds the linear recurrence of a sequence of integers, and follows it far ahead.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{Residues, primes_below};

/// a(n) = c₁ · a(n − 1) + … + c_d · a(n − d) for all n ≥ d, with the coefficients in that order.
#[derive(Debug)]
pub struct Recurrence(Vec<BigInt>);

impl Recurrence {
    /// The shortest recurrence of a sequence that is known to have one, with integer coefficients,
    /// of at most `most_order`. If `terms` are too few to prove it, the number that are needed.
    ///
    /// What a recurrence leaves over obeys the known one too, so it is always zero if it is zero
    /// `most_order` times in a row.
    pub fn of(terms: &[BigInt], most_order: usize) -> Result<Self, usize> {
        let (mut order, mut coefficients) = (0, Residues::default());
        for prime in primes_below(1 << 31).map(u64::from) {
            let residue =
                |term: &BigInt| (term % prime + prime).to_u64().expect("it is positive") % prime;
            let found = berlekamp_massey(&terms.iter().map(residue).collect::<Vec<_>>(), prime);
            if terms.len() <= found.len() + most_order {
                return Err(found.len() + most_order + 1);
            }
            if found.len() > order {
                (order, coefficients) = (found.len(), Residues::default());
            }
            // Modulo a few primes the recurrence is shorter, and says nothing.
            let found: Vec<_> = found.into_iter().map(BigUint::from).collect();
            if found.len() == order && coefficients.include(prime, &found) {
                let candidate = Self(coefficients.nearest_zero());
                if terms.windows(order + 1).rev().all(|window| candidate.holds(window)) {
                    return Ok(candidate);
                }
            }
        }
        unreachable!("the primes outgrow any coefficient")
    }

    fn holds(&self, window: &[BigInt]) -> bool {
        let (last, earlier) = window.split_last().expect("a window has the term to check");
        dot(self.0.iter().rev(), earlier) == *last
    }

    /// Term `n`, from the `terms` that it was found from. `go_on` may stop it with an error.
    ///
    /// This is Fiduccia's method: xⁿ modulo the characteristic polynomial gives term n as a sum of
    /// the first ones. The last squaring is folded into that sum, which spares most of the work.
    pub fn term<E: Send>(
        &self,
        terms: &[BigInt],
        n: usize,
        go_on: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<BigInt, E> {
        let (half, mut power) = (n / 2, self.reduced(vec![1.into()]));
        for bit in (0..usize::BITS - half.leading_zeros()).rev() {
            let coefficients = (0..2 * power.len()).into_par_iter();
            let square = coefficients.map(|degree| go_on().map(|()| squared(&power, degree)));
            power = square.collect::<Result<_, E>>()?;
            power.splice(..0, (half >> bit & 1 == 1).then_some(BigInt::ZERO));
            power = self.reduced(power);
        }
        let part = |(i, weight): (usize, &BigInt)| {
            go_on().map(|()| weight * dot(&power, &terms[i + n % 2..]))
        };
        power.par_iter().enumerate().map(part).sum()
    }

    /// `polynomial`, lowest degree first, modulo the characteristic one.
    fn reduced(&self, mut polynomial: Vec<BigInt>) -> Vec<BigInt> {
        while polynomial.len() > self.0.len() {
            let top = polynomial.pop().expect("it is longer");
            polynomial.iter_mut().rev().zip(&self.0).for_each(|(lower, c)| *lower += c * &top);
        }
        polynomial
    }
}

fn dot<'a>(weights: impl IntoIterator<Item = &'a BigInt>, terms: &[BigInt]) -> BigInt {
    weights.into_iter().zip(terms).map(|(weight, term)| weight * term).sum()
}

/// One coefficient of the square of `polynomial`.
fn squared(polynomial: &[BigInt], degree: usize) -> BigInt {
    let lower = (degree + 1).saturating_sub(polynomial.len())..=degree / 2;
    lower.map(|i| (&polynomial[i] * &polynomial[degree - i]) << u8::from(2 * i < degree)).sum()
}

/// The coefficients of the shortest recurrence of `terms` modulo `prime`.
fn berlekamp_massey(terms: &[u64], prime: u64) -> Vec<u64> {
    let inverse = |value: u64| {
        BigUint::from(value).modinv(&prime.into()).and_then(|inverse| inverse.to_u64())
    };
    // Both polynomials start with 1. The earlier one missed by 1 / `scale`, `age` terms ago.
    let (mut current, mut earlier, mut scale, mut age) = (vec![1], vec![1], 1, 0);
    for n in 0..terms.len() {
        age += 1;
        let miss = current
            .iter()
            .zip(terms[..=n].iter().rev())
            .fold(0, |sum, (c, term)| (sum + c * term) % prime);
        let Some(miss_inverse) = inverse(miss) else { continue };
        let (before, factor) = (current.clone(), prime - miss * scale % prime);
        current.resize(current.len().max(earlier.len() + age), 0);
        current[age..].iter_mut().zip(&earlier).for_each(|(c, e)| *c = (*c + factor * e) % prime);
        if current.len() > before.len() {
            (earlier, scale, age) = (before, miss_inverse, 0);
        }
    }
    current[1..].iter().map(|c| (prime - c) % prime).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The first prime is among the numbers, so that it is sometimes unlucky.
        #[test]
        fn far_terms_are_those_of_stepping_there(
            pairs in prop::collection::vec([prop_oneof![Just(0), Just(2_147_483_647), -3..4i64, any::<i64>()].boxed(), prop_oneof![Just(0), Just(2_147_483_647), -9..9i64].boxed()], 0..7),
            n in 0..90usize,
        ) {
            let [coefficients, mut terms] = [0, 1].map(|i| pairs.iter().map(|pair| BigInt::from(pair[i])).collect::<Vec<_>>());
            while terms.len() < 90 {
                terms.push(dot(&coefficients, &terms[terms.len() - pairs.len()..]));
            }
            let mut known = 0;
            let recurrence = loop {
                match Recurrence::of(&terms[..known], pairs.len()) {
                    Ok(recurrence) => break recurrence,
                    Err(needed) => known = needed,
                }
            };
            prop_assert_eq!(recurrence.term(&terms[..known], n, || Ok::<(), ()>(())), Ok(terms[n].clone()));
        }
    }
}
