//! Visits the layers of a sweep from last to first.
//!
//! Keeping them all would take a layer's memory for each step. Halving the range of steps keeps a
//! logarithmic number, for a logarithmic factor in time.

use std::ops::Range;

use crate::Result;

/// Work that wants a sweep's layers backward.
pub trait Rewind {
    type Layer: Clone;

    /// Takes the layer before `step` to the one after.
    fn advance(&mut self, layer: Self::Layer, step: usize) -> Result<Self::Layer>;

    /// Uses the layer after this many steps.
    fn visit(&mut self, layer: &Self::Layer, steps: usize) -> Result<()>;

    fn advance_over(&mut self, layer: Self::Layer, steps: Range<usize>) -> Result<Self::Layer> {
        steps.into_iter().try_fold(layer, |layer, step| self.advance(layer, step))
    }

    /// Visits the layers after each number of steps in a range, given the first of them.
    fn rewind(&mut self, first: &Self::Layer, mut range: Range<usize>) -> Result<()> {
        while range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            let later = self.advance_over(first.clone(), range.start..middle)?;
            self.rewind(&later, middle..range.end)?;
            range.end = middle;
        }
        self.visit(first, range.start)
    }
}
