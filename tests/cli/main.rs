//! The binary, as users run it.
#![cfg(feature = "cli")]

mod binary;
#[cfg(unix)]
mod checkpoints;
mod commands;
mod shards;
