//! A circuit as the processor runs it: a straight line of additions on reused slots.

use fearless_simd::prelude::*;

use super::counter::{Counter, Lane, Vector};
use super::kernel::Row;
use crate::paths::transfer::circuit::Circuit;

/// Sums are reordered within windows of this many. Longer windows put more distance between a sum
/// and its use, and shorter ones keep operands in cache.
const WINDOW: usize = 1024;
/// Slots are stored times this, the most that an x86 address can scale by. A row of 64 bytes then
/// takes no arithmetic to find.
const SCALE: u32 = 8;

/// `slots[target] = slots[first] ± slots[second]`, with each slot times [`SCALE`].
#[derive(Debug, Clone, Copy)]
#[repr(C, packed(4))]
pub struct Addition {
    /// `first` in the low half, and `second` in the high. One load is quicker than two.
    operands: u64,
    /// The sign bit is set to subtract.
    target: i32,
}

impl Addition {
    /// `target`, `first` and `second`.
    #[inline(always)]
    fn slots(self) -> [usize; 3] {
        [(self.target & i32::MAX) as u32, self.operands as u32, (self.operands >> 32) as u32]
            .map(|slot| slot as usize)
    }
}

/// The additions that turn one list of counters into another.
#[derive(Debug, Default)]
pub struct Program {
    /// The number of slots that hold the input. The next slot holds zero.
    pub inputs: usize,
    /// The number of slots in all. No addition names a later one.
    slots: usize,
    additions: Vec<Addition>,
    /// The slot that ends up with each output.
    pub outputs: Vec<u32>,
}

impl Program {
    /// The sums in the order they were traced. That is quick to make, and suits wide rows.
    pub fn new(circuit: &Circuit) -> Self {
        Self::arranged(circuit, |_| {})
    }

    /// The sums in the order that runs fastest, for a program that runs often on narrow rows.
    pub fn scheduled(circuit: &Circuit) -> Self {
        Self::arranged(circuit, |order| sort_by_depth(circuit, order))
    }

    /// Drops the sums that no output needs, and gives each of the rest the slot freed most recently.
    fn arranged(circuit: &Circuit, arrange: impl FnOnce(&mut [u32])) -> Self {
        let Circuit { zero, ref sums, ref outputs, .. } = *circuit;
        let first_sum = zero as usize + 1;
        let mut uses = vec![0u32; first_sum + sums.len()];
        outputs.iter().chain([&zero]).for_each(|&value| uses[value as usize] += 1);
        for (index, &(first, second)) in sums.iter().enumerate().rev() {
            let needed = u32::from(uses[first_sum + index] > 0);
            uses[first as usize] += needed;
            uses[second as usize >> 1] += needed;
        }
        let mut order: Vec<u32> = (zero + 1..uses.len() as u32).collect();
        order.retain(|&value| uses[value as usize] > 0);
        arrange(&mut order);

        let mut slot_of: Vec<u32> = (0..uses.len() as u32).collect();
        let mut vacant: Vec<u32> = (0..zero).filter(|&input| uses[input as usize] == 0).collect();
        let mut slots = zero + 1;
        let addition = |value: u32| {
            let (first, second) = sums[value as usize - first_sum];
            let sign = second & 1;
            let [second, first] = [second >> 1, first].map(|operand| {
                uses[operand as usize] -= 1;
                if uses[operand as usize] == 0 {
                    vacant.push(slot_of[operand as usize]);
                }
                slot_of[operand as usize]
            });
            let target = vacant.pop().unwrap_or(slots);
            slots = slots.max(target + 1);
            slot_of[value as usize] = target;
            let [target, first, second] =
                [target, first, second].map(|slot| slot.wrapping_mul(SCALE));
            Addition {
                operands: u64::from(first) | u64::from(second) << 32,
                target: (target | sign << 31) as i32,
            }
        };
        let additions = order.into_iter().map(addition).collect();
        assert!(slots <= i32::MAX as u32 / SCALE, "a program fits in memory");
        let outputs = outputs.iter().map(|&value| slot_of[value as usize]).collect();
        Self { inputs: zero as usize, slots: slots as usize, additions, outputs }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// No slot ever exceeds the largest input by more than a factor of 2 to this power.
    pub fn growth_bits(&self) -> u32 {
        let mut sizes = vec![1u64; self.slots];
        sizes[self.inputs] = 0;
        let mut largest = 1;
        for addition in &self.additions {
            let [target, first, second] = addition.slots().map(|slot| slot / SCALE as usize);
            sizes[target] = sizes[first].saturating_add(sizes[second]);
            largest = largest.max(sizes[target]);
        }
        u64::BITS - (largest - 1).leading_zeros()
    }

    /// Does the additions on whole rows, in several frames of slots at once. Each starts with its
    /// input.
    #[inline(always)]
    pub fn run<S: Simd, C: Counter, const N: usize, const FRAMES: usize>(
        &self,
        simd: S,
        counter: C,
        frames: [&mut [Row<C::Lane, N>]; FRAMES],
    ) {
        let frames = frames.map(|slots| {
            slots[self.inputs] = Row::zero();
            slots[..self.slots].as_mut_ptr()
        });
        let unit = size_of::<Row<C::Lane, N>>() / SCALE as usize;
        for addition in &self.additions {
            debug_assert!(addition.slots().iter().all(|slot| slot / (SCALE as usize) < self.slots));
            let [target, first, second] = addition.slots().map(|slot| slot * unit);
            let negate =
                Vector::<C, S>::splat(simd, Lane::from_i64((addition.target >> 31).into()));
            let mut sums = [Row::zero(); FRAMES];
            for (sum, rows) in sums.iter_mut().zip(frames) {
                // SAFETY: each offset is a whole number of rows, and `arranged` counted that slot in
                // `self.slots`. Checking it here would take as long as the addition does.
                let (first, second) = unsafe { (&*rows.byte_add(first), &*rows.byte_add(second)) };
                for at in (0..N).step_by(Vector::<C, S>::LEN) {
                    sum.store::<S>(
                        at,
                        counter.add::<S>(first.load(simd, at), second.load(simd, at), negate),
                    );
                }
            }
            for (sum, rows) in sums.into_iter().zip(frames) {
                // SAFETY: as above, and the operands are no longer borrowed.
                unsafe { *rows.byte_add(target) = sum };
            }
        }
    }
}

/// Reorders the sums so that each comes long after its operands: a load that follows close on the
/// store of its row takes four times as long.
fn sort_by_depth(circuit: &Circuit, order: &mut [u32]) {
    let first_sum = circuit.zero as usize + 1;
    // Depths run on from one window to the next.
    let mut depth_of = vec![0u32; first_sum + circuit.sums.len()];
    let mut least = 1;
    for window in order.chunks_mut(WINDOW) {
        let mut places = vec![0];
        for &value in &*window {
            let (first, second) = circuit.sums[value as usize - first_sum];
            let depth = least.max(1 + depth_of[first as usize].max(depth_of[second as usize >> 1]));
            depth_of[value as usize] = depth;
            let next = (depth - least) as usize + 1;
            places.resize(places.len().max(next + 1), 0);
            places[next] += 1;
        }
        (1..places.len()).for_each(|depth| places[depth] += places[depth - 1]);
        let unsorted = window.to_vec();
        for value in unsorted {
            let place = &mut places[(depth_of[value as usize] - least) as usize];
            window[*place] = value;
            *place += 1;
        }
        least += places.len() as u32;
    }
}
