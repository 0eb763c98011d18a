//! A count as a sum of terms, each with work items of its own.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::Result;
use crate::run::{Context, Forecast, Items, Plan};

/// One method's work on one position.
pub trait Term: Send + Sync {
    /// The method's name.
    fn method(&self) -> &'static str;

    /// The number of work items.
    fn items(&self) -> usize;

    /// The expected cost on `threads` threads, with 512-bit vectors if `slowdown` is 1.
    fn forecast(&self, threads: usize, slowdown: f64) -> Forecast;

    /// The items add up to this multiple of the term.
    fn divisor(&self) -> u32 {
        1
    }

    /// Computes one work item.
    fn count(&self, item: usize, context: &Context) -> Result<BigUint>;
}

/// What the allocator keeps in part-filled pages for `threads` threads, each with `bytes` in varied
/// buffers. [`Forecast::process_bytes`] allows for the first two.
pub fn allocator_slack(bytes: f64, threads: usize) -> f64 {
    (0.6 * bytes).min(7.5e6) * threads.saturating_sub(2) as f64
}

/// The plan for the mean of `terms`, named after the first.
pub fn mean(terms: Vec<Box<dyn Term>>, threads: usize, slowdown: f64) -> Plan {
    let mut forecast = Forecast::default();
    for term in &terms {
        let Forecast { bytes, core_seconds } = term.forecast(threads, slowdown);
        forecast.bytes += bytes;
        forecast.core_seconds += core_seconds;
    }
    let method = terms[0].method();
    let items = Items::Search(terms.iter().map(|term| term.items()).sum());
    let common = terms.iter().fold(1, |common, term| term.divisor().lcm(&common));
    let divisor = common * terms.len() as u32;
    let mut plan = Plan::new(method, items, forecast, move |mut item, context| {
        for term in &terms {
            if item < term.items() {
                return Ok(vec![term.count(item, context)? * (common / term.divisor())]);
            }
            item -= term.items();
        }
        unreachable!("every item belongs to a term")
    });
    plan.divisor = divisor;
    plan
}
