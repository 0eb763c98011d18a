//! A simplex basis with its inverse written out in full: at 190 lines, dense rows are fastest.
//!
//! Sums are taken in a fixed order, so that every instruction set rounds alike.

use super::domain::{MAX_LINES, Variable, line_count};

/// Entries smaller than this are rounding errors, never pivots.
pub const NEGLIGIBLE: f64 = 1e-7;
/// Sums run over this many independent accumulators, which the compiler keeps in vectors.
const WAYS: usize = 16;

/// A number for each line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Vector(pub [f64; MAX_LINES]);

impl Vector {
    pub const ZERO: Self = Self([0.0; MAX_LINES]);

    /// The product with the column of a variable that is on `lines`.
    #[inline(always)]
    pub fn sum_at(&self, [a, b, c, d]: [u8; 4]) -> f64 {
        let at = |line: u8| self.0[usize::from(line)];
        (at(a) + at(b)) + (at(c) + at(d))
    }

    /// Adds `factor` times `other` to the first `width` entries.
    #[inline(always)]
    pub fn add(&mut self, factor: f64, other: &Self, width: usize) {
        self.0[..width].iter_mut().zip(&other.0).for_each(|(own, other)| *own += factor * other);
    }

    /// The product of the first `width` entries with those of `other`.
    #[inline(always)]
    pub fn dot(&self, other: &Self, width: usize) -> f64 {
        let mut sums = [0.0; WAYS];
        let own = self.0[..width].as_chunks::<WAYS>().0;
        for (own, other) in own.iter().zip(other.0.as_chunks::<WAYS>().0) {
            for way in 0..WAYS {
                sums[way] += own[way] * other[way];
            }
        }
        for half in [8, 4, 2, 1] {
            for way in 0..half {
                sums[way] += sums[way + half];
            }
        }
        sums[0]
    }
}

/// One basic variable for each line.
#[derive(Clone)]
pub struct Basis {
    pub variables: Vec<Variable>,
    /// The row of the inverse for each basic variable.
    pub inverse: Vec<Vector>,
    /// The entries of a row that are in use, rounded up to whole vectors.
    pub width: usize,
}

impl Basis {
    /// The basis with as many of `wanted` as are independent, and slacks for the rest.
    #[inline(always)]
    pub fn new(side: usize, wanted: &[Variable]) -> Self {
        let lines = line_count(side);
        let mut inverse = vec![Vector::ZERO; lines];
        inverse.iter_mut().enumerate().for_each(|(line, row)| row.0[line] = 1.0);
        let variables = (0..lines).map(Variable::slack).collect();
        let mut basis = Self { variables, inverse, width: lines.next_multiple_of(WAYS) };
        let mut spare: Vec<usize> =
            (0..lines).filter(|&line| !wanted.contains(&Variable::slack(line))).collect();
        for &variable in wanted.iter().filter(|variable| variable.cell().is_some()) {
            let column = basis.column(variable.lines(side));
            let size = |index: &usize| column.0[spare[*index]].abs();
            let largest = (0..spare.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
            if let Some(index) = largest.filter(|index| size(index) > NEGLIGIBLE) {
                basis.pivot(spare.swap_remove(index), variable, &column);
            }
        }
        basis
    }

    /// The inverse times the column of a variable that is on `lines`.
    #[inline(always)]
    pub fn column(&self, lines: [u8; 4]) -> Vector {
        let mut column = Vector::ZERO;
        column.0.iter_mut().zip(&self.inverse).for_each(|(entry, row)| *entry = row.sum_at(lines));
        column
    }

    /// Puts `entering`, with its `column`, in place of the basic variable at `place`.
    #[inline(always)]
    pub fn pivot(&mut self, place: usize, entering: Variable, column: &Vector) {
        let mut scaled = Vector::ZERO;
        scaled.add(1.0 / column.0[place], &self.inverse[place], self.width);
        for (row, entry) in self.inverse.iter_mut().zip(&column.0) {
            if entry.abs() > NEGLIGIBLE * 1e-4 {
                row.add(-entry, &scaled, self.width);
            }
        }
        self.inverse[place] = scaled;
        self.variables[place] = entering;
    }
}
