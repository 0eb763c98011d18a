//! The heaviest placement, by branch and bound on the linear relaxation.
//!
//! The search goes in rounds. Each takes the open branches with the highest bounds, dives from all
//! of them in parallel knowing only the best placement of the rounds before, and merges the results
//! in order. So the placement and the node count are the same on any number of threads.

mod basis;
mod dive;
mod domain;
mod relaxation;
mod weights;

use std::collections::BTreeMap;

use fearless_simd::dispatch;
use rayon::prelude::*;

use self::dive::{Branch, Dive, Scored, wanted};
use self::domain::Domain;
use self::weights::Weights;
use super::position::Position;
use crate::board::{Board, Cell};
use crate::run::{Context, Runner};
use crate::{Error, Result};

/// Beyond this many open branches, about 60 MB, the search goes depth first and they stop growing.
const MAX_RANKED: usize = 75_000;
const MAX_ROUND: usize = 256;

/// A placement that no other outweighs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heaviest {
    /// The total weight under its queens.
    pub weight: i128,
    /// Its queens, from the top row down.
    pub queens: Vec<Cell>,
    /// The search nodes that the proof took.
    pub nodes: u64,
}

/// The heaviest placement of n queens on an n×n `board`, or `None` if it has no placement.
///
/// `weights` has an entry for every cell in reading order; those of holes are ignored.
pub fn heaviest(board: &Board, weights: &[i64], runner: &Runner) -> Result<Option<Heaviest>> {
    let root = Position::new(board)?;
    if weights.len() as u128 != board.area() {
        let (cells, given) = (board.area(), weights.len());
        return Err(Error::Input(format!("the board has {cells} cells but {given} weights")));
    }
    if root.side == 0 {
        return Ok(Some(Heaviest { weight: 0, queens: Vec::new(), nodes: 0 }));
    }
    runner.install(|context| search(root, &Weights::new(&root, weights), context))
}

fn search(root: Position, weights: &Weights, context: &Context) -> Result<Option<Heaviest>> {
    let level = context.runner().settings().instructions.level();
    let mut open = Frontier::default();
    let bound = weights.ceiling(&root);
    open.push(Branch { domain: Domain::new(root), bound, depth: 0, basic: Vec::new() });
    let (mut best, mut nodes) = (None::<Scored>, 0);
    for round in 0.. {
        let Some(bound) = open.bound() else { break };
        let shown = best.map_or("none yet".into(), |best| weights.weight(best.score).to_string());
        context.status(&format!("best {shown}, bound {}", weights.weight(bound)));

        // Wide rounds feed many threads, but waste work while the best placement still improves.
        let width = (2 + round / 4 * 2).min(MAX_ROUND);
        let branches: Vec<Branch> = std::iter::from_fn(|| open.pop()).take(width).collect();
        let dives = branches.par_iter().with_max_len(1).map(|branch| {
            context.check_cancelled()?;
            Ok(dispatch!(level, _simd => Dive::run(branch, weights, best)))
        });
        for dive in dives.collect::<Result<Vec<Dive>>>()? {
            nodes += dive.nodes;
            best =
                if wanted(dive.best.as_ref()) > wanted(best.as_ref()) { dive.best } else { best };
            dive.open.into_iter().rev().for_each(|branch| open.push(branch));
        }
        open.discard_below(wanted(best.as_ref()));
    }
    Ok(best.map(|Scored { score, position }| Heaviest {
        weight: weights.weight(score),
        queens: position.cells().collect(),
        nodes,
    }))
}

/// The open branches.
#[derive(Default)]
struct Frontier {
    /// By bound, then depth, then age.
    ranked: BTreeMap<(i128, u32, u64), Branch>,
    /// Those that `ranked` had no room for. They are taken first, the newest first.
    overflow: Vec<Branch>,
    pushed: u64,
}

impl Frontier {
    fn push(&mut self, branch: Branch) {
        self.pushed += 1;
        if self.ranked.len() < MAX_RANKED {
            self.ranked.insert((branch.bound, branch.depth, self.pushed), branch);
        } else {
            self.overflow.push(branch);
        }
    }

    fn pop(&mut self) -> Option<Branch> {
        self.overflow.pop().or_else(|| Some(self.ranked.pop_last()?.1))
    }

    /// The highest bound, unless no branch is left.
    fn bound(&self) -> Option<i128> {
        let highest = self.ranked.values().next_back();
        self.overflow.iter().chain(highest).map(|branch| branch.bound).max()
    }

    fn discard_below(&mut self, score: i128) {
        self.ranked = self.ranked.split_off(&(score, 0, 0));
        self.overflow.retain(|branch| branch.bound >= score);
    }
}
