//! The sets of rows and columns that the black queens can take, and their symmetries.
//!
//! A term of the split is named by four sets, one from each [`Family`] of lines. Its key is the
//! first of them, ordered by size and then as a number. Of the terms that symmetries map to each
//! other only those with the largest key are computed, and if `t` of the `g` symmetries give that
//! key, each counts `g / t` times. The key of a term's image depends on just one of the four sets,
//! so each set can be ranked by itself: by the largest key that it gives to any image.

use crate::board::Symmetry;
use crate::queens::position::Position;

/// Bit masks of the even and of the odd lines.
pub const PARITY: [u32; 2] = [0x5555_5555, 0xAAAA_AAAA];

/// Every `g / t` times this is a whole number.
pub const SHARES: u32 = 840;

/// The size of a set of lines, then its bits.
pub type Key = (u32, u32);

/// The black queens' lines in one family.
#[derive(Debug, Clone, Copy)]
pub struct LineSet {
    pub lines: u32,
    /// The largest key that the set gives to an image of a term.
    pub rank: Key,
    /// The number of symmetries that give that key.
    ties: usize,
}

impl LineSet {
    /// The number of symmetries by which this set gives the image `key`.
    pub fn ties(&self, key: Key) -> usize {
        if self.rank == key { self.ties } else { 0 }
    }
}

/// The sets with a rank up to `key`, from a list in order of rank.
pub fn up_to(sets: &[LineSet], key: Key) -> &[LineSet] {
    &sets[..sets.partition_point(|set| set.rank <= key)]
}

/// The free rows, or the free columns, of one parity.
pub struct Family {
    pub lines: u32,
    pub parity: usize,
    /// The subsets of each size, in order of rank.
    pub sets: Vec<Vec<LineSet>>,
    /// Each subset's place in its list, by `slot`.
    places: Vec<u16>,
}

impl Family {
    /// The family of columns, or else of rows, when keys are the rows of parity `key_parity`.
    pub fn new(
        position: &Position,
        columns: bool,
        parity: usize,
        key_parity: usize,
        symmetries: &[Symmetry],
    ) -> Self {
        let lines = PARITY[parity] & if columns { position.free_cols } else { position.free_rows };
        // On an even board a flip changes the parity of the lines, and the colour of every cell.
        let even = position.side.is_multiple_of(2);
        let key_of_image = |set: u32, symmetry: &Symmetry| {
            let flip = if columns { symmetry.flip_cols } else { symmetry.flip_rows };
            let recolours = even && symmetry.flip_rows != symmetry.flip_cols;
            let image = position.flipped(if recolours { lines & !set } else { set }, flip);
            (symmetry.transpose == columns && parity ^ usize::from(even && flip) == key_parity)
                .then_some((image.count_ones(), image))
        };
        let mut sets = vec![Vec::new(); lines.count_ones() as usize + 1];
        for set in std::iter::successors(Some(lines), |&set| (set != 0).then(|| (set - 1) & lines))
        {
            let keys = symmetries.iter().filter_map(|symmetry| key_of_image(set, symmetry));
            let rank = keys.clone().max().unwrap_or_default();
            let ties = keys.filter(|&key| key == rank).count();
            sets[set.count_ones() as usize].push(LineSet { lines: set, rank, ties });
        }
        let mut places = vec![0; slot(lines) + 1];
        for sets in &mut sets {
            sets.sort_by_key(|set| set.rank);
            sets.iter().zip(0..).for_each(|(set, place)| places[slot(set.lines)] = place);
        }
        Self { lines, parity, sets, places }
    }
}

/// Every so many of a family's sets of one size.
pub struct Part<'a> {
    pub family: &'a Family,
    pub sets: Vec<LineSet>,
    index: usize,
    parts: usize,
}

impl<'a> Part<'a> {
    /// Part `index` of `parts`, a power of two. `sets` begins one of the family's lists.
    pub fn new(family: &'a Family, sets: &[LineSet], index: usize, parts: usize) -> Self {
        Self {
            family,
            sets: sets.iter().skip(index).step_by(parts).copied().collect(),
            index,
            parts,
        }
    }

    /// Where `set`, which has the part's size, is among its sets.
    pub fn place(&self, set: u32) -> Option<usize> {
        let in_family = usize::from(self.family.places[slot(set)]);
        let place = in_family >> self.parts.trailing_zeros();
        (in_family & (self.parts - 1) == self.index && place < self.sets.len()).then_some(place)
    }
}

/// Folds lines of one parity into 16 bits: the far half lands between the lines of the near half.
fn slot(lines: u32) -> usize {
    usize::from(lines as u16 | ((lines >> 16) as u16).rotate_left(1))
}
