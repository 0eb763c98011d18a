//! The `pieces` command.

use super::args::OutputArgs;
use super::failure::Result;

#[derive(clap::Args)]
pub struct PiecesArgs {}

pub fn run(_: &PiecesArgs, _: OutputArgs) -> Result<()> {
    todo!()
}
