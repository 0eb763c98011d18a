//! How this machine compares with the one that forecasts are made for.
//!
//! Only the times that users are told go by it. Choices never do, so they are the same everywhere.

use std::sync::Mutex;

use hashbrown::HashMap;

use super::{Plan, Runner, Settings};
use crate::Result;

/// A count of fewer core seconds is not worth a trial.
const LEAST_SECONDS: f64 = 1.0;

/// Plans a short count that does the same kind of work as a long one.
pub type Trial = fn(&Runner) -> Result<Plan>;

/// By method, the time that its trial took over the forecast.
#[derive(Default)]
pub(super) struct Paces(Mutex<HashMap<&'static str, f64>>);

impl Runner {
    /// The wall-clock time of `plan`. If this runner only plans, a trial may correct it.
    pub(crate) fn seconds_here(&self, plan: &Plan) -> f64 {
        let seconds = plan.seconds(self.running_threads());
        let is_worth_it = self.settings().plans_only && plan.forecast.core_seconds > LEAST_SECONDS;
        let Some(trial) = plan.trial.filter(|_| is_worth_it) else { return seconds };
        let known = self.paces.0.lock().unwrap().get(plan.method).copied();
        // A machine without room for the trial can still plan for another.
        let Some(pace) = known.or_else(|| self.pace(trial).ok()) else { return seconds };
        self.paces.0.lock().unwrap().insert(plan.method, pace);
        pace * seconds
    }

    fn pace(&self, trial: Trial) -> Result<f64> {
        let Settings { instructions, cancel, .. } = self.settings().clone();
        let runner =
            Self::new(Settings { threads: Some(1), instructions, cancel, ..Settings::default() })?;
        let plan = trial(&runner)?;
        Ok(runner.run(&plan)?.stats.seconds / plan.seconds(1))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use super::*;
    use crate::run::{Forecast, Items};

    #[test]
    fn one_trial_corrects_the_long_forecasts_of_a_runner_that_only_plans() {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        fn forecast_at(core_seconds: f64) -> Plan {
            let forecast = Forecast { bytes: 0.0, core_seconds };
            let mut plan = Plan::new("test", Items::Sweep, forecast, |_, _| {
                RUNS.fetch_add(1, Relaxed);
                std::thread::sleep(Duration::from_millis(3));
                Ok(Vec::new())
            });
            plan.trial = Some(|_| Ok(forecast_at(0.001)));
            plan
        }
        let runner = |plans_only| {
            Runner::new(Settings { threads: Some(2), plans_only, ..Settings::default() }).unwrap()
        };
        assert_eq!(runner(false).seconds_here(&forecast_at(200.0)), 100.0);
        let runner = runner(true);
        assert_eq!((runner.seconds_here(&forecast_at(0.5)), RUNS.load(Relaxed)), (0.25, 0));
        let seconds = runner.seconds_here(&forecast_at(200.0));
        assert!(seconds >= 300.0, "{seconds}");
        assert_eq!(
            (runner.seconds_here(&forecast_at(400.0)), RUNS.load(Relaxed)),
            (2.0 * seconds, 1)
        );
    }
}
