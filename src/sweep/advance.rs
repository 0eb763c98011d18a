//! One step, shared among threads.
//!
//! Buckets hold whole groups, so each can take the step alone and be freed at once: the two layers
//! together take little more memory than the larger.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::Step;
use super::budget::Budget;
use super::layer::{Bucket, Layer};
use super::output::Output;
use super::worker::{Share, Worker};
use crate::Result;

/// A bucket of this size stays in cache with its tables, and is worth waking a thread for.
const BUCKET_BYTES: usize = 1 << 15;
/// With more buckets, writing to them all misses the cache and the TLB too often.
const MOST_BUCKETS: usize = 1024;
/// Each thread leaves each bucket a part-filled page, so it should fill several.
const PAGES_PER_BUCKET: usize = 8;
const PAGE_BYTES: std::ops::RangeInclusive<usize> = 1 << 10..=1 << 16;
/// A bucket is shared if it is more than this fraction of a thread's work.
const TASKS_PER_THREAD: usize = 2;

/// The layer that `step` makes of `layer`, arranged for the `next` step.
pub fn advance<S: Step>(
    layer: Layer,
    step: &S,
    next: Option<&S>,
    budget: &Budget,
) -> Result<Layer> {
    let bytes = layer.bytes();
    let buckets = (bytes / BUCKET_BYTES).clamp(1, MOST_BUCKETS);
    let threads = budget.context().runner().threads().min(buckets);
    let page_bytes = (bytes / (buckets * threads * PAGES_PER_BUCKET)).next_power_of_two();
    let page_bytes = page_bytes.clamp(*PAGE_BYTES.start(), *PAGE_BYTES.end());

    let task_bytes = (bytes / (threads * TASKS_PER_THREAD)).max(2 * BUCKET_BYTES);
    let tasks = Mutex::new(tasks(layer.buckets, task_bytes));
    let next_task = || tasks.lock().expect("popping does not panic").pop();
    let work = |_| {
        let mut worker = Worker::new(step, next, budget);
        let mut output = Output::new(buckets, page_bytes);
        while let Some((bucket, share)) = next_task() {
            if let Err(error) = worker.advance(&bucket, share, &mut output) {
                while next_task().is_some() {}
                return Err(error);
            }
            if let Some(bucket) = Arc::into_inner(bucket) {
                budget.release(bucket.bytes());
            }
        }
        Ok(output)
    };
    let outputs: Vec<Output> = (0..threads).into_par_iter().map(work).collect::<Result<_>>()?;

    let states = outputs.iter().map(|output| output.states).sum();
    let mut buckets: Vec<Bucket> = (0..buckets).map(|_| Bucket::default()).collect();
    outputs.into_iter().for_each(|output| output.deliver(&mut buckets));
    Ok(Layer { steps_done: layer.steps_done + 1, states, buckets })
}

/// The buckets in shares of at most `task_bytes`. The largest is last, to be taken first.
fn tasks(mut buckets: Vec<Bucket>, task_bytes: usize) -> Vec<(Arc<Bucket>, Share)> {
    buckets.sort_by_cached_key(Bucket::bytes);
    let shares = |bucket: Bucket| {
        let (of, bucket) = (bucket.bytes().div_ceil(task_bytes), Arc::new(bucket));
        (0..of).map(move |index| (bucket.clone(), Share { index, of }))
    };
    buckets.into_iter().flat_map(shares).collect()
}
