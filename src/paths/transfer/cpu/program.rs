//! A circuit as the processor runs it: a straight line of additions on reused slots.

use crate::paths::transfer::circuit::Circuit;

/// `slots[target] = slots[first] ± slots[second]`.
#[derive(Debug, Clone, Copy)]
pub struct Addition {
    pub target: u32,
    pub first: u32,
    /// Twice the slot, plus one to subtract.
    pub second: u32,
}

/// The additions that turn a group before half a row into the group after it.
#[derive(Debug, Default)]
pub struct Program {
    /// The number of slots that hold the input, row by row. The next slot holds zero.
    pub inputs: usize,
    /// The number of slots in all.
    pub slots: usize,
    pub additions: Vec<Addition>,
    /// The slot that ends up with each row of the output.
    pub outputs: Vec<u32>,
}

impl Program {
    /// Drops the sums that no output needs, and gives each of the rest the slot freed most recently.
    pub fn new(Circuit { zero, sums, mut outputs, .. }: Circuit) -> Self {
        let first_sum = zero as usize + 1;
        let mut uses = vec![0u32; first_sum + sums.len()];
        outputs.iter().chain([&zero]).for_each(|&value| uses[value as usize] += 1);
        for (index, &(first, second)) in sums.iter().enumerate().rev() {
            let needed = u32::from(uses[first_sum + index] > 0);
            uses[first as usize] += needed;
            uses[second as usize >> 1] += needed;
        }

        let mut slot_of: Vec<u32> = (0..uses.len() as u32).collect();
        let (mut vacant, mut slots) = (Vec::new(), zero + 1);
        let mut additions =
            Vec::with_capacity(uses[first_sum..].iter().filter(|&&uses| uses > 0).count());
        for (value, (first, second)) in (first_sum..).zip(sums) {
            if uses[value] == 0 {
                continue;
            }
            let [second_slot, first_slot] = [second >> 1, first].map(|operand| {
                uses[operand as usize] -= 1;
                if uses[operand as usize] == 0 {
                    vacant.push(slot_of[operand as usize]);
                }
                slot_of[operand as usize]
            });
            let target = vacant.pop().unwrap_or(slots);
            slots = slots.max(target + 1);
            slot_of[value] = target;
            additions.push(Addition {
                target,
                first: first_slot,
                second: 2 * second_slot + (second & 1),
            });
        }
        outputs.iter_mut().for_each(|value| *value = slot_of[*value as usize]);
        Self { inputs: zero as usize, slots: slots as usize, additions, outputs }
    }
}
