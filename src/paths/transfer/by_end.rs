//! The count with an end on each cell.
//!
//! All cells of a row share the layers above and below it, so each cell costs one row and one
//! meeting.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

use super::counter::Counter;
use super::layer::Layer;
use super::rewind::Rewind;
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
    let mut walk = Walk { sweeper, route, label, cells, counts, above: None };

    if let (Some(first), Some(last)) = (walk.cells.get(walk.counts.len()), walk.cells.last()) {
        let rows_below = route.down.rows() - 1 - last.row..route.down.rows() - first.row;
        let bottom = walk.sweeper.start(route.up());
        let below = walk.advance_over(bottom, 0..rows_below.start)?;
        walk.rewind(&below, rows_below)?;
    }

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
    /// The sweep from the top, and the number of rows that it has crossed.
    above: Option<(Layer<C::Lane, N>, usize)>,
}

impl<C: Counter, const N: usize> Rewind for Walk<'_, '_, C, N> {
    type Layer = Layer<C::Lane, N>;

    fn advance(&mut self, below: Self::Layer, row: usize) -> Result<Self::Layer> {
        self.sweeper.cross(self.route.up(), below, row, None)
    }

    /// Counts the cells of the row above `below`.
    fn visit(&mut self, below: &Self::Layer, rows_below: usize) -> Result<()> {
        let down = &self.route.down;
        let row = down.rows() - 1 - rows_below;
        let (above, crossed) = self.above.take().unwrap_or_else(|| (self.sweeper.start(down), 0));
        let above = (crossed..row)
            .try_fold(above, |layer, row| self.sweeper.cross(down, layer, row, None))?;
        while let Some(&cell) = self.cells.get(self.counts.len()).filter(|cell| cell.row == row) {
            let ended = self.sweeper.cross(down, above.clone(), row, Some(cell))?;
            self.counts.push(self.sweeper.meet(down, [&ended, below])?);
            self.report();
        }
        self.above = Some((above, row));
        Ok(())
    }
}

impl<C: Counter, const N: usize> Walk<'_, '_, C, N> {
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
