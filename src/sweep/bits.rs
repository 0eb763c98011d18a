//! The integers that states and short counts are packed into.

use num_traits::PrimInt;

/// An unsigned integer that is stored with its lowest byte first.
pub trait Bits: PrimInt + Default + From<u64> + Into<u128> + Send + Sync {
    /// Its size.
    const BYTES: usize = size_of::<Self>();

    /// The number at the start of `bytes`.
    fn load(bytes: &[u8]) -> Self;

    /// Overwrites the start of `bytes`.
    fn store(self, bytes: &mut [u8]);

    /// The mask of the lowest `count` bytes.
    #[inline]
    fn low_bytes(count: usize) -> Self {
        if count < Self::BYTES { !(Self::max_value() << (8 * count)) } else { Self::max_value() }
    }

    /// Its size without leading zero bytes.
    #[inline]
    fn used_bytes(self) -> usize {
        Self::BYTES - self.leading_zeros() as usize / 8
    }

    /// A hash that is the same on every machine, because saved layers are arranged by it.
    #[inline]
    fn scrambled(self) -> u64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let fold = |word: u64| {
            let product = u128::from(word) * u128::from(GOLDEN_RATIO);
            product as u64 ^ (product >> 64) as u64
        };
        let wide: u128 = self.into();
        fold(wide as u64 ^ fold((wide >> 64) as u64))
    }

    /// One of `parts` parts, chosen by the half of the hash that tables do not use.
    #[inline]
    fn part(self, parts: usize) -> usize {
        ((u64::from(self.scrambled() as u32) * parts as u64) >> 32) as usize
    }
}

macro_rules! impl_bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            #[inline]
            fn load(bytes: &[u8]) -> Self {
                Self::from_le_bytes(*bytes.first_chunk().expect("pages are padded"))
            }

            #[inline]
            fn store(self, bytes: &mut [u8]) {
                *bytes.first_chunk_mut().expect("pages are padded") = self.to_le_bytes();
            }
        }
    )*};
}

impl_bits!(u64, u128);
