//! Residues, their moduli, and the Chinese remainder theorem.

mod crt;
mod primes;

pub use crt::{Residues, SPARE_BITS};
pub use primes::primes_below;
