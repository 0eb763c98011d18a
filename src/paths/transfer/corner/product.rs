//! Joins the two halves for one x in each lane: the signed dot product of [`meet`], over y.
//!
//! [`meet`]: crate::paths::transfer::meet

use num_bigint::BigInt;

use super::kernel::{Kernel, MOST_PRODUCTS, Products, Source};
use super::seam::Seam;
use crate::paths::transfer::cpu::Counter;
use crate::paths::transfer::cut::{Class, LEFT, RIGHT};
use crate::paths::transfer::layout::Layout;
use crate::paths::transfer::meet::partner;
use crate::paths::transfer::rule::{BLUE, NONE, RED};
use crate::paths::transfer::side::{Pattern, blue_count, first_strand};

/// The sign that goes with `x`. A seam with 2k blue strands weighs (−1)^k. Of an odd number in x,
/// the last goes with y's.
pub fn sign_of(x: Pattern) -> i64 {
    1 - i64::from(blue_count(x) & 2)
}

/// Whether y must start with a red strand. A cycle's first strand is red, and the items see to
/// that unless x has no strand.
pub fn needs_red(seam: &Seam, xs: &[Pattern]) -> bool {
    seam.problem().is_one_cycle() && xs == [0]
}

/// The blocks of the upper and the lower half that join, for an x of this class, with their weights.
pub fn joins(
    seam: &Seam,
    [upper, lower]: [&Layout; 2],
    class: Class,
) -> impl Iterator<Item = ([usize; 2], i64)> {
    upper.blocks.iter().enumerate().filter_map(move |(index, block)| {
        let other = partner(seam.problem(), block, lower)?;
        let other = lower.blocks.element_offset(other).expect("it is one of them");
        // On a mirrored board, two blocks that join each other give the same product twice.
        let copies =
            if seam.is_mirrored() { [2, 1, 0][(index.cmp(&other) as i8 + 1) as usize] } else { 1 };
        let weight = copies * i64::from(seam.weights.of(class, block.ends));
        (weight != 0).then_some(([index, other], weight))
    })
}

/// The sign of each y in a block, or 0 where it does not count.
pub fn signs(layout: &Layout, block: usize, needs_red: bool) -> impl Iterator<Item = i64> {
    let block = layout.blocks[block];
    let [lefts, rights] = [LEFT, RIGHT].map(|side| layout.sides[side].patterns(block.class[side]));
    let sign = move |left: Pattern, right: Pattern| {
        let blues = blue_count(left) + u32::from(block.middle == BLUE) + blue_count(right);
        let first = || {
            let strands = [first_strand(left), block.middle, first_strand(right)];
            strands.into_iter().find(|&strand| strand != NONE)
        };
        if !needs_red || first() == Some(RED) { 1 - i64::from((blues + 1) & 2) } else { 0 }
    };
    lefts.iter().flat_map(move |&left| rights.iter().map(move |&right| sign(left, right)))
}

/// The weighted sum over `xs`, which have this class, and over every y, on the processor.
pub fn product<C: Counter, const N: usize>(
    kernel: &mut Kernel<C, N>,
    seam: &Seam,
    [upper, lower]: [Source<C::Lane, N>; 2],
    class: Class,
    xs: &[Pattern],
) -> BigInt {
    let layouts = [upper, lower].map(|half| half.stage.layout(0));
    let lane_signs: [i64; N] = std::array::from_fn(|lane| xs.get(lane).map_or(0, |&x| sign_of(x)));

    let mut products = Products::default();
    let mut all_slots = [Vec::new(), Vec::new()];
    // The slots of each half, for the y of each sign.
    let mut chosen: [[Vec<u32>; 2]; 2] = Default::default();
    for (blocks, weight) in joins(seam, layouts, class) {
        let size = layouts[0].size(&layouts[0].blocks[blocks[0]]);
        for ((slots, half), block) in all_slots.iter_mut().zip([upper, lower]).zip(blocks) {
            slots.clear();
            half.stage.addresses(0, block, size.map(|size| 0..size), slots);
        }
        chosen.as_flattened_mut().iter_mut().for_each(Vec::clear);
        let counted = signs(layouts[0], blocks[0], needs_red(seam, xs)).enumerate();
        counted.filter(|&(_, sign)| sign != 0).for_each(|(state, sign)| {
            let halves = chosen[usize::from(sign < 0)].iter_mut().zip(&all_slots);
            halves.for_each(|(chosen, slots)| chosen.push(slots[state]));
        });
        let is_square = seam.is_mirrored() && blocks[0] == blocks[1];
        for ([above, below], sign) in chosen.iter().zip([1, -1]) {
            let weights = lane_signs.map(|own| own * sign * weight);
            for (above, below) in above.chunks(MOST_PRODUCTS).zip(below.chunks(MOST_PRODUCTS)) {
                let below = (!is_square).then_some((lower.counters, below));
                kernel.multiply((upper.counters, above), below, weights, &mut products);
            }
        }
    }
    kernel.total(&products)
}
