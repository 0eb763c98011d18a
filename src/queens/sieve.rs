//! The vector kernel: counts the pairs of placements from two lists that do not clash.
//!
//! One list, the members, is stored as bit sets: for each cell, a bit for each member that a queen
//! there would leave alone. The other list, the probes, is then compared with a whole vector of
//! members at once:
//!
//! ```text
//! for each probe:
//!     alive = all members
//!     for each cell of the probe:  alive &= spared[cell]
//!     count += popcount(alive)
//! ```
//!
//! Members come in groups that are counted apart. A 32-bit lane holds members of one group only.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::Result;
use crate::run::Context;

/// Members in a lane.
pub const LANE: usize = u32::BITS as usize;
/// Lanes in a stripe: four of the widest vectors, enough to keep the load ports busy.
pub const STRIPE: usize = 64;
/// No list that the sieve takes is this long, so a lane's count fits 32 bits and a group's 54.
const MAX_GROUP: usize = 1 << 27;

/// The two things, such as diagonals, that a queen on some cell keeps to herself, as small numbers.
pub type Claims = [u16; 2];

/// Placements of equally many queens.
#[derive(Clone, Copy)]
pub struct Placements<'a> {
    /// The number of queens in each.
    pub queens: usize,
    /// The numbers of their cells, one placement after another.
    pub cells: &'a [u16],
    /// For each placement, a bit for each of up to eight much-wanted claims that it makes. When
    /// members are sorted by these, whole stripes share some and most probes can skip them.
    pub marks: &'a [u8],
}

impl<'a> Placements<'a> {
    pub fn len(self) -> usize {
        self.marks.len()
    }

    /// The cells of one placement.
    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [u16] {
        &self.cells[index * self.queens..][..self.queens]
    }

    /// The placements from `start` up to `end`.
    #[inline(always)]
    pub fn slice(self, start: usize, end: usize) -> Self {
        let cells = &self.cells[start * self.queens..end * self.queens];
        Self { queens: self.queens, cells, marks: &self.marks[start..end] }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stripe([u32; STRIPE]);

/// Up to `STRIPE` lanes of members.
struct Block {
    /// A bit for each member.
    members: Stripe,
    /// For each cell of a probe, a bit for each member that makes neither of its claims.
    spared: Vec<Stripe>,
    /// The group of each lane in use.
    groups: Vec<u16>,
    /// The marks that all of the members have.
    marks: u8,
}

/// A list of placements, indexed by cell.
#[derive(Default)]
pub struct Sieve {
    blocks: Vec<Block>,
}

/// How many times longer the kernel takes at `level` than with 512-bit vectors.
pub fn slowdown(level: Level) -> f64 {
    match dispatch!(level, simd => lanes(simd)) {
        16.. => 1.0,
        8.. => 1.7,
        _ => 4.0,
    }
}

fn lanes<S: Simd>(_: S) -> usize {
    S::u32s::LEN
}

impl Sieve {
    /// Indexes `groups` of members. The two tables give the claims of each cell number, as the
    /// members and the probes use them.
    pub fn new<'a>(
        groups: impl Iterator<Item = Placements<'a>>,
        member_claims: &[Claims],
        probe_claims: &[Claims],
        context: &Context,
    ) -> Result<Self> {
        let mut lanes = Vec::new();
        for (group, members) in groups.enumerate() {
            assert!(members.len() < MAX_GROUP, "a group's count could overflow");
            let group = u16::try_from(group).expect("groups have 16-bit numbers");
            for start in (0..members.len()).step_by(LANE) {
                let lane = members.slice(start, members.len().min(start + LANE));
                lanes.push((lane.marks.iter().fold(!0, |all, marks| all & marks), group, lane));
            }
        }
        lanes.sort_by_key(|&(marks, ..)| marks);

        let last_claim = member_claims.iter().chain(probe_claims).flatten().max();
        let mut claimed = vec![[0; STRIPE]; last_claim.map_or(0, |&last| usize::from(last) + 1)];
        let blocks = lanes.chunks(STRIPE).map(|lanes| {
            context.check_cancelled()?;
            claimed.fill([0; STRIPE]);
            let mut members = Stripe([0; STRIPE]);
            for (lane, &(_, _, placements)) in lanes.iter().enumerate() {
                members.0[lane] = u32::MAX >> (LANE - placements.len());
                for member in 0..placements.len() {
                    for &cell in placements.get(member) {
                        for claim in member_claims[usize::from(cell)] {
                            claimed[usize::from(claim)][lane] |= 1 << member;
                        }
                    }
                }
            }
            let spared = probe_claims.iter().map(|claims| {
                let [first, second] = claims.map(|claim| &claimed[usize::from(claim)]);
                Stripe(std::array::from_fn(|lane| !(first[lane] | second[lane])))
            });
            Ok(Block {
                members,
                spared: spared.collect(),
                groups: lanes.iter().map(|&(_, group, _)| group).collect(),
                marks: lanes.iter().fold(!0, |all, (marks, ..)| all & marks),
            })
        });
        Ok(Self { blocks: blocks.collect::<Result<_>>()? })
    }

    /// The memory that a sieve takes for each member, if probes have `cells` cell numbers.
    pub fn member_bytes(cells: usize) -> f64 {
        (cells + 2) as f64 / 8.0
    }

    /// Adds to `pairs[g]` the number of pairs of a probe and a member of group `g` that share no
    /// claim. Returns the number of times a probe met a stripe.
    pub fn count(&self, probes: Placements, pairs: &mut [u64], context: &Context) -> Result<u64> {
        assert!(probes.len() < MAX_GROUP, "a lane's count could overflow");
        let level = context.runner().settings().instructions.level();
        dispatch!(level, simd => self.count_with(simd, probes, pairs, context))?;
        Ok((probes.len() * self.blocks.len()) as u64)
    }

    #[inline(always)]
    fn count_with<S: Simd>(
        &self,
        simd: S,
        probes: Placements,
        pairs: &mut [u64],
        context: &Context,
    ) -> Result<()> {
        let mut counts = Stripe([0; STRIPE]);
        for block in &self.blocks {
            context.check_cancelled()?;
            for first in (0..STRIPE).step_by(4 * S::u32s::LEN) {
                match block.groups.len().saturating_sub(first).div_ceil(S::u32s::LEN) {
                    0 => break,
                    1 => block.count::<S, 1>(simd, first, probes, &mut counts),
                    2 => block.count::<S, 2>(simd, first, probes, &mut counts),
                    3 => block.count::<S, 3>(simd, first, probes, &mut counts),
                    _ => block.count::<S, 4>(simd, first, probes, &mut counts),
                }
            }
            for (&group, &count) in block.groups.iter().zip(&counts.0) {
                pairs[usize::from(group)] += u64::from(count);
            }
        }
        Ok(())
    }
}

impl Block {
    /// Fills `VECTORS` vectors of `counts`, from lane `first` on.
    #[inline(always)]
    fn count<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        first: usize,
        probes: Placements,
        counts: &mut Stripe,
    ) {
        let lanes = |vector| first + vector * S::u32s::LEN..first + (vector + 1) * S::u32s::LEN;
        let mut totals = [S::u32s::splat(simd, 0); VECTORS];
        let mut members = totals;
        for (vector, members) in members.iter_mut().enumerate() {
            *members = S::u32s::from_slice(simd, &self.members.0[lanes(vector)]);
        }
        for (probe, marks) in probes.marks.iter().enumerate() {
            if marks & self.marks != 0 {
                continue;
            }
            let mut alive = members;
            for &cell in probes.get(probe) {
                let spared = &self.spared[usize::from(cell)].0;
                for (vector, alive) in alive.iter_mut().enumerate() {
                    *alive &= S::u32s::from_slice(simd, &spared[lanes(vector)]);
                }
            }
            for (total, alive) in totals.iter_mut().zip(alive) {
                *total += alive.count_ones();
            }
        }
        for (vector, total) in totals.iter().enumerate() {
            total.store_slice(&mut counts.0[lanes(vector)]);
        }
    }
}
