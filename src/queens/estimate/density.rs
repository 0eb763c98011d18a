//! How likely each cell is to hold a queen, by mean-field scaling.
//!
//! A cell's chance is a product of a factor for each line through it. Those of rows and columns make
//! their chances add up to 1, and that of a diagonal is its chance of being empty. On a large open
//! board this tends to Simkin's limit shape; it adapts to holes as well.

use std::ops::Range;

use super::lines::lines_through;
use crate::board::Cell;

const MOST_ROUNDS: usize = 100;
/// Scaling stops when no line's total is off by more than this.
const TOLERANCE: f64 = 0.005;
/// Keeps the factors finite on boards that have no solution.
const LEAST_FACTOR: f64 = 1e-3;

/// For each line, in the order of [`lines_through`], the chance that it is unattacked at some point:
/// that its queen comes later, or never.
pub type Worths = [Vec<f64>; 3];

pub struct Density {
    /// The open cells of each row, as columns with their chances.
    pub rows: Vec<Vec<(usize, f64)>>,
    /// The chance that each line stays empty.
    pub vacancy: Worths,
}

impl Density {
    /// `open` has the columns of the open cells in each row.
    pub fn new(open: &[Vec<usize>]) -> Self {
        let side = open.len();
        let mut factors = [1.0, 0.5, 0.5].map(|factor| vec![factor; 2 * side]);
        let mut rows: Vec<Vec<_>> =
            open.iter().map(|cols| cols.iter().map(|&col| (col, 0.0)).collect()).collect();
        for _ in 0..MOST_ROUNDS {
            let mut totals = [(); 3].map(|()| vec![0.0; 2 * side]);
            for (row, cells) in rows.iter_mut().enumerate() {
                let lines = |col| lines_through(Cell::new(row, col), side).into_iter().enumerate();
                for (col, chance) in cells.iter_mut() {
                    *chance = lines(*col).map(|(kind, line)| factors[kind][line]).product();
                }
                let sum: f64 = cells.iter().map(|cell| cell.1).sum();
                for (col, chance) in cells {
                    *chance /= sum;
                    lines(*col).for_each(|(kind, line)| totals[kind][line] += *chance);
                }
            }
            let mut worst = 0.0f64;
            for (kind, (factors, totals)) in factors.iter_mut().zip(totals).enumerate() {
                for (factor, total) in factors.iter_mut().zip(totals).filter(|line| line.1 > 0.0) {
                    let filled = if kind == 0 { total } else { total + *factor };
                    worst = worst.max((filled - 1.0).abs());
                    // All kinds move at once, so each goes half way.
                    *factor = (*factor / filled.sqrt()).clamp(LEAST_FACTOR, 1.0 / LEAST_FACTOR);
                }
            }
            if worst < TOLERANCE {
                break;
            }
        }
        factors[0].fill(0.0);
        Self { rows, vacancy: factors }
    }

    /// Adds the chances of a row's cells to their lines.
    pub fn add_row(&self, row: usize, worths: &mut Worths) {
        for &(col, chance) in &self.rows[row] {
            let lines = lines_through(Cell::new(row, col), self.rows.len());
            worths.iter_mut().zip(lines).for_each(|(worths, line)| worths[line] += chance);
        }
    }

    /// The expected number of safe cells in `row`, if the lines of each of these `kinds` are
    /// unattacked with the chances in `worths`.
    pub fn safe_cells(&self, row: usize, worths: &Worths, kinds: Range<usize>) -> f64 {
        let safety = |&(col, _): &(usize, f64)| -> f64 {
            let lines = lines_through(Cell::new(row, col), self.rows.len());
            kinds.clone().map(|kind| worths[kind][lines[kind]]).product()
        };
        self.rows[row].iter().map(safety).sum()
    }
}
