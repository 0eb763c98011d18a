//! Goes through the patterns x of one work item, on the processor or on a GPU.

use num_bigint::BigInt;

use super::items::{Item, ItemList, may_count};
use super::seam::Seam;
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::rule::{NONE, Strand};
use crate::paths::transfer::side::Pattern;
use crate::run::Context;
use crate::{Error, Result};

/// A column of a half's left quarter, and the class of x before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub half: usize,
    pub col: usize,
    pub class: Class,
}

/// What does the sums, for one x in each lane.
pub trait Lanes {
    const LANES: usize;

    /// What a column leaves: a vector for each strand that it sends across the seam.
    type Swept;

    /// Why an item may be given up.
    type Stop: From<Error>;

    /// The vector before the first column, under [`NONE`].
    fn start(&mut self, first: Place) -> Result<Self::Swept, Self::Stop>;

    /// Crosses a column.
    fn cross(
        &mut self,
        place: Place,
        before: (&Self::Swept, Strand),
    ) -> Result<Self::Swept, Self::Stop>;

    /// Copies one lane of the vector before `place` into `batch`, under [`NONE`]. The first lane
    /// makes the batch.
    fn join(
        &mut self,
        batch: Option<Self::Swept>,
        lane: usize,
        place: Place,
        before: (&Self::Swept, Strand),
    ) -> Result<Self::Swept, Self::Stop>;

    /// The count for `xs`, which have this class, given each whole half's left quarter.
    fn meet(
        &mut self,
        quarters: &[(&Self::Swept, Strand)],
        class: Class,
        xs: &[Pattern],
        context: &Context,
    ) -> Result<BigInt, Self::Stop>;

    /// Takes back memory for later use.
    fn recycle(&mut self, swept: Self::Swept);
}

/// The item's part of the count. Closed loops cancel only over all items, so it may be negative.
pub fn count_item<L: Lanes>(
    lanes: &mut L,
    list: &ItemList,
    item: Item,
    context: &Context,
) -> Result<BigInt, L::Stop> {
    let (seam, col) = (&*list.seam, list.division.prefix);
    let &(class, ref all) = &list.batches[item.batch];
    let mut count = BigInt::ZERO;
    // The plan may have been made for more lanes than these.
    for prefixes in all.chunks(L::LANES) {
        let batch = Batch { seam, list, prefixes, pinned: item.pinned, context };
        let swept = |half| batch.sweep_prefixes(lanes, Place { half, col, class });
        let halves: Vec<_> = seam.whole_halves.clone().map(swept).collect::<Result<_, _>>()?;
        let vectors: Vec<_> = halves.iter().map(|half| (half, NONE)).collect();
        count += batch.sum_endings(lanes, &vectors, col, class, 0)?;
        halves.into_iter().for_each(|half| lanes.recycle(half));
    }
    Ok(count)
}

struct Batch<'a> {
    seam: &'a Seam,
    list: &'a ItemList,
    prefixes: &'a [Pattern],
    pinned: Pattern,
    context: &'a Context<'a>,
}

impl Batch<'_> {
    /// The vectors of all the prefixes, a lane each. Their classes differ on the way, so each is
    /// swept alone from the column where it parts from the one before.
    fn sweep_prefixes<L: Lanes>(&self, lanes: &mut L, last: Place) -> Result<L::Swept, L::Stop> {
        let (prefixes, empty) = (self.prefixes, self.seam.empty_class());
        // What has been swept before each column, for as long as a lane needs it.
        let mut swept: Vec<_> = (0..=last.col).map(|_| None).collect();
        swept[0] = Some((lanes.start(Place { col: 0, class: empty, ..last })?, empty));
        let parting = |a: Pattern, b: Pattern| (a ^ b).trailing_zeros() as usize / 2 + 1;
        let mut batch = None;
        for (lane, &x) in prefixes.iter().enumerate() {
            let from = if lane == 0 { 0 } else { parting(x, prefixes[lane - 1]) };
            for col in from..=last.col {
                self.context.check_cancelled()?;
                let (before, class_before) = swept[col].take().expect("it was kept for this lane");
                let strand = (x << 2 >> (2 * col)) as Strand & 3;
                let class = class_before.followed_by(strand, col.saturating_sub(1));
                if col < last.col {
                    let after = lanes.cross(Place { col, class, ..last }, (&before, strand))?;
                    swept[col + 1] = Some((after, class));
                } else {
                    batch = Some(lanes.join(batch, lane, last, (&before, strand))?);
                }
                if prefixes[lane + 1..].iter().any(|&later| parting(x, later) == col) {
                    swept[col] = Some((before, class_before));
                } else {
                    lanes.recycle(before);
                }
            }
        }
        Ok(batch.expect("a batch has a prefix"))
    }

    /// The count for every way to go on from `ending`, given each half's vector before `col`.
    fn sum_endings<L: Lanes>(
        &self,
        lanes: &mut L,
        vectors: &[(&L::Swept, Strand)],
        col: usize,
        class: Class,
        ending: Pattern,
    ) -> Result<BigInt, L::Stop> {
        let Self { seam, list, prefixes, pinned, context } = *self;
        context.check_cancelled()?;
        if col == seam.left() {
            let xs: Vec<Pattern> = prefixes.iter().map(|prefix| prefix | ending).collect();
            return lanes.meet(vectors, class, &xs, context);
        }
        let cross = |(half, &before)| lanes.cross(Place { half, col, class }, before);
        let halves: Vec<_> = vectors.iter().enumerate().map(cross).collect::<Result<_, _>>()?;
        let mut count = BigInt::ZERO;
        for (strand, class) in seam.continuations(col, class) {
            let ending = ending | Pattern::from(strand) << (2 * col);
            let is_pinned = col < list.division.prefix + list.division.pinned;
            let is_other_item = is_pinned && (ending ^ pinned) >> (2 * col) & 3 != 0;
            if !is_other_item && may_count(seam, prefixes[0] | ending) {
                let vectors: Vec<_> = halves.iter().map(|half| (half, strand)).collect();
                count += self.sum_endings(lanes, &vectors, col + 1, class, ending)?;
            }
        }
        halves.into_iter().for_each(|half| lanes.recycle(half));
        Ok(count)
    }
}
