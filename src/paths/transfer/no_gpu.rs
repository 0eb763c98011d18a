//! What stands in for the GPU back end in a build without it.

use super::corner::Choice;
use super::engine::Sweep;
use crate::run::{Items, Plan, Runner};
use crate::{Error, Result};

/// There is none to be had.
pub enum Planner {}

impl Planner {
    pub fn new(_: &Runner) -> Result<Self> {
        let message = "`device`: this build has no GPU support; install with `--features gpu`";
        Err(Error::Input(message.into()))
    }

    pub fn offer(&self, _: Sweep, _: &Items) -> Result<Plan, f64> {
        match *self {}
    }

    pub fn corner(&self, _: Choice, _: Option<u64>) -> Result<Plan> {
        match *self {}
    }

    pub fn refusal(&self, _: f64) -> Error {
        match *self {}
    }
}
