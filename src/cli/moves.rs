//! The `moves` command.

use super::args::OutputArgs;
use super::failure::Result;

#[derive(clap::Args)]
pub struct MovesArgs {}

pub fn run(_: &MovesArgs, _: OutputArgs) -> Result<()> {
    todo!()
}
