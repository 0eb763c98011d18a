//! Solutions themselves: listed, counted up to a limit, or drawn at random.

use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Question, Runner};
use crate::{Error, Result};

/// The places of a solution. On a board a place is a cell's [index](crate::board::Board::index),
/// and on a graph a vertex. Paths and cycles are in order; pieces are in reading order, the black
/// queens before the white.
pub type Solution = Vec<usize>;

/// What a [`Search`] has come to.
#[derive(Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// The next solution.
    Found(&'a [usize]),
    /// Nothing yet, after about a tenth of a millisecond.
    Working,
    /// There are no more.
    Done,
}

/// A walk through all solutions, in a fixed order and in memory that does not grow with their number.
pub trait Search: Send {
    /// Goes on for a moment.
    fn resume(&mut self) -> Step<'_>;
}

impl Iterator for dyn Search + '_ {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            match self.resume() {
                Step::Found(solution) => return Some(solution.to_vec()),
                Step::Working => {}
                Step::Done => return None,
            }
        }
    }
}

/// A question whose solutions can be seen.
pub trait Solvable: Question {
    /// Every solution that the count counts, once. It is also an [`Iterator`].
    fn solutions(&self) -> Result<Box<dyn Search>>;

    /// `count` independent and exactly uniform solutions, or none if there is no solution. They
    /// depend on the question and the seed alone.
    fn sample(&self, count: usize, seed: u64, runner: &Runner) -> Result<Vec<Solution>>;
}

/// `count` independent uniform numbers below `total`, or none if it is 0. A sampler puts all
/// solutions in some order, and returns those with these ranks.
pub(crate) fn random_ranks(total: &BigUint, count: usize, seed: u64) -> Vec<BigUint> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let words = total.bits().div_ceil(32);
    let draw = || {
        BigUint::new((0..words).map(|_| random.next_u32()).collect()) >> (32 * words - total.bits())
    };
    std::iter::repeat_with(draw)
        .filter(|rank| rank < total)
        .take(if words == 0 { 0 } else { count })
        .collect()
}

/// The refusal of a sample up to symmetry.
pub(crate) fn no_unique_samples() -> Error {
    Error::Input("--sample does not take --unique".into())
}

/// Passes on the solutions of `search` that `keep` accepts, such as the first of each symmetry class.
pub(crate) struct Filtered<F> {
    search: Box<dyn Search>,
    keep: F,
}

impl<F: FnMut(&[usize]) -> bool + Send + 'static> Filtered<F> {
    pub fn boxed(search: Box<dyn Search>, keep: F) -> Box<dyn Search> {
        Box::new(Self { search, keep })
    }
}

impl<F: FnMut(&[usize]) -> bool + Send> Search for Filtered<F> {
    fn resume(&mut self) -> Step<'_> {
        match self.search.resume() {
            Step::Found(solution) if !(self.keep)(solution) => Step::Working,
            step => step,
        }
    }
}
