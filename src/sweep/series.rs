//! Sweeps from the root to the last step, one after another, with saving and resuming.

use std::io::{self, Read};

use num_bigint::BigUint;

use super::Step;
use super::advance::advance;
use super::budget::Budget;
use super::layer::{Layer, read_list, write_list};
use crate::Result;
use crate::run::Context;

/// Changes with the layout of pages, and with the hash that deals groups to buckets.
const SAVED_FORMAT: u32 = 1;

/// The shape of each state after the last step, and the number of ways to reach it.
pub type Finals<Shape> = Vec<(Shape, BigUint)>;

/// Sweeps that make up one work item.
pub struct Series<'a> {
    /// The number of sweeps.
    pub sweeps: usize,
    /// Names all that the layers depend on besides the question. Without it nothing is saved.
    pub label: Option<&'a str>,
    /// Hears the numbers of a sweep and of its step as that starts.
    pub on_step: &'a dyn Fn(usize, usize),
}

impl Series<'_> {
    /// Runs each sweep from the root shape and through the steps that `sweep` gives for its number.
    /// A layer that would pass the memory budget ends it with
    /// [`Error::TooLarge`](crate::Error::TooLarge).
    pub fn run<S: Step, Steps: ExactSizeIterator<Item = S>>(
        &self,
        context: &Context,
        sweep: impl Fn(usize) -> (S::Shape, Steps),
    ) -> Result<Vec<Finals<S::Shape>>> {
        let label = self.label.map(|label| format!("{label}, layer format {SAVED_FORMAT}"));
        // The last layer of every sweep that has begun.
        let mut layers = label.as_ref().map_or(Ok(Vec::new()), |label| resume(label, context))?;
        for index in layers.len().saturating_sub(1)..self.sweeps {
            let (root, steps) = sweep(index);
            if layers.len() == index {
                layers.push(Layer::root(root));
            }
            let finished_bytes: usize = layers[..index].iter().map(Layer::bytes).sum();
            let step_count = steps.len();
            let mut steps = steps.skip(layers[index].steps_done).peekable();
            while let Some(step) = steps.next() {
                context.check_cancelled()?;
                let layer = layers.pop().expect("the sweep has begun");
                let Layer { steps_done, states, .. } = layer;
                (self.on_step)(index, steps_done);
                let position =
                    || format!("at step {} of {step_count}, with {states} states", steps_done + 1);
                let budget = Budget::new(context, finished_bytes + layer.bytes(), &position);
                layers.push(advance(layer, &step, steps.peek(), &budget)?);
                context.visited(states as u64);
                if let Some(label) = &label {
                    let bytes = || finished_bytes + layers[index].bytes();
                    context
                        .offer_state(label, bytes, |file| write_list(file, &layers, Layer::write));
                }
            }
        }
        Ok(layers.iter().map(Layer::counts).collect())
    }
}

/// The saved layers, if any. If they do not fit, starting over would only end at the same place.
fn resume(label: &str, context: &Context) -> Result<Vec<Layer>> {
    let budget = Budget::new(context, 0, &|| "as it read its saved state".into());
    let claim = |bytes| budget.claim(bytes).map_err(io::Error::other);
    let read = |file: &mut dyn Read| read_list(file, |file| Layer::read(file, &claim));
    context.saved_state(label, read).map_or_else(|| budget.claim(0).map(|()| Vec::new()), Ok)
}
