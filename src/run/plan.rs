//! A count as a list of independent work items and a way to merge their results.

use num_bigint::BigUint;

use super::Context;
use crate::Result;

/// What a count or one of its work items yields: one number, a polynomial's coefficients, or a
/// number for each cell.
pub type Counts = Vec<BigUint>;

type Job = dyn Fn(usize, &Context) -> Result<Counts> + Send + Sync;

/// How a count divides into work items. It never depends on the thread count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Items {
    /// This many items, one thread each, whose results add up.
    Search(usize),
    /// One item, parallel inside.
    Sweep,
    /// One sweep for each of these coprime moduli, until the residues confirm the counts.
    Residues(Vec<u64>),
}

impl Items {
    /// The number of work items.
    pub fn count(&self) -> usize {
        match self {
            Self::Search(count) => *count,
            Self::Sweep => 1,
            Self::Residues(moduli) => moduli.len(),
        }
    }
}

/// What a count is expected to cost.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Forecast {
    /// Peak memory.
    pub bytes: f64,
    /// Time on one thread.
    pub core_seconds: f64,
}

/// A count that is ready to run.
pub struct Plan {
    /// The method's name, as `--json` prints it.
    pub method: &'static str,
    /// The work items.
    pub items: Items,
    /// The expected cost.
    pub forecast: Forecast,
    /// The merged counts are divided by this, as Burnside's lemma needs.
    pub divisor: u32,
    /// The divided counts are reduced modulo this.
    pub modulus: Option<BigUint>,
    pub(super) job: Box<Job>,
}

impl Plan {
    /// A plan whose `job` computes the work item with a given index.
    pub fn new(
        method: &'static str,
        items: Items,
        forecast: Forecast,
        job: impl Fn(usize, &Context) -> Result<Counts> + Send + Sync + 'static,
    ) -> Self {
        Self { method, items, forecast, divisor: 1, modulus: None, job: Box::new(job) }
    }

    /// A plan for counts that a short argument has already settled.
    pub fn settled(method: &'static str, counts: Counts) -> Self {
        Self::new(method, Items::Sweep, Forecast::default(), move |_, _| Ok(counts.clone()))
    }

    /// The expected wall-clock time on `threads` threads.
    pub fn seconds(&self, threads: usize) -> f64 {
        self.forecast.core_seconds / threads as f64
    }
}
