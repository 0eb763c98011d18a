//! Monte Carlo estimates.
