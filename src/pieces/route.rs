//! What all the methods for pieces have in common: two routes to a count, and a limit on its time.

use crate::run::{Forecast, Seconds};
use crate::{Error, Result};

/// Counts forecast to take longer than this on one thread are refused.
const MOST_CORE_SECONDS: f64 = 30.0 * 86_400.0;

/// Which of two decompositions a method uses. Each method says how its two differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    First = 0,
    Second = 1,
}

/// Refuses a count that would take too long.
pub fn require_time(forecast: Forecast) -> Result<()> {
    if forecast.core_seconds <= MOST_CORE_SECONDS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "this count is forecast to need {} of processor time, and the limit is {}; \
         try a smaller board, or fewer pieces",
        Seconds(forecast.core_seconds),
        Seconds(MOST_CORE_SECONDS)
    )))
}
