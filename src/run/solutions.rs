//! Solutions themselves: listed, counted up to a limit, or drawn at random.

use std::time::Instant;

use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Question, Runner};
use crate::{Error, Result};

/// Most puzzles are settled by this much listing, which is less than a plan takes to make.
const SECONDS_BEFORE_PLANNING: f64 = 0.002;
/// Sampling by listing takes about an hour at this many solutions.
const MOST_LISTED: u64 = 10_000_000_000;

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

    /// The smaller of `limit` and the count, in about twice the time of the quicker way to it:
    /// listing that many solutions, or counting all.
    fn count_up_to(&self, limit: u64, runner: &Runner) -> Result<u64> {
        let (mut search, mut found) = (self.solutions(), 0);
        let mut list_for = |seconds| match &mut search {
            Ok(search) => Ok(count_by_listing(&mut **search, &mut found, limit, seconds, runner)?
                .then_some(found)),
            Err(Error::TooLarge(_)) if seconds.is_finite() => Ok(None),
            Err(error) => Err(error.clone()),
        };
        if let Some(count) = list_for(SECONDS_BEFORE_PLANNING)? {
            return Ok(count);
        }
        let plan = self
            .plan(runner)
            .ok()
            .filter(|plan| self.modulus().is_none() && runner.fits(plan.forecast.bytes));
        let seconds = plan.as_ref().map_or(f64::INFINITY, |plan| plan.seconds(runner.threads()));
        let (None, Some(plan)) = (list_for(seconds)?, plan) else { return Ok(found) };
        Ok(u64::try_from(runner.run_alone(&plan)?.count()).map_or(limit, |count| count.min(limit)))
    }
}

/// Counts on from `found`, for at most `seconds`. Returns whether it reached `limit` or the end.
pub(crate) fn count_by_listing(
    search: &mut dyn Search,
    found: &mut u64,
    limit: u64,
    seconds: f64,
    runner: &Runner,
) -> Result<bool> {
    let started = Instant::now();
    while *found < limit {
        match search.resume() {
            Step::Found(_) if !(*found + 1).is_multiple_of(1024) => {
                *found += 1;
                continue;
            }
            Step::Found(_) => *found += 1,
            Step::Working => {}
            Step::Done => break,
        }
        runner.check_cancelled()?;
        if started.elapsed().as_secs_f64() > seconds {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Samples by walking through the list of all solutions.
pub(crate) fn sample_by_listing(
    question: &impl Solvable,
    count: usize,
    seed: u64,
    runner: &Runner,
) -> Result<Vec<Solution>> {
    if question.modulus().is_some() {
        return Err(Error::Input("--sample does not take --mod".into()));
    }
    let total = &question.count(runner)?;
    if *total > MOST_LISTED.into() {
        return Err(Error::TooLarge(format!(
            "a search samples from at most {MOST_LISTED} solutions, and there are {total}"
        )));
    }
    let rank = |rank: BigUint| u64::try_from(rank).expect("it is below the total");
    let mut wanted: Vec<(u64, usize)> =
        random_ranks(total, count, seed).into_iter().map(rank).zip(0..).collect();
    wanted.sort();
    let (mut search, mut passed, mut samples) =
        (question.solutions()?, 0, vec![Vec::new(); wanted.len()]);
    for same in wanted.chunk_by(|a, b| a.0 == b.0) {
        count_by_listing(&mut *search, &mut passed, same[0].0, f64::INFINITY, runner)?;
        let solution = search.next().expect("the list is as long as the count");
        same.iter().for_each(|&(_, index)| samples[index].clone_from(&solution));
        passed += 1;
    }
    Ok(samples)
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
