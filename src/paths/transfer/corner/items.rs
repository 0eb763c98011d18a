//! The work items: sets of prefixes of x.
//!
//! Prefixes of one class run the same additions from there on, so they share a vector, a lane
//! each. An item is such a *batch*, followed by a few pinned strands and then every ending.
//!
//! Saved work names items by their place in this list. It depends only on the problem and the
//! [`Division`], and a change to that needs a new version of the method.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::seam::Seam;
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::rule::BLUE;
use crate::paths::transfer::side::{Pattern, first_strand};
use crate::run::Shard;

/// How the patterns x are divided into items.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Division {
    /// The most prefixes in a batch.
    pub lanes: usize,
    /// The length of a prefix.
    pub prefix: usize,
    /// The number of strands pinned after it.
    pub pinned: usize,
    /// The number of shards that the items are ordered for.
    pub shards: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub batch: usize,
    /// The pinned strands, at their columns.
    pub pinned: Pattern,
    /// Roughly in proportion to its time.
    pub work: u64,
}

pub struct ItemList {
    pub seam: Arc<Seam>,
    pub division: Division,
    /// The prefixes of each batch, and their class.
    pub batches: Vec<(Class, Vec<Pattern>)>,
    pub items: Vec<Item>,
}

impl ItemList {
    pub fn new(seam: &Arc<Seam>, division: Division) -> Self {
        let Division { lanes, prefix, pinned, shards } = division;
        let all = Prefixes::new(seam, prefix + pinned);
        let work = Vec::from_iter(seam.work[prefix + pinned].values().copied());
        let (mut batches, mut items) = (Vec::new(), Vec::new());
        let classes = seam.work[prefix].keys().enumerate();
        for ((rank, &class), groups) in classes.zip(all.by_class(prefix)) {
            for prefixes in groups.iter().flat_map(|group| group.chunks(lanes)) {
                let (batch, first) = (batches.len(), prefixes[0]);
                all.extend((first, rank), prefix..prefix + pinned, &mut |longer, class| {
                    items.push(Item { batch, pinned: longer ^ first, work: work[class] });
                });
                batches.push((class, prefixes.to_vec()));
            }
        }
        // The largest come first, so that threads finish together.
        items.sort_by_key(|item: &Item| std::cmp::Reverse(item.work));
        for place in 0..items.len() {
            let other = Shard::zigzag(place, items.len(), shards);
            items.swap(place, other.max(place));
        }
        Self { seam: seam.clone(), division, batches, items }
    }

    /// The start of x in each lane of each item, with a mark after each item.
    pub fn patterns(&self) -> impl Iterator<Item = Pattern> {
        self.items.iter().flat_map(|item| {
            let prefixes = self.batches[item.batch].1.iter();
            prefixes.map(|prefix| prefix | item.pinned).chain([Pattern::MAX])
        })
    }
}

/// Whether a pattern that starts with `x` can count. A cycle's first strand on the seam is red.
pub fn may_count(seam: &Seam, x: Pattern) -> bool {
    !seam.problem().is_one_cycle() || first_strand(x) != BLUE
}

/// The prefixes of x that matter. There are millions, so the steps between their classes are looked
/// up once. A class goes by its rank among those of its column.
struct Prefixes<'a> {
    seam: &'a Seam,
    /// By column and class: each strand that may follow, at its column, and the class after it.
    steps: Vec<Vec<Vec<(Pattern, usize)>>>,
}

impl<'a> Prefixes<'a> {
    fn new(seam: &'a Seam, longest: usize) -> Self {
        let column = |col: usize| {
            let next = Vec::from_iter(seam.work[col + 1].keys());
            let step = |(strand, class)| {
                let rank = next.binary_search(&&class).expect("it matters");
                (Pattern::from(strand) << (2 * col), rank)
            };
            let steps = |&class| seam.continuations(col, class).map(step).collect();
            seam.work[col].keys().map(steps).collect()
        };
        Self { seam, steps: (0..longest).map(column).collect() }
    }

    /// Visits the ways to continue `x` across `cols`. Those that start alike come together.
    fn extend(
        &self,
        (x, class): (Pattern, usize),
        cols: Range<usize>,
        visit: &mut impl FnMut(Pattern, usize),
    ) {
        if cols.is_empty() {
            return visit(x, class);
        }
        for &(strand, class) in &self.steps[cols.start][class] {
            if may_count(self.seam, x | strand) {
                self.extend((x | strand, class), cols.start + 1..cols.end, visit);
            }
        }
    }

    /// All of this `length`, by class. A cycle's prefix with no strand yet is set apart to run
    /// alone, as only some of its endings count.
    fn by_class(&self, length: usize) -> Vec<[Vec<Pattern>; 2]> {
        let mut by_class = vec![[Vec::new(), Vec::new()]; self.seam.work[length].len()];
        if !self.seam.work[0].is_empty() {
            let is_cycle = self.seam.problem().is_one_cycle();
            self.extend((0, 0), 0..length, &mut |x, class| {
                by_class[class][usize::from(x == 0 && is_cycle)].push(x);
            });
        }
        by_class
    }
}
