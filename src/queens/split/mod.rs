//! The colour split: the count as a sum of products of much smaller counts.
//!
//! Queens on cells of different colours never share a diagonal, so
//!
//! ```text
//! Q = Σ over row sets R and column sets C of  Black(R, C) · White(not R, not C)
//! ```
//!
//! where Black(R, C) counts the placements on black cells that take exactly those lines. The idea
//! is from ColorSplit (github.com/SergeyChere/colorsplit-nqueens), which searches each colour.
//!
//! Here a colour is split once more. The black cells are two quarters of the board, (even row,
//! even column) and (odd, odd), which share diagonals but no row or column; so are the white
//! cells. Black(R, C) is the number of pairs of placements, one from each quarter, with no diagonal
//! in common, and the [sieve](super::sieve) tests hundreds of such pairs in a few instructions.
//!
//! One parity is called first and the other second. For each choice of first rows, second rows and
//! first columns, one pass of the sieve for each colour gives the counts for every set of second
//! columns.

mod cost;
mod lines;
mod quarter;
mod tile;
mod workspace;

use std::cmp::Reverse;
use std::ops::Range;

use num_bigint::BigUint;

use self::cost::Lengths;
use self::lines::{Family, Key, LineSet, Part, SHARES, up_to};
use self::quarter::Quarter;
use self::tile::Tile;
use self::workspace::Workspace;
use super::position::Position;
use super::term::Grain;
use crate::Result;
use crate::board::Symmetry;
use crate::run::{Context, Counts, Forecast, Items, Plan, Workspaces, digest};

pub const NAME: &str = "colour split";
/// Longer lists are made in parts, which bounds the memory on any board.
const MAX_LENGTH: f64 = 5e6;
/// A pass spends about as long on each set of second columns as on this many pairs.
const PAIRS_PER_SUM: f64 = 1000.0;

/// The colour split of one position.
pub struct Split {
    position: Position,
    /// The first and the second rows.
    rows: [Family; 2],
    /// The first and the second columns.
    cols: [Family; 2],
    /// By family of rows, then of columns. Those on the second columns are the sieves' members.
    quarters: [[Quarter; 2]; 2],
    symmetries: usize,
    /// Whether a symmetry flips the first columns and leaves the rows' sets alone. Keys cannot tell
    /// such terms apart, so one of each pair is counted twice.
    mirrors_cols: bool,
    bands: Vec<Band>,
    /// The number of items that the most shards would get.
    most_items: usize,
    workspaces: Workspaces<Workspace>,
}

/// The terms with the same number of black queens on the first rows.
struct Size {
    /// The sets of first rows.
    sets: Vec<LineSet>,
    queens: [usize; 2],
    lengths: Lengths,
}

/// Sets of first rows that are neighbours in rank. A work item pairs them with a few sets of
/// second rows.
struct Band {
    first_rows: Vec<LineSet>,
    /// The number of black queens on the first and on the second lines.
    queens: [usize; 2],
    /// The highest rank of `first_rows`. No set above it is needed.
    top: Key,
    /// The number of sets of second rows in an item.
    held: usize,
    /// The number of parts that each family's column sets are taken in, a power of two.
    parts: usize,
    items: Range<usize>,
    lengths: Lengths,
}

impl Split {
    /// Plans the count of `position`, which `symmetries` (a group) map to itself.
    pub fn new(
        position: Position,
        symmetries: &[Symmetry],
        first_parity: usize,
        grain: Grain,
    ) -> Self {
        let [rows, cols] = [false, true].map(|columns| {
            [first_parity, 1 - first_parity]
                .map(|parity| Family::new(&position, columns, parity, first_parity, symmetries))
        });
        let quarters =
            rows.each_ref().map(|rows| cols.each_ref().map(|c| Quarter::new(&position, rows, c)));
        let mirror = Symmetry { flip_cols: true, ..Symmetry::IDENTITY };
        let mirrors_cols = position.side % 2 == 1 && symmetries.contains(&mirror);
        let symmetries = symmetries.len();
        let split = Self {
            position,
            rows,
            cols,
            quarters,
            symmetries,
            mirrors_cols,
            bands: Vec::new(),
            most_items: 0,
            workspaces: Workspaces::default(),
        };
        let sizes = (0..split.rows[0].sets.len()).filter_map(|queens| split.size(queens));
        let sizes = Vec::from_iter(sizes);
        let cut = |most_held| {
            Vec::from_iter(sizes.iter().flat_map(|size| split.bands_of(size, most_held, grain)))
        };
        let items = |bands: &[Band]| bands.iter().map(|band| band.items.len()).sum();
        let least_items = grain.deal.map_or(0, |deal| deal.least_items);
        let finest = cut(1);
        let most_items = items(&finest);
        let mut cuts = (2..=grain.most_held.get().into()).rev().map(cut);
        let mut bands = cuts.find(|bands| items(bands) >= least_items).unwrap_or(finest);
        if grain.deal.is_some() {
            bands.sort_by_cached_key(|band| Reverse(split.item_work(band) as u128));
        }
        let mut start = 0;
        for Band { items, .. } in &mut bands {
            *items = start..start + items.len();
            start = items.end;
        }
        Self { bands, most_items, ..split }
    }

    /// The terms with `first` black queens on the first rows, if there are any.
    fn size(&self, first: usize) -> Option<Size> {
        // The white queens on the other first rows take the second columns that black leaves.
        let white = self.rows[0].sets.len() - 1 - first;
        let second = (self.cols[1].sets.len() - 1).checked_sub(white)?;
        if first >= self.cols[0].sets.len() || second >= self.rows[1].sets.len() {
            return None;
        }
        let queens = [first, second];
        let is_own_key = |set: &LineSet| set.rank.1 == set.lines;
        let sets: Vec<_> = self.rows[0].sets[first].iter().copied().filter(is_own_key).collect();
        (!sets.is_empty()).then(|| Size { sets, queens, lengths: self.lengths(queens) })
    }

    /// The bands of one size, each with its items numbered from 0.
    fn bands_of(&self, size: &Size, most_held: usize, grain: Grain) -> Vec<Band> {
        let &Size { ref sets, queens: queens @ [_, second], lengths } = size;
        let held = (f64::from(grain.held_scale) / lengths.longest().sqrt()) as usize;
        let held = held.clamp(1, most_held);
        let parts = ((lengths.longest() / MAX_LENGTH) as usize + 1).next_power_of_two();
        let pairs = sets.len() * self.rows[1].sets[second].len();
        let height = held.max(pairs.div_ceil(held * grain.most_of_a_size.get() as usize));
        // Cut from the top, where most of the work is, so that the short band is the cheapest.
        let band = |first_rows: &[LineSet]| {
            let top = first_rows[first_rows.len() - 1].rank;
            let items = 0..up_to(&self.rows[1].sets[second], top).len().div_ceil(held);
            Band { first_rows: first_rows.into(), queens, top, held, parts, items, lengths }
        };
        sets.rchunks(height).map(band).collect()
    }

    /// Roughly in proportion to the time for one of a band's items. Saved work depends on the order
    /// that this gives, so it cannot be the forecast, which is tuned.
    fn item_work(&self, band: &Band) -> f64 {
        let [second_rows, first_cols, second_cols] = self.partners(band);
        let passes = band.first_rows.iter().map(|set| {
            (up_to(second_rows, set.rank).len() * up_to(first_cols, set.rank).len()) as f64
        });
        let pairs = |rows: usize| self.group(band, rows, 0).1 * self.group(band, 1 - rows, 1).1;
        let pass = second_cols.len() as f64 * (PAIRS_PER_SUM + pairs(0) + pairs(1));
        passes.sum::<f64>() * pass / band.items.len() as f64
    }

    /// The sets of second rows, first columns and second columns that `band` needs.
    fn partners(&self, band: &Band) -> [&[LineSet]; 3] {
        let [first, second] = band.queens;
        [&self.rows[1].sets[second], &self.cols[0].sets[first], &self.cols[1].sets[second]]
            .map(|sets| up_to(sets, band.top))
    }

    fn items(&self) -> usize {
        self.bands.last().map_or(0, |band| band.items.end)
    }

    pub fn plan(self, threads: usize, slowdown: f64) -> Plan {
        let digest = digest(self.bands.iter().flat_map(|band| {
            let sets = band.first_rows.iter().map(|set| u64::from(set.lines));
            sets.chain([band.items.len() as u64])
        }));
        let (items, forecast) = (Items::Search(self.items()), self.forecast(threads, slowdown));
        let most_items = self.most_items;
        let sizes = Vec::from_iter(self.bands.iter().flat_map(|band| {
            let each = self.seconds(band, slowdown) / band.items.len() as f64;
            band.items.clone().map(move |_| each)
        }));
        let mut plan =
            Plan::new(NAME, items, forecast, move |item, context| self.count(item, context));
        (plan.divisor, plan.sizes) = (SHARES, sizes);
        plan.with_digest(move || digest).with_useful_shards(move || most_items)
    }

    /// The cost on `threads` threads, with 512-bit vectors if `slowdown` is 1.
    pub fn forecast(&self, threads: usize, slowdown: f64) -> Forecast {
        let (workspace, threads) = (self.needs().bytes(), threads.min(self.items()));
        Forecast {
            bytes: workspace * threads as f64,
            core_seconds: self.bands.iter().map(|band| self.seconds(band, slowdown)).sum(),
        }
    }

    fn count(&self, item: usize, context: &Context) -> Result<Counts> {
        let band = &self.bands[self.bands.partition_point(|band| band.items.end <= item)];
        let [second_rows, col_sets @ ..] = self.partners(band);
        let own_rows = second_rows.iter().skip(item - band.items.start).step_by(band.items.len());
        let second_rows: Vec<LineSet> = own_rows.copied().collect();
        let start = || Ok(self.needs().workspace());
        self.workspaces.with(context, start, |workspace| {
            let mut total = BigUint::ZERO;
            for pair in 0..band.parts * band.parts {
                let parts = [pair / band.parts, pair % band.parts];
                let cols =
                    [0, 1].map(|f| Part::new(&self.cols[f], col_sets[f], parts[f], band.parts));
                let tile =
                    Tile { split: self, rows: [&band.first_rows, &second_rows], cols, context };
                total += tile.count(workspace)?;
            }
            Ok(vec![total])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::run::{Runner, Settings};

    /// Only boards that take years are cut into parts otherwise.
    #[test]
    fn cutting_the_column_sets_into_parts_keeps_the_count() {
        let runner = Runner::new(Settings::default()).unwrap();
        for (side, count) in [(11, 2680u32), (12, 14200)] {
            for parts in [2, 8, 32] {
                let position = Position::new(&Board::rectangle(side, side)).unwrap();
                let mut split = Split::new(position, &position.symmetries(), 0, Grain::default());
                split.bands.iter_mut().for_each(|band| band.parts = parts);
                let outcome = runner.run(&split.plan(1, 1.0)).unwrap();
                assert_eq!(outcome.count(), &count.into());
            }
        }
    }
}
