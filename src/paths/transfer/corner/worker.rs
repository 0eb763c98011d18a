//! One thread of the processor: crosses columns, applies the right quarters, and multiplies.

use std::sync::Arc;

use fearless_simd::Level;
use num_bigint::BigInt;

use super::compile::{Column, Compiler, Quarter};
use super::counters::Counters;
use super::kernel::{Kernel, Source};
use super::patterns::{Lanes, Place};
use super::product::product;
use super::stage::{Programs, Stage};
use crate::paths::transfer::cpu::Counter;
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::rule::Strand;
use crate::paths::transfer::side::Pattern;
use crate::run::Context;
use crate::{Error, Result};

/// One thread's memory, kept from item to item.
pub struct Worker<C: Counter, const N: usize> {
    compiler: Arc<Compiler<Programs>>,
    pub kernel: Kernel<C, N>,
    /// Counters that are not in use: the left quarter's, and then each hook's, as they keep its size.
    spare: Vec<Vec<Counters<C::Lane, N>>>,
}

/// A column that has run.
pub struct Swept<L, const N: usize> {
    counters: Counters<L, N>,
    column: Arc<Column<Stage>>,
}

impl<L, const N: usize> Swept<L, N> {
    /// The vector where it sent `strand` across the seam.
    fn output(&self, strand: Strand) -> Source<'_, L, N> {
        let Self { counters, column } = self;
        Source { counters, stage: column.last(), port: column.port(strand) }
    }
}

impl<C: Counter, const N: usize> Lanes for Worker<C, N> {
    const LANES: usize = N;

    type Swept = Swept<C::Lane, N>;
    type Stop = Error;

    fn start(&mut self, first: Place) -> Result<Self::Swept> {
        let mut start = self.zeros(first);
        // The first state has no strands and no ends.
        let mut slot = Vec::new();
        start.column.last().addresses(0, 0, [0..1, 0..1], &mut slot);
        start.counters.set_one(slot[0] as usize);
        Ok(start)
    }

    fn cross(&mut self, place: Place, before: (&Self::Swept, Strand)) -> Result<Self::Swept> {
        let column = self.compiler.column(place);
        Ok(Swept { counters: self.run(&column.stages, &[before.0.output(before.1)], 0), column })
    }

    fn join(
        &mut self,
        batch: Option<Self::Swept>,
        lane: usize,
        place: Place,
        (before, strand): (&Self::Swept, Strand),
    ) -> Result<Self::Swept> {
        let mut batch = batch.unwrap_or_else(|| self.zeros(place));
        let copied = self.run(&batch.column.stages, &[before.output(strand)], 0);
        batch.counters.copy_lane(&copied, lane);
        self.spare[0].push(copied);
        Ok(batch)
    }

    fn meet(
        &mut self,
        lefts: &[(&Self::Swept, Strand)],
        class: Class,
        xs: &[Pattern],
        context: &Context,
    ) -> Result<BigInt> {
        let Some(quarters) = self.compiler.right_quarters(class) else { return Ok(BigInt::ZERO) };
        let mut results = Vec::new();
        for (quarter, (left, strand)) in quarters.iter().zip(lefts) {
            results.push(self.apply(quarter, left.output(*strand), 0, context)?);
        }
        let halves = [0, results.len() - 1].map(|index| Source {
            counters: &results[index],
            stage: quarters[index].last(),
            port: 0,
        });
        let count = product(&mut self.kernel, &self.compiler.seam, halves, class, xs);
        self.spare[1].extend(results);
        Ok(count)
    }

    fn recycle(&mut self, swept: Self::Swept) {
        self.spare[0].push(swept.counters);
    }
}

impl<C: Counter, const N: usize> Worker<C, N> {
    pub fn new(compiler: Arc<Compiler<Programs>>, counter: C, level: Level) -> Self {
        Self { compiler, kernel: Kernel::new(counter, level), spare: Vec::new() }
    }

    /// Zeros before `place`, as a copy would leave them.
    fn zeros(&mut self, place: Place) -> Swept<C::Lane, N> {
        let (mut counters, column) = (self.take(0), self.compiler.copy(place));
        counters.set_zero(column.last().slots);
        Swept { counters, column }
    }

    /// The hook recursion.
    fn apply(
        &mut self,
        quarter: &Quarter<Stage>,
        source: Source<C::Lane, N>,
        level: usize,
        context: &Context,
    ) -> Result<Counters<C::Lane, N>> {
        let counters = self.run(&quarter.column, &[source], level + 1);
        if quarter.inner.is_empty() {
            return Ok(counters);
        }
        context.check_cancelled()?;
        let stage = &quarter.column[quarter.column.len() - 1];
        let mut results: [Counters<C::Lane, N>; 4] = Default::default();
        for (port, inner) in quarter.inner.iter().enumerate() {
            results[port] =
                self.apply(inner, Source { counters: &counters, stage, port }, level + 1, context)?;
        }
        self.spare[level + 1].push(counters);
        let len = quarter.inner.len();
        let sources: [_; 4] = std::array::from_fn(|index| Source {
            counters: &results[index % len],
            stage: quarter.inner[index % len].last(),
            port: 0,
        });
        let counters = self.run(&quarter.row, &sources[..len], level + 1);
        self.spare[level + 2].extend(results.into_iter().take(len));
        Ok(counters)
    }

    /// Crosses a line.
    fn run(
        &mut self,
        stages: &[Stage],
        sources: &[Source<C::Lane, N>],
        level: usize,
    ) -> Counters<C::Lane, N> {
        let mut counters = self.take(level);
        self.kernel.run(&stages[0], sources, &mut counters);
        if let [first, second] = stages {
            let mut next = self.take(level);
            self.kernel.run(
                second,
                &[Source { counters: &counters, stage: first, port: 0 }],
                &mut next,
            );
            self.spare[level].push(std::mem::replace(&mut counters, next));
        }
        counters
    }

    fn take(&mut self, level: usize) -> Counters<C::Lane, N> {
        self.spare.resize_with(self.spare.len().max(level + 1), Vec::new);
        self.spare[level].pop().unwrap_or_default()
    }
}
