//! Sweeps a board's rows with one kind of counter.

use std::io::{self, Read};
use std::sync::Mutex;

use num_bigint::BigUint;

use super::counter::Counter;
use super::course::{Course, HalfRow};
use super::kernel::Kernel;
use super::layer::Layer;
use super::lookup::StateSum;
use super::meet::meet;
use super::steps::Steps;
use crate::Result;
use crate::board::Cell;
use crate::run::Context;

/// Takes layers across rows and joins them.
pub struct Sweeper<'a, C: Counter, const N: usize> {
    counter: C,
    steps: Steps,
    /// One for each thread.
    kernels: Vec<Mutex<Kernel<C, N>>>,
    pub context: &'a Context<'a>,
}

impl<'a, C: Counter, const N: usize> Sweeper<'a, C, N> {
    pub fn new(counter: C, context: &'a Context<'a>) -> Self {
        let runner = context.runner();
        let kernel = |_| Mutex::new(Kernel::new(counter, runner.settings().instructions.level()));
        Self {
            counter,
            steps: Steps::new(N),
            kernels: (0..runner.threads()).map(kernel).collect(),
            context,
        }
    }

    /// The layer above the first row.
    pub fn start(&mut self, course: &Course) -> Layer<C::Lane, N> {
        Layer::start(self.steps.layout(&course.cut_below(0)))
    }

    /// Reads the layer below `rows` rows.
    pub fn read(
        &mut self,
        course: &Course,
        rows: usize,
        file: &mut dyn Read,
    ) -> io::Result<Layer<C::Lane, N>> {
        Layer::read(self.steps.layout(&course.cut_below(rows)), file)
    }

    /// Names all that a saved layer depends on, besides the problem and the route.
    pub fn label(&self) -> String {
        let order = if cfg!(target_endian = "little") { "le" } else { "be" };
        format!("{}, {}{order} in tiles of {N}", self.counter, std::any::type_name::<C::Lane>())
    }

    /// Takes `layer` from above `row` to below it, with a free end forced to lie on `end`.
    pub fn cross(
        &mut self,
        course: &Course,
        layer: Layer<C::Lane, N>,
        row: usize,
        end: Option<Cell>,
    ) -> Result<Layer<C::Lane, N>> {
        course
            .half_rows(row, end)
            .into_iter()
            .try_fold(layer, |layer, half_row| self.cross_half(layer, half_row))
    }

    /// Takes `layer` across the half row with this index.
    pub fn step(
        &mut self,
        course: &Course,
        layer: Layer<C::Lane, N>,
        step: usize,
    ) -> Result<Layer<C::Lane, N>> {
        let [first, second] = course.half_rows(step / 2, None);
        self.cross_half(layer, if step.is_multiple_of(2) { first } else { second })
    }

    fn cross_half(
        &mut self,
        layer: Layer<C::Lane, N>,
        half_row: HalfRow,
    ) -> Result<Layer<C::Lane, N>> {
        let step = self.steps.step(half_row, &layer.layout);
        self.context.visited(step.after.states() as u64);
        layer.advance(&step, &self.kernels, self.context)
    }

    /// The count that `sum` stands for.
    pub fn finish(&self, sum: &StateSum) -> BigUint {
        self.counter.finish(sum.value(self.counter.limb_bits().unwrap_or(0)))
    }

    /// The count, from the layers that meet on one cut, swept from the top and from the bottom.
    pub fn meet(&self, course: &Course, layers: [&Layer<C::Lane, N>; 2]) -> Result<BigUint> {
        let limb_bits = self.counter.limb_bits().unwrap_or(0);
        Ok(self.counter.finish(meet(&course.problem, layers, limb_bits, self.context)?))
    }
}
