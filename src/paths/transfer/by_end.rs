//! The count with an end on each cell.
//!
//! All cells of a row share the layers above and below it, so each cell costs one row and one
//! meeting. The layers below are wanted in the reverse of the order that a sweep makes them;
//! halving the range of rows keeps only a logarithmic number of them.

use std::io::{self, Read, Write};
use std::ops::Range;

use num_bigint::BigUint;

use super::counter::Counter;
use super::layer::Layer;
use super::route::Route;
use super::sweeper::Sweeper;
use crate::Result;
use crate::board::Cell;

/// For each cell of the turned board, holes included, the solutions with a free end there.
pub fn by_end<C: Counter, const N: usize>(
    sweeper: &mut Sweeper<C, N>,
    route: &Route,
) -> Result<Vec<BigUint>> {
    let orbits = route.down.problem.end_orbits();
    let label = format!("by end, {route}, {}", sweeper.label());
    let read = |file: &mut dyn Read| {
        let lines = io::read_to_string(file)?;
        lines.lines().map(|line| line.parse().map_err(io::Error::other)).collect()
    };
    let counts = sweeper.context.saved_state(&label, read).unwrap_or_default();
    let cells: Vec<Cell> = orbits.iter().map(|orbit| orbit[0]).collect();
    let mut walk = Walk { sweeper, route, label, cells, counts };

    let rows = 0..walk.cells.last().map_or(0, |cell| cell.row + 1);
    let (top, bottom) = (walk.sweeper.start(&route.down), walk.sweeper.start(route.up()));
    let below = walk.climb(bottom, rows.end..route.down.rows())?;
    walk.descend(rows, top, &below)?;

    let board = &route.down.problem.board;
    let mut counts = vec![BigUint::ZERO; board.area() as usize];
    for (orbit, count) in orbits.iter().zip(walk.counts) {
        orbit.iter().for_each(|&cell| counts[board.index(cell)] = count.clone());
    }
    Ok(counts)
}

struct Walk<'a, 'b, C: Counter, const N: usize> {
    sweeper: &'a mut Sweeper<'b, C, N>,
    route: &'a Route,
    label: String,
    /// The cells to count, in reading order.
    cells: Vec<Cell>,
    /// The counts of the first of them.
    counts: Vec<BigUint>,
}

impl<C: Counter, const N: usize> Walk<'_, '_, C, N> {
    /// Takes the layer below `rows` to above them.
    fn climb(&mut self, below: Layer<C::Lane, N>, rows: Range<usize>) -> Result<Layer<C::Lane, N>> {
        let up = self.route.up();
        rows.rev()
            .try_fold(below, |layer, row| self.sweeper.cross(up, layer, up.rows() - 1 - row, None))
    }

    /// The next cell to count, if it lies above `row`.
    fn next_above(&self, row: usize) -> Option<Cell> {
        self.cells.get(self.counts.len()).copied().filter(|cell| cell.row < row)
    }

    /// Counts the cells in `rows`, and takes the layer above them to below them.
    fn descend(
        &mut self,
        rows: Range<usize>,
        above: Layer<C::Lane, N>,
        below: &Layer<C::Lane, N>,
    ) -> Result<Layer<C::Lane, N>> {
        let down = &self.route.down;
        if rows.len() > 1 && self.next_above(rows.end).is_some() {
            let middle = rows.start.midpoint(rows.end);
            let below_middle = self.climb(below.clone(), middle..rows.end)?;
            let above_middle = self.descend(rows.start..middle, above, &below_middle)?;
            drop(below_middle);
            return self.descend(middle..rows.end, above_middle, below);
        }
        while let Some(cell) = self.next_above(rows.end) {
            let ended = self.sweeper.cross(down, above.clone(), cell.row, Some(cell))?;
            self.counts.push(self.sweeper.meet(down, [&ended, below])?);
            self.report();
        }
        rows.into_iter().try_fold(above, |layer, row| self.sweeper.cross(down, layer, row, None))
    }

    fn report(&self) {
        let context = self.sweeper.context;
        context.progress(self.counts.len() as f64 / self.cells.len() as f64);
        let bytes = || self.counts.iter().map(|count| count.bits() as usize / 3).sum();
        let write = |file: &mut dyn Write| {
            self.counts.iter().try_for_each(|count| writeln!(file, "{count}"))
        };
        context.offer_state(&self.label, bytes, write);
    }
}
