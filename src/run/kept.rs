//! What a plan's work items share or hand on. It is freed when the run ends, so a plan that has
//! run leaves its memory to the next, as a double check and the parts of a count need.

use std::sync::{Arc, Mutex, Weak};

use super::Context;
use crate::Result;

/// Owns the values of every [`Kept`] that one run has used.
#[derive(Default)]
pub(super) struct Store(Mutex<Vec<Arc<dyn Send + Sync>>>);

/// A value that the first item to need it makes.
pub struct Kept<T>(Mutex<Weak<T>>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Send + Sync + 'static> Kept<T> {
    /// Other items wait while `make` runs, so it must not hand work to their threads.
    pub fn get(&self, context: &Context, make: impl FnOnce() -> T) -> Arc<T> {
        let mut kept = self.0.lock().unwrap();
        kept.upgrade().unwrap_or_else(|| {
            let value = Arc::new(make());
            *kept = Arc::downgrade(&value);
            context.store.0.lock().unwrap().push(value.clone());
            value
        })
    }
}

/// Memory that an item has to itself, and leaves to a later one.
pub struct Workspaces<T>(Kept<Mutex<Vec<T>>>);

impl<T> Default for Workspaces<T> {
    fn default() -> Self {
        Self(Kept::default())
    }
}

impl<T: Send + 'static> Workspaces<T> {
    /// Does `work` in an idle workspace, or else in one from `make`. One in which work has failed
    /// is not used again.
    pub fn with<R>(
        &self,
        context: &Context,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let idle = self.0.get(context, Mutex::default);
        let last = idle.lock().unwrap().pop();
        let mut workspace = last.map_or_else(make, Ok)?;
        let result = work(&mut workspace)?;
        idle.lock().unwrap().push(workspace);
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Forecast, Items, Plan, Runner, Settings};

    /// Each item counts the table and the workspaces that are in memory, of any plan.
    #[test]
    fn a_plan_that_has_run_holds_nothing() {
        let runner = Runner::new(Settings { threads: Some(1), ..Settings::default() }).unwrap();
        let token = Arc::new(());
        let [plan, check] = [(); 2].map(|()| {
            let token = Arc::downgrade(&token);
            let (table, workspaces) = (Kept::default(), Workspaces::default());
            Plan::new("test", Items::Search(5), Forecast::default(), move |_, context| {
                table.get(context, || token.upgrade());
                let in_memory = |_: &mut _| Ok(vec![(token.strong_count() - 1).into()]);
                workspaces.with(context, || Ok(token.upgrade()), in_memory)
            })
        });
        for _ in 0..2 {
            assert_eq!(runner.run_checked(&plan, &check).unwrap().count(), &10u8.into());
            assert_eq!(Arc::strong_count(&token), 1);
        }
    }
}
