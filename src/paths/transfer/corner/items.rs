//! The work items: sets of prefixes of x.
//!
//! Prefixes of one class run the same additions from there on, so they share a vector, a lane
//! each. An item is such a *batch*, followed by a few pinned strands and then every ending.
//!
//! Saved work names items by their place in this list. It depends only on the problem and the
//! [`Division`], and a change to that needs a new version of the method.

use std::collections::BTreeMap;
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
        let batches = batches(seam, prefix, lanes);
        let mut items = Vec::new();
        for (batch, (class, prefixes)) in batches.iter().enumerate() {
            for (longer, class) in extensions(seam, prefixes[0], *class, prefix..prefix + pinned) {
                let work = seam.work[prefix + pinned][&class];
                items.push(Item { batch, pinned: longer ^ prefixes[0], work });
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

fn batches(seam: &Seam, prefix: usize, lanes: usize) -> Vec<(Class, Vec<Pattern>)> {
    let mut by_class = BTreeMap::<_, Vec<Pattern>>::new();
    if !seam.work[0].is_empty() {
        for (x, class) in extensions(seam, 0, seam.empty_class(), 0..prefix) {
            // A cycle's prefix with no strand yet runs alone, as only some of its endings count.
            by_class.entry((class, x == 0 && seam.problem().is_one_cycle())).or_default().push(x);
        }
    }
    let cut = |(&(class, _), all): (&(Class, bool), &Vec<Pattern>)| {
        all.chunks(lanes).map(|prefixes| (class, prefixes.to_vec())).collect::<Vec<_>>()
    };
    by_class.iter().flat_map(cut).collect()
}

/// The ways to continue `x` across `cols`, with their classes. Those that start alike are together.
fn extensions(
    seam: &Seam,
    x: Pattern,
    class: Class,
    cols: std::ops::Range<usize>,
) -> Vec<(Pattern, Class)> {
    cols.fold(vec![(x, class)], |shorter, col| {
        let longer = |(x, class): (Pattern, Class)| {
            seam.continuations(col, class)
                .map(move |(strand, class)| (x | Pattern::from(strand) << (2 * col), class))
        };
        shorter.into_iter().flat_map(longer).filter(|&(x, _)| may_count(seam, x)).collect()
    })
}
