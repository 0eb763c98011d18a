//! Adds up the split's terms for some sets of each of the four families.

use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::Split;
use super::lines::{LineSet, Part, SHARES, up_to};
use super::workspace::{Lists, Scratch, Workspace};
use crate::Result;
use crate::queens::sieve::Sieve;
use crate::run::Context;

/// Some sets of each family, in order of rank.
pub struct Tile<'a> {
    pub split: &'a Split,
    pub rows: [&'a [LineSet]; 2],
    pub cols: [Part<'a>; 2],
    pub context: &'a Context<'a>,
}

impl Tile<'_> {
    /// The sum of the terms, in shares.
    pub fn count(&self, workspace: &mut Workspace) -> Result<BigUint> {
        let Workspace { first, second, scratch } = workspace;
        second.iter_mut().for_each(|lists| lists.members = Sieve::default());
        let [first_rows, second_rows] = self.rows;
        let held = &mut second[..second_rows.len()];
        for (set, lists) in second_rows.iter().zip(&mut *held) {
            self.fill(1, set, lists, scratch)?;
        }
        let mut total = BigUint::ZERO;
        for set in first_rows.iter().filter(|set| second_rows[0].rank <= set.rank) {
            first.members = Sieve::default();
            self.fill(0, set, first, scratch)?;
            let seconds = up_to(second_rows, set.rank).par_iter().zip(&*held);
            let terms =
                self.context.share(seconds, |second| self.count_rows([(set, first), second]))?;
            total += terms.into_iter().sum::<BigUint>();
        }
        Ok(total)
    }

    /// Fills `lists` for a `set` of the first (0) or second (1) `family` of rows. Callers drop the
    /// old sieves first, so that the new ones can have their memory.
    fn fill(
        &self,
        family: usize,
        set: &LineSet,
        lists: &mut Lists,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Split { rows, quarters, .. } = self.split;
        for (cols, list) in [&mut lists.probes, &mut scratch.members].into_iter().enumerate() {
            let quarter = &quarters[family][cols];
            let rows = quarter.lines(&rows[family], set.lines);
            quarter.list(rows, &self.cols[cols], list, &mut scratch.found, self.context)?;
        }
        let probes = &quarters[1 - family][0];
        lists.members = quarters[family][1].sieve(&scratch.members, probes, self.context)?;
        Ok(())
    }

    /// How many sets of first columns `set` stands for.
    fn mirror_weight(&self, set: &LineSet) -> u64 {
        if !self.split.mirrors_cols {
            return 1;
        }
        let image = self.split.position.flipped(set.lines, true);
        u64::from(image <= set.lines) + u64::from(image < set.lines)
    }

    /// The sum over the column sets for one set of first rows and one of second rows.
    fn count_rows(
        &self,
        [(first_set, first), (second_set, second)]: [(&LineSet, &Lists); 2],
    ) -> Result<BigUint> {
        let key = first_set.rank;
        let [first_cols, second_cols] = self.cols.each_ref().map(|part| &part.sets[..]);
        let (mut black, mut white) = (vec![0; second_cols.len()], vec![0; second_cols.len()]);
        let second_cols = up_to(second_cols, key);
        let untied = second_cols.partition_point(|set| set.rank < key);
        let (mut total, mut visited) = (Total::default(), 0);
        for (group, cols) in up_to(first_cols, key).iter().enumerate() {
            let weight = self.mirror_weight(cols) * self.split.symmetries as u64;
            let probes = [first.probes.group(group), second.probes.group(group)];
            if weight == 0 || probes.iter().any(|probes| probes.len() == 0) {
                continue;
            }
            black.fill(0);
            white.fill(0);
            visited += second.members.count(probes[0], &mut black, self.context)?;
            visited += first.members.count(probes[1], &mut white, self.context)?;

            let ties = first_set.ties(key) + second_set.ties(key) + cols.ties(key);
            let mut add = |sets: Range<usize>, ties: usize| {
                let products = black[sets.clone()].iter().zip(&white[sets]);
                // Each factor is below 2^54 and there are under 2^14 products.
                let sum = products.map(|(&b, &w)| u128::from(b) * u128::from(w)).sum();
                total.add(sum, weight * u64::from(SHARES / ties as u32));
            };
            add(0..untied, ties);
            for (place, set) in second_cols.iter().enumerate().skip(untied) {
                add(place..place + 1, ties + set.ties(key));
            }
        }
        self.context.visited(visited);
        Ok(total.value())
    }
}

/// A sum of under 2^32 products of a `u128` and a weight below 2^32, which cannot overflow.
#[derive(Default)]
struct Total {
    low: u128,
    high: u128,
}

impl Total {
    fn add(&mut self, count: u128, weight: u64) {
        self.low += u128::from(count as u64) * u128::from(weight);
        self.high += (count >> 64) * u128::from(weight);
    }

    fn value(&self) -> BigUint {
        (BigUint::from(self.high) << 64) + self.low
    }
}
