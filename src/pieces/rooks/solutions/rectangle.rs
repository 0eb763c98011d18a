//! Samples a full rectangle of any size: k distinct rows in a random order, paired with k distinct
//! columns in a random order. Every placement arises in k! ways.

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::board::{Board, Cell};
use crate::run::sampling::{random_indices, round_seed};
use crate::run::{Context, Solution};
use crate::{Error, Result};

/// `count` uniform placements of `rooks` rooks, which must fit.
pub fn sample(
    board: &Board,
    rooks: usize,
    count: usize,
    seed: u64,
    context: &Context,
) -> Result<Vec<Solution>> {
    if board.area() > usize::MAX as u128 {
        let most = usize::MAX;
        return Err(Error::TooLarge(format!(
            "rooks are sampled on at most {most} cells, not {board}"
        )));
    }
    let sides = [board.rows(), board.cols()];
    // Each sample's pick among the rows left for a rook, then among the columns left for it.
    let pick = |round: usize| {
        context.check_cancelled()?;
        Ok(random_indices(sides[round % 2] - round / 2, count, round_seed(seed, round)))
    };
    let picks: Vec<Vec<usize>> = (0..2 * rooks).into_par_iter().map(pick).collect::<Result<_>>()?;
    let placement = |sample: usize| {
        context.check_cancelled()?;
        let [rows, cols] = [0, 1]
            .map(|axis| dealt(picks.iter().skip(axis).step_by(2).map(move |picks| picks[sample])));
        let mut places: Solution =
            rows.zip(cols).map(|(row, col)| board.index(Cell::new(row, col))).collect();
        places.sort_unstable();
        Ok(places)
    };
    (0..count).into_par_iter().map(placement).collect()
}

/// The start of a Fisher–Yates shuffle of 0, 1, 2, ... that stores only the entries it has moved.
fn dealt(picks: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut moved = HashMap::new();
    picks.enumerate().map(move |(front, pick)| {
        let displaced = moved.get(&front).copied().unwrap_or(front);
        moved.insert(front + pick, displaced).unwrap_or(front + pick)
    })
}
