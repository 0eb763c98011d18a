//! The numbers that a layer keeps for its states.

use num_bigint::BigUint;

/// A count of ways. The default is 0.
pub trait Counter: Default + From<u8> + Send + Sync {
    /// Adds `weight` times `other`, or returns `None` if the sum does not fit.
    fn add_multiple(&mut self, other: &Self, weight: u64) -> Option<()>;

    /// The memory that it owns beyond its own size.
    fn heap_bytes(&self) -> f64 {
        0.0
    }
}

impl Counter for u64 {
    fn add_multiple(&mut self, other: &Self, weight: u64) -> Option<()> {
        self.checked_add(other.checked_mul(weight)?).map(|sum| *self = sum)
    }
}

impl Counter for u128 {
    fn add_multiple(&mut self, other: &Self, weight: u64) -> Option<()> {
        self.checked_add(other.checked_mul(weight.into())?).map(|sum| *self = sum)
    }
}

impl Counter for BigUint {
    fn add_multiple(&mut self, other: &Self, weight: u64) -> Option<()> {
        match weight {
            1 => *self += other,
            _ => *self += other * weight,
        }
        Some(())
    }

    fn heap_bytes(&self) -> f64 {
        digit_bytes(self.bits() as f64)
    }
}

/// The heap memory of a big integer, with the spare room that growing leaves.
pub fn digit_bytes(bits: f64) -> f64 {
    16.0 + 1.5 * bits / 8.0
}
