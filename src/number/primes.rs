//! Primes for use as moduli.

/// The odd primes below `limit`, largest first.
pub fn primes_below(limit: u32) -> impl Iterator<Item = u32> {
    let is_prime = |n: &u32| (3..=n.isqrt()).step_by(2).all(|divisor| !n.is_multiple_of(divisor));
    (3..limit).rev().filter(|n| n % 2 == 1).filter(is_prime)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_primes_downward() {
        assert!(primes_below(30).eq([29, 23, 19, 17, 13, 11, 7, 5, 3]));
        assert!(primes_below(1 << 31).take(2).eq([2_147_483_647, 2_147_483_629]));
    }
}
