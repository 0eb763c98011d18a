//! The results of finished work items, and the counts that they add up to.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Counts;
use super::recipe::Recipe;
use crate::number::Residues;
use crate::{Error, Result};

/// A number that is stored as a string, as JSON readers round large numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Decimal<N>(pub N);

impl<N: Display> Serialize for Decimal<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, N: FromStr<Err: Display>> Deserialize<'de> for Decimal<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// The merged results of some items.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// The total of the items that add up. It may be negative until all are in.
    sum: Vec<Decimal<BigInt>>,
    /// The counts under each modulus.
    residues: BTreeMap<u64, Vec<Decimal<BigUint>>>,
}

impl Ledger {
    /// Enters an item's results: residues if they have a `modulus`, and otherwise part of the sum.
    pub fn enter(&mut self, modulus: Option<u64>, results: Vec<BigInt>) {
        if let Some(modulus) = modulus {
            let residue = |result: &BigInt| Decimal(reduced(result, &modulus.into()));
            self.residues.insert(modulus, results.iter().map(residue).collect());
        } else {
            let known = self.sum.len();
            let mut results = results.into_iter();
            for (total, result) in self.sum.iter_mut().zip(results.by_ref().take(known)) {
                total.0 += result;
            }
            self.sum.extend(results.map(Decimal));
        }
    }

    /// Enters all of `other`.
    pub fn absorb(&mut self, other: &Self) {
        self.enter(None, numbers(&other.sum));
        self.residues.extend(other.residues.clone());
    }

    pub fn has_residues(&self, modulus: u64) -> bool {
        self.residues.contains_key(&modulus)
    }

    /// The counts that the residues settle, if they do.
    pub fn rebuilt(&self, recipe: &Recipe) -> Option<Counts> {
        let mut residues = Residues::default();
        for (&modulus, counts) in &self.residues {
            // A modulus that shares a factor with another adds nothing that is needed.
            let _ = modulus > 1 && residues.include(modulus, &numbers(counts));
        }
        // A count that is yet to be divided is needed in full.
        let wanted = recipe.modulus.as_ref().filter(|_| recipe.divisor == 1);
        let wanted = wanted.map(|modulus| &modulus.0);
        let counts = match recipe.bound_bits {
            Some(bits) => residues.proved(wanted, bits),
            None => residues.settled(wanted),
        };
        counts.map(<[_]>::to_vec)
    }

    /// The answer, once every item is entered.
    pub fn answer(&self, recipe: &Recipe) -> Result<Counts> {
        let totals = match recipe.plan.items {
            Some(0) => vec![BigInt::ZERO],
            Some(_) => numbers(&self.sum),
            None => {
                let unconfirmed = Error::Failed("the moduli do not confirm the count".into());
                self.rebuilt(recipe).ok_or(unconfirmed)?.into_iter().map(BigInt::from).collect()
            }
        };
        totals.into_iter().map(|total| finished(total, recipe)).collect()
    }
}

/// `total` × factor ÷ divisor, modulo the modulus.
fn finished(total: BigInt, recipe: &Recipe) -> Result<BigUint> {
    let failed = |reason: &str| Error::Failed(reason.into());
    let (total, divisor) = (total * recipe.factor, BigUint::from(recipe.divisor));
    let modulus = recipe.modulus.as_ref().map(|modulus| &modulus.0);
    if let Some(modulus) = modulus.filter(|_| recipe.modular) {
        let inverse = divisor.modinv(modulus);
        let inverse =
            inverse.ok_or_else(|| failed("the modulus and the divisor share a factor"))?;
        return Ok(reduced(&total, modulus) * inverse % modulus);
    }
    let total = BigUint::try_from(total).map_err(|_| failed("the items add up to less than 0"))?;
    let (count, remainder) = total.div_rem(&divisor);
    if remainder != BigUint::ZERO {
        return Err(failed("the symmetry classes do not add up"));
    }
    Ok(modulus.into_iter().fold(count, |count, modulus| count % modulus))
}

fn reduced(number: &BigInt, modulus: &BigUint) -> BigUint {
    number.mod_floor(&modulus.clone().into()).into_parts().1
}

fn numbers<N: Clone>(decimals: &[Decimal<N>]) -> Vec<N> {
    decimals.iter().map(|decimal| decimal.0.clone()).collect()
}

/// A set of item numbers, as ranges from a first number to one past the last.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ranges(BTreeMap<usize, usize>);

impl Ranges {
    /// Adds a number that is not in the set.
    pub fn insert(&mut self, number: usize) {
        let end = self.0.remove(&(number + 1)).unwrap_or(number + 1);
        match self.0.range_mut(..number).next_back() {
            Some((_, earlier_end)) if *earlier_end == number => *earlier_end = end,
            _ => drop(self.0.insert(number, end)),
        }
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.range(..=number).next_back().is_some_and(|(_, &end)| number < end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_join_up() {
        let mut ranges = Ranges::default();
        [5, 0, 3, 4, 1].into_iter().for_each(|number| ranges.insert(number));
        assert_eq!(ranges.0, BTreeMap::from([(0, 2), (3, 6)]));
        assert!((0..8).filter(|&number| ranges.contains(number)).eq([0, 1, 3, 4, 5]));
    }
}
