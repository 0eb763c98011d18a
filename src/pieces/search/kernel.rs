//! The inner loop of the search.
//!
//! A position is the free cells of the squad whose turn it is, and of each later squad. Placing a
//! piece is an AND with a row of a table, and like pieces go on rising cells. Children that may
//! still succeed are gathered without a branch, and are expanded a batch at a time.
//!
//! The inner loops index their slices: an iterator adaptor that is not inlined would lose the
//! vector instructions.
#![allow(clippy::needless_range_loop)]

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};

use super::bits::{self, ANY_WORDS, BLOCK_WORDS, intersect};
use crate::Result;
use crate::pieces::setup::Setup;
use crate::run::Context;

/// A level's batch stays in the first cache.
const BATCH_WORDS: usize = 256;

/// The placing of one piece that is not the last.
struct Level {
    squad: usize,
    /// Whether the next piece is of the next squad.
    ends_squad: bool,
    /// The cliques that must have a free cell, from this piece's cell on.
    cliques: usize,
    /// The least free cells, in each of its sets, of a child that is worth expanding.
    needs: Vec<u64>,
}

pub struct Kernel {
    setup: Arc<Setup>,
    words: usize,
    /// The squad of each piece.
    turns: Vec<usize>,
    levels: Vec<Level>,
    /// For each squad and cell: the later cells that a piece there leaves to its own squad, and
    /// all that it leaves to each later one.
    tables: Vec<Vec<u64>>,
}

/// One thread's batches and results.
pub struct Workspace<'a> {
    kernel: &'a Kernel,
    batches: Vec<Vec<u64>>,
    roomy: Vec<u64>,
    /// The weighted placements of each number of pieces. Pruning spares only the last entry, unless
    /// a polynomial is wanted.
    pub tally: Vec<u128>,
    pub visited: u64,
}

impl<'a> Workspace<'a> {
    pub fn new(kernel: &'a Kernel) -> Self {
        let batch = vec![0; BATCH_WORDS + kernel.tables.len() * kernel.words];
        let batches = vec![batch; kernel.levels.len()];
        let roomy = vec![0; kernel.levels.len() * kernel.words];
        Self { kernel, batches, roomy, tally: vec![0; kernel.turns.len() + 1], visited: 0 }
    }

    /// Tallies, `weight` times, the position with `placed` pieces and every way to go on from it.
    pub fn count(
        &mut self,
        free: &[u64],
        placed: usize,
        weight: u64,
        context: &Context,
    ) -> Result<()> {
        let Self { kernel, batches, roomy, tally, visited } = self;
        tally[placed] += u128::from(weight);
        let Some(squad) = kernel.turns.get(placed) else { return Ok(()) };
        kernel.find_room(free, placed, roomy);
        let free = &free[squad * kernel.words..];
        tally[placed + 1] += u128::from(weight * bits::count(&free[..kernel.words]));
        if placed == kernel.levels.len() {
            return Ok(());
        }
        let mut run = Run { kernel, roomy, weight, tally, visited, context };
        dispatch!(context.runner().settings().instructions.level(), simd => match kernel.words {
            1 => run.descend::<_, 1>(simd, placed, free, batches),
            2 => run.descend::<_, 2>(simd, placed, free, batches),
            4 => run.descend::<_, 4>(simd, placed, free, batches),
            8 => run.descend::<_, 8>(simd, placed, free, batches),
            _ => run.descend::<_, ANY_WORDS>(simd, placed, free, batches),
        })
    }
}

impl Kernel {
    pub fn table_bytes(setup: &Setup) -> f64 {
        let (cells, squads) = (setup.layout.len(), setup.squads.len());
        (4 * squads * (squads + 1)) as f64 * (cells * bits::words_for(cells)) as f64
    }

    pub fn new(setup: &Arc<Setup>) -> Self {
        let (cells, squads) = (setup.layout.len(), &setup.squads);
        let (words, turns) = (bits::words_for(cells), setup.turns());
        let table = |squad: usize| {
            let stride = (squads.len() - squad) * words;
            let mut table = vec![u64::MAX; cells * stride];
            for (cell, row) in table.chunks_exact_mut(stride).enumerate() {
                row[..cell / 64].fill(0);
                row[cell / 64] <<= cell % 64;
                let deny = |later, denied| bits::remove(row, 64 * (later - squad) * words + denied);
                setup.denials(squad, cell, deny);
            }
            table
        };
        let level = |placed: usize| {
            let (squad, next) = (turns[placed], turns[placed + 1]);
            let need = |later: usize| match setup.is_polynomial {
                true => 2,
                false => turns[placed + 1..].iter().filter(|&&turn| turn == later).count() as u64,
            };
            let cliques = if setup.is_polynomial { 2 } else { 1 + need(squad) as usize };
            let needs = (next..squads.len()).map(need).collect();
            Level { squad, ends_squad: next != squad, cliques, needs }
        };
        let levels = (0..turns.len().saturating_sub(1)).map(level).collect();
        Self {
            setup: setup.clone(),
            words,
            levels,
            tables: (0..squads.len()).map(table).collect(),
            turns,
        }
    }

    /// For each level from `placed` on, a set of the cells that leave room for the rest of its
    /// squad. The pieces so far may stand anywhere, so it goes by the cells that are still `free`.
    fn find_room(&self, free: &[u64], placed: usize, roomy: &mut [u64]) {
        let mut sets = roomy[placed * self.words..].chunks_exact_mut(self.words);
        for levels in self.levels[placed..].chunk_by(|a, b| a.squad == b.squad) {
            let squad = levels[0].squad;
            let cells = bits::falling(&free[squad * self.words..][..self.words]);
            let ends = self.setup.squads[squad].cover.ends_of_room(cells, levels[0].cliques);
            for (level, set) in levels.iter().zip(&mut sets) {
                bits::fill_below(set, ends.get(level.cliques - 1).copied().unwrap_or(0));
            }
        }
    }
}

struct Run<'a> {
    kernel: &'a Kernel,
    roomy: &'a [u64],
    weight: u64,
    tally: &'a mut [u128],
    visited: &'a mut u64,
    context: &'a Context<'a>,
}

impl Run<'_> {
    /// Tallies the grandchildren of `parents`, which have `placed` pieces, and all below them.
    #[inline(never)]
    fn descend<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        placed: usize,
        parents: &[u64],
        batches: &mut [Vec<u64>],
    ) -> Result<()> {
        self.context.check_cancelled()?;
        let level = &self.kernel.levels[placed];
        let is_last = placed + 1 == self.kernel.levels.len();
        let [children, grandchildren] = simd.vectorize(
            #[inline(always)]
            || match (is_last, level.needs.len() == 1 && !level.ends_squad) {
                (true, _) => Ok(self.finish::<WORDS>(placed, parents)),
                (false, true) => self.expand::<S, WORDS, true>(simd, placed, parents, batches),
                (false, false) => self.expand::<S, WORDS, false>(simd, placed, parents, batches),
            },
        )?;
        *self.visited += children;
        self.tally[placed + 2] += u128::from(self.weight) * u128::from(grandchildren);
        Ok(())
    }

    /// The numbers of children and grandchildren, when those are whole placements.
    #[inline(always)]
    fn finish<const WORDS: usize>(&self, placed: usize, parents: &[u64]) -> [u64; 2] {
        let words = if WORDS == ANY_WORDS { self.kernel.words } else { WORDS };
        let (level, roomy) = (&self.kernel.levels[placed], &self.roomy[placed * words..][..words]);
        let table = &self.kernel.tables[level.squad][..];
        let skipped = if level.ends_squad { words } else { 0 };
        let block = if WORDS == ANY_WORDS { BLOCK_WORDS } else { WORDS };
        let (mut children, mut lanes) = (0, [0; BLOCK_WORDS]);
        for parent in parents.chunks_exact(skipped + words) {
            let last = &parent[skipped..][..words];
            for word in 0..words {
                // A like piece can only go on a later cell.
                let first = if level.ends_squad { 0 } else { word / block };
                let mut cells = parent[word] & roomy[word];
                children += u64::from(cells.count_ones());
                while cells != 0 {
                    let cell = 64 * word + cells.trailing_zeros() as usize;
                    cells &= cells - 1;
                    let row = &table[cell * (skipped + words) + skipped..][..words];
                    for index in if WORDS == ANY_WORDS { first..words / block } else { 0..1 } {
                        let last = &last[index * block..][..block];
                        let row = &row[index * block..][..block];
                        for lane in 0..block {
                            lanes[lane] += u64::from((last[lane] & row[lane]).count_ones());
                        }
                    }
                }
            }
        }
        [children, lanes.iter().sum()]
    }

    /// The numbers of children and grandchildren, once all below them are tallied.
    #[inline(always)]
    fn expand<S: Simd, const WORDS: usize, const IS_LAST_SQUAD: bool>(
        &mut self,
        simd: S,
        placed: usize,
        parents: &[u64],
        batches: &mut [Vec<u64>],
    ) -> Result<[u64; 2]> {
        let kernel = self.kernel;
        let words = if WORDS == ANY_WORDS { kernel.words } else { WORDS };
        let level = &kernel.levels[placed];
        let table = &kernel.tables[level.squad][..];
        let roomy = &self.roomy[placed * words..][..words];
        let needs = &level.needs[..if IS_LAST_SQUAD { 1 } else { level.needs.len() }];
        let skipped = if !IS_LAST_SQUAD && level.ends_squad { words } else { 0 };
        let length = needs.len() * words;
        let (batch, deeper) = batches.split_last_mut().expect("each level has a batch");
        let room = batch.len() - length;
        let (mut filled, mut children, mut grandchildren) = (0, 0, 0);
        for parent in parents.chunks_exact(skipped + length) {
            for word in 0..words {
                let mut cells = parent[word] & roomy[word];
                children += u64::from(cells.count_ones());
                while cells != 0 {
                    let cell = 64 * word + cells.trailing_zeros() as usize;
                    cells &= cells - 1;
                    let row = &table[cell * (skipped + length) + skipped..][..length];
                    let child = &mut batch[filled..][..length];
                    let mut is_viable = true;
                    for set in 0..needs.len() {
                        let (from, at) = (&parent[skipped..], set * words);
                        let free =
                            intersect::<WORDS>(&mut child[at..][..words], &from[at..], &row[at..]);
                        grandchildren += if set == 0 { free } else { 0 };
                        is_viable &= free >= needs[set];
                    }
                    filled += length * usize::from(is_viable);
                    if filled > room {
                        self.descend::<S, WORDS>(simd, placed + 1, &batch[..filled], deeper)?;
                        filled = 0;
                    }
                }
            }
        }
        if filled > 0 {
            self.descend::<S, WORDS>(simd, placed + 1, &batch[..filled], deeper)?;
        }
        Ok([children, grandchildren])
    }
}
