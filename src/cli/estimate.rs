//! `--estimate`.

use super::args::{Command, OutputArgs};
use super::failure::Result;

#[derive(clap::Args)]
pub struct EstimateArgs {
    /// Estimate the count
    #[arg(long, group = "random")]
    pub estimate: bool,
}

/// `None` unless an estimate is asked for.
pub fn run(_: &Command, _: OutputArgs) -> Option<Result<()>> {
    None
}
