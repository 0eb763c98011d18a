//! From counts of any size to shades and short labels.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// Counts further apart than this factor get a logarithmic scale.
const LINEAR_RATIO: u32 = 100;
/// The shades that a linear scale tells apart.
const SHADES: u32 = 1 << 16;
/// Each is darker than the last, so that the order survives greyscale print.
const RAMP: [[f64; 3]; 4] =
    [[250.0, 240.0, 175.0], [135.0, 205.0, 160.0], [45.0, 135.0, 175.0], [30.0, 45.0, 115.0]];

/// The range of the counts other than 0, which is set apart: it means impossible, not rare.
pub struct Scale {
    pub least: BigUint,
    pub most: BigUint,
    pub has_zero: bool,
}

impl Scale {
    pub fn new(counts: &[BigUint]) -> Self {
        let positive = || counts.iter().filter(|count| !count.is_zero());
        Self {
            least: positive().min().cloned().unwrap_or_default(),
            most: positive().max().cloned().unwrap_or_default(),
            has_zero: counts.iter().any(BigUint::is_zero),
        }
    }

    pub fn is_logarithmic(&self) -> bool {
        self.most > &self.least * LINEAR_RATIO
    }

    /// Where `count` lies, from 0 to 1, unless it is 0.
    pub fn level(&self, count: &BigUint) -> Option<f64> {
        if count.is_zero() {
            None
        } else if self.least == self.most {
            Some(0.5)
        } else if self.is_logarithmic() {
            Some((log2(count) - log2(&self.least)) / (log2(&self.most) - log2(&self.least)))
        } else {
            let shade = (count - &self.least) * SHADES / (&self.most - &self.least);
            Some(shade.to_f64()? / f64::from(SHADES))
        }
    }

    /// The labels of the least and the most, with enough digits to differ where a few more will do.
    pub fn end_labels(&self) -> [String; 2] {
        let labels = |digits| [&self.least, &self.most].map(|count| rounded(count, digits));
        (4..=12).map(labels).find(|[least, most]| least != most).unwrap_or_else(|| labels(4))
    }
}

fn log2(count: &BigUint) -> f64 {
    let dropped = count.bits().saturating_sub(64);
    (count >> dropped).to_f64().map_or(0.0, f64::log2) + dropped as f64
}

/// The red, green and blue of a level from 0 to 1.
pub fn colour(level: f64) -> [u8; 3] {
    let along = level * (RAMP.len() - 1) as f64;
    let stop = (along as usize).min(RAMP.len() - 2);
    let (from, to) = (RAMP[stop], RAMP[stop + 1]);
    [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * (along - stop as f64)) as u8)
}

/// `count` in full if that is about as short as `digits` significant digits, as in `2.35e17`.
pub fn rounded(count: &BigUint, digits: usize) -> String {
    let full = count.to_string();
    if full.len() <= digits + 4 {
        return full;
    }
    let half = BigUint::from(10u8).pow((full.len() - digits - 1) as u32) * 5u8;
    let raised = (count + half).to_string();
    format!("{}.{}e{}", &raised[..1], &raised[1..digits], raised.len() - 1)
}
