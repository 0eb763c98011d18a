//! Divides a frame's sums into pieces whose inputs fit in a cube's shared memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::kernels::{CUBE_INPUTS, CUBE_SUMS};

/// An output of a pass: its inputs, each with a factor.
pub type Sum = Vec<(u32, i32)>;

#[derive(Default)]
pub struct Piece {
    pub inputs: Vec<u32>,
    /// The longest first, as threads that run in step wait for the longest.
    pub sums: Vec<u32>,
}

/// An input that two pieces share is read twice. So a piece grows by the sum that has the largest
/// share of its inputs there already.
pub fn pieces(sums: &[Sum], inputs: usize) -> Vec<Piece> {
    let mut users = vec![Vec::new(); inputs];
    for (index, sum) in (0..).zip(sums) {
        assert!(sum.len() <= CUBE_INPUTS, "passes are short enough for any one sum to fit");
        sum.iter().for_each(|&(input, _)| users[input as usize].push(index));
    }
    let mut is_placed = vec![false; sums.len()];
    let (mut pieces, mut left) = (Vec::new(), sums.len());
    while left > 0 {
        let wanted = left.div_ceil(left.div_ceil(CUBE_SUMS));
        let mut missing: Vec<usize> = sums.iter().map(Vec::len).collect();
        let mut is_held = vec![false; inputs];
        let mut nearest = BinaryHeap::new();
        let (mut piece, mut others) = (Piece::default(), 0..sums.len() as u32);
        while piece.sums.len() < wanted {
            let near = std::iter::from_fn(|| nearest.pop().map(|Reverse((_, sum))| sum));
            let Some(next) = near.chain(&mut others).find(|&sum| !is_placed[sum as usize]) else {
                break;
            };
            if piece.inputs.len() + missing[next as usize] > CUBE_INPUTS {
                break;
            }
            is_placed[next as usize] = true;
            piece.sums.push(next);
            for &(input, _) in &sums[next as usize] {
                if !std::mem::replace(&mut is_held[input as usize], true) {
                    piece.inputs.push(input);
                    for &user in &users[input as usize] {
                        missing[user as usize] -= 1;
                        let share = 1024 * missing[user as usize] / sums[user as usize].len();
                        nearest
                            .extend((!is_placed[user as usize]).then_some(Reverse((share, user))));
                    }
                }
            }
        }
        left -= piece.sums.len();
        piece.inputs.sort_unstable();
        piece.sums.sort_by_key(|&sum| (Reverse(sums[sum as usize].len()), sum));
        pieces.push(piece);
    }
    pieces
}
