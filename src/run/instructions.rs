//! The vector instructions that the kernels use.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::Error;

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy)]
pub struct InstructionSet {
    name: &'static str,
    level: Level,
}

impl InstructionSet {
    /// Every set that this processor has, the widest first.
    pub fn available() -> Vec<Self> {
        let mut levels = Vec::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend([
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
        ]);
        levels.push(("baseline", Some(Level::baseline())));
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub(crate) fn level(self) -> Level {
        self.level
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available()[0]
    }
}

impl FromStr for InstructionSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let sets = Self::available();
        sets.iter().copied().find(|set| set.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = sets.iter().map(|set| set.name).collect();
            Error::Input(format!("this processor has {}", names.join(", ")))
        })
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Asks for `value` to be brought into cache.
#[inline(always)]
pub fn prefetch<T>(value: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(value)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads and writes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(value.as_ptr().cast::<i8>().wrapping_add(offset)) };
    }
    let _ = value;
}
