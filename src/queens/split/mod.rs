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
mod workspace;

use std::ops::Range;
use std::sync::Mutex;

use num_bigint::BigUint;

use self::cost::Lengths;
use self::lines::{Family, Key, LineSet, SHARES, up_to};
use self::quarter::Quarter;
use self::workspace::{Lists, Scratch, Workspace};
use super::position::Position;
use super::sieve::Sieve;
use super::term::Term;
use crate::Result;
use crate::board::Symmetry;
use crate::run::{Context, Forecast};

/// A work item keeps the lists of several sets of second rows, so that each list is used often
/// enough to pay for making it. Long lists pay sooner: it keeps this over the root of their length.
const HELD_SCALE: f64 = 2000.0;
const MAX_HELD_SETS: usize = 48;
/// Bands grow taller rather than give one size of set more work items than about this.
const MAX_ITEMS_OF_A_SIZE: usize = 1 << 19;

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
    /// The workspaces that no item is using.
    idle: Mutex<Vec<Workspace>>,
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
    items: Range<usize>,
    lengths: Lengths,
}

impl Split {
    /// Plans the count of `position`, which `symmetries` (a group) map to itself.
    pub fn new(position: Position, symmetries: &[Symmetry], first_parity: usize) -> Self {
        let [rows, cols] = [false, true].map(|columns| {
            [first_parity, 1 - first_parity]
                .map(|parity| Family::new(&position, columns, parity, first_parity, symmetries))
        });
        let quarters =
            rows.each_ref().map(|rows| cols.each_ref().map(|c| Quarter::new(&position, rows, c)));
        let mirror = Symmetry { flip_cols: true, ..Symmetry::IDENTITY };
        let mirrors_cols = position.side % 2 == 1 && symmetries.contains(&mirror);
        let symmetries = symmetries.len();
        let mut split = Self {
            position,
            rows,
            cols,
            quarters,
            symmetries,
            mirrors_cols,
            bands: Vec::new(),
            idle: Mutex::default(),
        };
        (0..split.rows[0].sets.len()).for_each(|queens| split.add_bands(queens));
        split
    }

    /// Adds the bands with `first` black queens on the first rows.
    fn add_bands(&mut self, first: usize) {
        // The white queens on the other first rows take the second columns that black leaves.
        let white = self.rows[0].sets.len() - 1 - first;
        let Some(second) = (self.cols[1].sets.len() - 1).checked_sub(white) else { return };
        if first >= self.cols[0].sets.len() || second >= self.rows[1].sets.len() {
            return;
        }
        let queens = [first, second];
        let is_own_key = |set: &LineSet| set.rank.1 == set.lines;
        let sets: Vec<_> = self.rows[0].sets[first].iter().copied().filter(is_own_key).collect();
        if sets.is_empty() {
            return;
        }
        let lengths = self.lengths(queens);
        let held = ((HELD_SCALE / lengths.longest().sqrt()) as usize).clamp(1, MAX_HELD_SETS);
        let pairs = sets.len() * self.rows[1].sets[second].len();
        let height = held.max(pairs.div_ceil(held * MAX_ITEMS_OF_A_SIZE));
        // Cut from the top, where most of the work is, so that the short band is the cheapest.
        for first_rows in sets.rchunks(height) {
            let top = first_rows[first_rows.len() - 1].rank;
            let start = self.items();
            let items = start..start + up_to(&self.rows[1].sets[second], top).len().div_ceil(held);
            self.bands.push(Band {
                first_rows: first_rows.into(),
                queens,
                top,
                held,
                items,
                lengths,
            });
        }
    }

    /// The sets of second rows, first columns and second columns that `band` needs.
    fn partners(&self, band: &Band) -> [&[LineSet]; 3] {
        let [first, second] = band.queens;
        [&self.rows[1].sets[second], &self.cols[0].sets[first], &self.cols[1].sets[second]]
            .map(|sets| up_to(sets, band.top))
    }

    /// Fills `lists` for a `set` of the first (0) or second (1) `family` of rows.
    fn fill(
        &self,
        band: &Band,
        (family, set): (usize, &LineSet),
        lists: &mut Lists,
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<()> {
        let [_, col_sets @ ..] = self.partners(band);
        for (cols, list) in [&mut lists.probes, &mut scratch.members].into_iter().enumerate() {
            let quarter = &self.quarters[family][cols];
            let rows = quarter.lines(&self.rows[family], set.lines);
            let groups = (&self.cols[cols], col_sets[cols].len());
            quarter.list(rows, groups, list, &mut scratch.found, context)?;
        }
        // The old sieve goes first, so that the new one can have its memory.
        lists.members = Sieve::default();
        let probes = &self.quarters[1 - family][0];
        lists.members = self.quarters[family][1].sieve(&scratch.members, probes, context)?;
        Ok(())
    }

    /// How many sets of first columns `set` stands for.
    fn mirror_weight(&self, set: &LineSet) -> u64 {
        if !self.mirrors_cols {
            return 1;
        }
        let image = self.position.flipped(set.lines, true);
        u64::from(image <= set.lines) + u64::from(image < set.lines)
    }

    /// The sum over all column sets, in shares, for one set of first rows and one of second rows.
    fn count_rows(
        &self,
        band: &Band,
        [(first_set, first), (second_set, second)]: [(&LineSet, &Lists); 2],
        context: &Context,
    ) -> Result<BigUint> {
        let key = first_set.rank;
        let [_, first_cols, second_cols] = self.partners(band);
        let (mut black, mut white) = (vec![0; second_cols.len()], vec![0; second_cols.len()]);
        let second_cols = up_to(second_cols, key);
        let untied = second_cols.partition_point(|set| set.rank < key);
        let (mut total, mut visited) = (Total::default(), 0);
        for (group, cols) in up_to(first_cols, key).iter().enumerate() {
            let weight = self.mirror_weight(cols) * self.symmetries as u64;
            let probes = [first.probes.group(group), second.probes.group(group)];
            if weight == 0 || probes.iter().any(|probes| probes.len() == 0) {
                continue;
            }
            black.fill(0);
            white.fill(0);
            visited += second.members.count(probes[0], &mut black, context)?;
            visited += first.members.count(probes[1], &mut white, context)?;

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
        context.visited(visited);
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

impl Term for Split {
    fn method(&self) -> &'static str {
        "colour split"
    }

    fn items(&self) -> usize {
        self.bands.last().map_or(0, |band| band.items.end)
    }

    fn forecast(&self, threads: usize, slowdown: f64) -> Forecast {
        Forecast {
            bytes: self.needs().bytes() * threads.min(self.items()) as f64,
            core_seconds: self.bands.iter().map(|band| self.seconds(band, slowdown)).sum(),
        }
    }

    fn divisor(&self) -> u32 {
        SHARES
    }

    fn count(&self, item: usize, context: &Context) -> Result<BigUint> {
        let band = &self.bands[self.bands.partition_point(|band| band.items.end <= item)];
        let [second_rows, ..] = self.partners(band);
        let second_rows =
            second_rows.iter().skip(item - band.items.start).step_by(band.items.len());
        let idle = self.idle.lock().unwrap().pop();
        let mut workspace = idle.unwrap_or_else(|| self.needs().workspace());
        let Workspace { first, second, scratch } = &mut workspace;
        let mut held = Vec::new();
        assert!(second_rows.len() <= second.len());
        for (set, lists) in second_rows.zip(second) {
            self.fill(band, (1, set), lists, scratch, context)?;
            held.push((set, &*lists));
        }
        let mut total = BigUint::ZERO;
        for set in band.first_rows.iter().filter(|set| held[0].0.rank <= set.rank) {
            self.fill(band, (0, set), first, scratch, context)?;
            for &second in held.iter().filter(|(second_set, _)| second_set.rank <= set.rank) {
                total += self.count_rows(band, [(set, first), second], context)?;
            }
        }
        // A later band may fill fewer of the slots.
        workspace.second.iter_mut().for_each(|lists| lists.members = Sieve::default());
        self.idle.lock().unwrap().push(workspace);
        Ok(total)
    }
}
