//! Lines on standard output and standard error. Neither panics if its reader has gone.

use std::fmt::Display;
use std::io::{self, Write};

use super::failure::{Failure, Result};

/// Prints a result at once.
pub fn print(text: impl Display) -> Result<()> {
    io::stdout().write_all(format!("{text}\n").as_bytes()).map_err(Failure::Output)
}

/// Prints a message.
pub fn tell(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// `count` and a noun that agrees with it.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
