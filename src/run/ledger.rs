//! The results of finished work items, and the counts that they add up to.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Counts;
use crate::number::Residues;
use crate::{Error, Result};

/// A number that is stored as a string, as JSON readers round large numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Decimal(pub BigUint);

impl TryFrom<String> for Decimal {
    type Error = num_bigint::ParseBigIntError;

    fn try_from(digits: String) -> std::result::Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.0.to_string()
    }
}

/// What was counted and how its items merge. Work with equal recipes belongs together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub problem: Value,
    pub method: String,
    pub split: u32,
    /// The number of items to add up, or none if the items are residues.
    pub items: Option<usize>,
    pub factor: u32,
    pub divisor: u32,
    pub modulus: Option<Decimal>,
}

/// The merged results of some items.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// The total of the items that add up.
    sum: Vec<Decimal>,
    /// The counts under each modulus.
    residues: BTreeMap<u64, Vec<Decimal>>,
}

impl Ledger {
    /// Enters an item's counts: residues if they have a `modulus`, and otherwise part of the sum.
    pub fn enter(&mut self, modulus: Option<u64>, counts: Counts) {
        if let Some(modulus) = modulus {
            self.residues.insert(modulus, counts.into_iter().map(Decimal).collect());
        } else {
            self.sum.resize(self.sum.len().max(counts.len()), Decimal::default());
            self.sum.iter_mut().zip(counts).for_each(|(total, count)| total.0 += count);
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
        residues.settled(wanted.map(|modulus| &modulus.0)).map(<[_]>::to_vec)
    }

    /// The answer, once every item is entered.
    pub fn answer(&self, recipe: &Recipe) -> Result<Counts> {
        let counts = match recipe.items {
            Some(0) => vec![BigUint::ZERO],
            Some(_) => numbers(&self.sum),
            None => (self.rebuilt(recipe))
                .ok_or(Error::Failed("the moduli do not confirm the count".into()))?,
        };
        let finish = |count: BigUint| {
            let (count, remainder) = (count * recipe.factor).div_rem(&recipe.divisor.into());
            if remainder != BigUint::ZERO {
                return Err(Error::Failed("the symmetry classes do not add up".into()));
            }
            Ok(recipe.modulus.iter().fold(count, |count, modulus| count % &modulus.0))
        };
        counts.into_iter().map(finish).collect()
    }
}

fn numbers(decimals: &[Decimal]) -> Counts {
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
