//! The placements on a quarter of the board: the cells with given parities of row and column.

use super::lines::{Family, PARITY, Part};
use crate::Result;
use crate::queens::position::{MAX_SIDE, Position, bits};
use crate::queens::sample::Sampler;
use crate::queens::sieve::{Claims, LANE, Placements, Sieve};
use crate::run::Context;

/// A placement's columns are packed this many bits each while it waits to be sorted.
const COLUMN_BITS: usize = 4;

/// The cells of one parity of row and one of column, numbered in reading order.
pub struct Quarter {
    open: [u32; MAX_SIDE],
    /// The distance between the numbers of a cell and the one below it.
    stride: usize,
    /// The two diagonals through each cell, numbered among those of its colour.
    claims: Vec<Claims>,
    /// Which of the eight longest diagonals of its colour pass through each cell, longest highest.
    marks: Vec<u8>,
    /// Whether the queens here take the lines that the black queens leave.
    white: bool,
}

/// The placements on some rows of a quarter, grouped by their set of columns.
pub struct List {
    queens: usize,
    cells: Vec<u16>,
    marks: Vec<u8>,
    /// Where each group begins, and where the last ends.
    starts: Vec<usize>,
}

impl List {
    /// An empty list with room for `placements` that have `cells` cells in all.
    pub fn with_capacity(placements: usize, cells: usize) -> Self {
        let (cells, marks) = (Vec::with_capacity(cells), Vec::with_capacity(placements));
        Self { queens: 0, cells, marks, starts: Vec::new() }
    }

    pub fn group(&self, group: usize) -> Placements<'_> {
        let all = Placements { queens: self.queens, cells: &self.cells, marks: &self.marks };
        all.slice(self.starts[group], self.starts[group + 1])
    }
}

/// The lines that the queens placed so far attack.
#[derive(Clone, Copy, Default)]
struct Attacks {
    cols: u32,
    rising: u64,
    falling: u64,
}

impl Attacks {
    fn in_row(self, row: usize) -> u32 {
        self.cols | (self.rising >> row) as u32 | (self.falling >> (MAX_SIDE - 1 - row)) as u32
    }

    fn with(self, row: usize, col: usize) -> Self {
        Self {
            cols: self.cols | 1 << col,
            rising: self.rising | 1 << (col + row),
            falling: self.falling | 1 << (col + MAX_SIDE - 1 - row),
        }
    }
}

/// A placement as the search finds it.
#[derive(Clone, Copy, Default)]
pub struct Found {
    columns: u64,
    group: u16,
    marks: u8,
}

impl Quarter {
    pub fn new(position: &Position, rows: &Family, cols: &Family) -> Self {
        let stride = position.side.div_ceil(2);
        let white = rows.parity != cols.parity;
        let (mut claims, mut marks) = (Vec::new(), Vec::new());
        for cell in 0..stride * stride {
            let (row, col) = (cell / stride * 2 + rows.parity, cell % stride * 2 + cols.parity);
            let diagonals = [row + col, col + MAX_SIDE - 1 - row];
            claims.push([diagonals[0] / 2, MAX_SIDE + diagonals[1] / 2].map(|claim| claim as u16));
            // Diagonals of one colour lie 0, 2, -2, 4 or else 1, -1, 3, -3 from the longest.
            let mark = |diagonal: usize, longest: usize| {
                let order = diagonal.abs_diff(longest) - usize::from(diagonal > longest);
                0x80u8.unbounded_shr(2 * order as u32)
            };
            let rising = mark(diagonals[0], position.side - 1);
            marks.push(rising | mark(diagonals[1], MAX_SIDE - 1) >> 1);
        }
        let open = position.open.map(|open| open & PARITY[cols.parity]);
        Self { open, stride, claims, marks, white }
    }

    /// The number of cell numbers.
    pub fn cells(&self) -> usize {
        self.claims.len()
    }

    /// The lines of `family` that the queens here take, if the black queens take `black`.
    pub fn lines(&self, family: &Family, black: u32) -> u32 {
        if self.white { family.lines & !black } else { black }
    }

    /// Fills `list` with the placements that have a queen in each of `rows`, a group for each set
    /// in `cols`. `found` is working space.
    pub fn list(
        &self,
        rows: u32,
        cols: &Part,
        list: &mut List,
        found: &mut Vec<Found>,
        context: &Context,
    ) -> Result<()> {
        found.clear();
        let mut keep = |attacks: Attacks, placement: Found| {
            if let Some(group) = cols.place(self.lines(cols.family, attacks.cols)) {
                found.push(Found { group: group as u16, ..placement });
            }
        };
        if rows == 0 {
            keep(Attacks::default(), Found::default());
        } else {
            self.search(rows, Attacks::default(), Found::default(), &mut keep, context)?;
        }
        context.visited(found.len() as u64);
        self.sort(found, rows, cols.sets.len(), list, context)
    }

    fn search(
        &self,
        rows: u32,
        attacks: Attacks,
        so_far: Found,
        keep: &mut impl FnMut(Attacks, Found),
        context: &Context,
    ) -> Result<()> {
        context.check_cancelled()?;
        let (row, later_rows) = (rows.trailing_zeros() as usize, rows & (rows - 1));
        for col in bits(self.open[row] & !attacks.in_row(row)) {
            let attacks = attacks.with(row, col);
            let columns = so_far.columns << COLUMN_BITS | (col / 2) as u64;
            let marks = so_far.marks | self.marks[row / 2 * self.stride + col / 2];
            let so_far = Found { columns, marks, ..so_far };
            if later_rows == 0 {
                keep(attacks, so_far);
            } else {
                self.search(later_rows, attacks, so_far, keep, context)?;
            }
        }
        Ok(())
    }

    /// A counting sort by group, then by as many marks as the groups are large enough to gain by.
    fn sort(
        &self,
        found: &[Found],
        rows: u32,
        groups: usize,
        list: &mut List,
        context: &Context,
    ) -> Result<()> {
        let mark_bits = (4 * found.len() / (LANE * groups).max(1)).max(1).ilog2().min(u8::BITS);
        let bucket = |found: &Found| {
            (usize::from(found.group) << u8::BITS | usize::from(found.marks))
                >> (u8::BITS - mark_bits)
        };
        let mut next = vec![0; (groups << mark_bits) + 1];
        found.iter().for_each(|found| next[bucket(found) + 1] += 1);
        (1..next.len()).for_each(|bucket| next[bucket] += next[bucket - 1]);
        list.starts = next.iter().step_by(1 << mark_bits).copied().collect();

        let row_starts: Vec<u16> = bits(rows).map(|row| (row / 2 * self.stride) as u16).collect();
        let queens = row_starts.len();
        list.queens = queens;
        list.cells.resize(found.len() * queens, 0);
        list.marks.resize(found.len(), 0);
        for found in found {
            context.check_cancelled()?;
            let place = &mut next[bucket(found)];
            list.marks[*place] = found.marks;
            let mut columns = found.columns;
            for (cell, start) in
                list.cells[*place * queens..][..queens].iter_mut().zip(&row_starts).rev()
            {
                *cell = start + (columns % (1 << COLUMN_BITS)) as u16;
                columns >>= COLUMN_BITS;
            }
            *place += 1;
        }
        Ok(())
    }

    /// Indexes a list of this quarter, to be probed from the other quarter of its colour.
    pub fn sieve(&self, list: &List, probes: &Self, context: &Context) -> Result<Sieve> {
        let groups = (0..list.starts.len() - 1).map(|group| list.group(group));
        Sieve::new(groups, &self.claims, &probes.claims, context)
    }

    /// An unbiased estimate of the number of placements on `rows`, from one random descent.
    pub fn dive(&self, rows: u32, sampler: &mut Sampler) -> f64 {
        let (mut attacks, mut placements) = (Attacks::default(), 1.0);
        for row in bits(rows) {
            let choices = self.open[row] & !attacks.in_row(row);
            let Some(col) = sampler.bit(choices) else { return 0.0 };
            placements *= f64::from(choices.count_ones());
            attacks = attacks.with(row, col);
        }
        placements
    }
}
