//! Sets of cells as bit masks of any length.

use std::ops::{BitAnd, BitOr, Not};

/// A set of cell indices.
pub trait Bits:
    Copy
    + Eq
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;
    const CAPACITY: usize;

    fn only(index: usize) -> Self;
    /// Each index plus `distance`, which is less than the capacity.
    fn up(self, distance: usize) -> Self;
    /// Each index minus `distance`, which is less than the capacity.
    fn down(self, distance: usize) -> Self;
    /// The lowest index of a set that is not empty.
    fn first(self) -> usize;
    fn without_first(self) -> Self;
    fn len(self) -> u32;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has_several(self) -> bool {
        !self.without_first().is_empty()
    }

    #[inline(always)]
    fn only_first(self) -> Self {
        self & !self.without_first()
    }

    fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        indices.into_iter().fold(Self::EMPTY, |set, index| set | Self::only(index))
    }

    #[inline(always)]
    fn indices(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self), |rest| Some(rest.without_first()));
        rests.take_while(|rest| !rest.is_empty()).map(Self::first)
    }
}

macro_rules! integer_bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            const EMPTY: Self = 0;
            const CAPACITY: usize = Self::BITS as usize;

            #[inline(always)]
            fn only(index: usize) -> Self {
                1 << index
            }
            #[inline(always)]
            fn up(self, distance: usize) -> Self {
                self << distance
            }
            #[inline(always)]
            fn down(self, distance: usize) -> Self {
                self >> distance
            }
            #[inline(always)]
            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }
            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
            #[inline(always)]
            fn len(self) -> u32 {
                self.count_ones()
            }
        }
    )*};
}
integer_bits!(u64, u128);

/// `N` words, the lowest indices first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Wide<N> {
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    /// The 128 bits from the word at `index` up. Words out of range are 0.
    #[inline(always)]
    fn pair(&self, index: usize) -> u128 {
        u128::from(self.word(index.wrapping_add(1))) << 64 | u128::from(self.word(index))
    }
}

impl<const N: usize> Bits for Wide<N> {
    const EMPTY: Self = Self([0; N]);
    const CAPACITY: usize = 64 * N;

    #[inline(always)]
    fn only(index: usize) -> Self {
        let mut set = Self::EMPTY;
        set.0[index / 64] = 1 << (index % 64);
        set
    }
    #[inline(always)]
    fn up(self, distance: usize) -> Self {
        Self(std::array::from_fn(|i| {
            (self.pair(i.wrapping_sub(distance / 64 + 1)) << (distance % 64) >> 64) as u64
        }))
    }
    #[inline(always)]
    fn down(self, distance: usize) -> Self {
        Self(std::array::from_fn(|i| (self.pair(i + distance / 64) >> (distance % 64)) as u64))
    }
    #[inline(always)]
    fn first(self) -> usize {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * index + self.0[index].first()
    }
    #[inline(always)]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
    #[inline(always)]
    fn without_first(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word = word.without_first();
        }
        self
    }
}

impl<const N: usize> BitAnd for Wide<N> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl<const N: usize> BitOr for Wide<N> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl<const N: usize> Not for Wide<N> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
