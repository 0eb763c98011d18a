//! Black and white queens: the ordered pairs of solutions that share no cell.
//!
//! The solutions are listed once, one from each symmetry class, in a block for each subtree of the
//! search. If P(i, j) counts the disjoint pairs with one solution from the classes of block i and
//! one from those of block j, the answer is Σ P(j, j) + 2 Σ over i > j of P(i, j). Work item j puts
//! all of its classes' solutions in a [sieve](super::sieve) and probes it with the listed solutions
//! of the blocks i ≥ j, each counting for its whole class.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::backtrack::{Size, Tree};
use super::position::MAX_SIDE;
use super::sieve::{Claims, LANE, Placements, STRIPE, Sieve};
use super::term::Grain;
use crate::Result;
use crate::board::{Cell, Symmetry};
use crate::run::{Context, Counts, Forecast, Items, Kept, Plan};
use crate::timing;

/// The allocator rounds each block up by about this much.
const ROUNDING: f64 = 1.1;
/// The solutions in a sieve, and the probes in one pass through it.
const BATCH: usize = 8 * STRIPE * LANE;
/// No cell is claimed often enough for marks to pay.
static UNMARKED: [u8; BATCH] = [0; BATCH];

/// The number of each row's cell, as `row * side + col`, then zeros.
type Solution = [u16; MAX_SIDE];

/// Solutions as runs of cell numbers, by the base 2 logarithm of their class's size.
type Block = [Vec<u16>; 4];

/// Counts the disjoint pairs of a tree's solutions.
pub struct TwoColours {
    side: usize,
    /// Where each symmetry takes each cell.
    images: Vec<Vec<Cell>>,
    size: Size,
    subtrees: Vec<Tree>,
    listing: Kept<Listing>,
}

/// The solutions of each subtree, as far as they are listed.
struct Listing {
    blocks: Vec<OnceLock<Block>>,
    /// The first block that no thread has begun to list.
    unclaimed: AtomicUsize,
}

impl TwoColours {
    /// `symmetries` is a group that maps the set of solutions to itself. The board is not empty.
    pub fn new(tree: Tree, size: Size, symmetries: &[Symmetry], grain: Grain) -> Self {
        let side = tree.root.side;
        let images = symmetries.iter().map(|&symmetry| {
            let cells = (0..side * side).map(|number| Cell::new(number / side, number % side));
            cells.map(|cell| tree.root.image_of(cell, symmetry)).collect()
        });
        // Blocks stay large enough to fill several stripes, unless the search is the main cost.
        let subtrees = tree.divide(size.nodes / 4.0, grain);
        Self { side, images: images.collect(), size, subtrees, listing: Kept::default() }
    }

    fn images(&self, cells: &[u16]) -> impl Iterator<Item = Solution> {
        self.images.iter().map(move |images| {
            let mut solution = [0; MAX_SIDE];
            for image in cells.iter().map(|&cell| images[usize::from(cell)]) {
                solution[image.row] = (image.row * self.side + image.col) as u16;
            }
            solution
        })
    }

    /// The distinct images of a solution, in order.
    fn class(&self, cells: &[u16]) -> Vec<Solution> {
        let mut class: Vec<_> = self.images(cells).collect();
        class.sort_unstable();
        class.dedup();
        class
    }

    fn block<'a>(
        &self,
        listing: &'a Listing,
        index: usize,
        context: &Context,
    ) -> Result<&'a Block> {
        if let Some(block) = listing.blocks[index].get() {
            return Ok(block);
        }
        let (mut block, mut cells) = (Block::default(), Vec::new());
        self.subtrees[index].search(context, |solved| {
            cells.clear();
            cells.extend(solved.cells().map(|cell| (cell.row * self.side + cell.col) as u16));
            if self.images(&cells).all(|image| image[..self.side] >= cells[..]) {
                block[self.class(&cells).len().ilog2() as usize].extend(&cells);
            }
        })?;
        // Exact copies, made before the growing lists are freed, leave no slack behind.
        Ok(listing.blocks[index].get_or_init(|| block.clone()))
    }

    /// Lists the blocks that no other thread has begun. Whoever needs a block that is still being
    /// listed lists it too, so no thread ever waits for another.
    fn share_listing(&self, context: &Context) -> Result<Arc<Listing>> {
        let listing = self.listing.get(context, || Listing {
            blocks: self.subtrees.iter().map(|_| OnceLock::new()).collect(),
            unclaimed: 0.into(),
        });
        loop {
            let index = listing.unclaimed.fetch_add(1, Relaxed);
            if index >= self.subtrees.len() {
                return Ok(listing);
            }
            context.check_cancelled()?;
            self.block(&listing, index, context)?;
        }
    }

    fn placements<'a>(&self, cells: &'a [u16]) -> Placements<'a> {
        Placements { queens: self.side, cells, marks: &UNMARKED[..cells.len() / self.side] }
    }

    /// The pairs that the solutions in `sieve`, from block `own`, account for.
    fn pairs(
        &self,
        sieve: &Sieve,
        listing: &Listing,
        own: usize,
        context: &Context,
    ) -> Result<u128> {
        let mut total = 0;
        for index in own..self.subtrees.len() {
            for (doublings, cells) in self.block(listing, index, context)?.iter().enumerate() {
                for probes in cells.chunks(BATCH * self.side) {
                    let mut pairs = [0];
                    context.visited(sieve.count(self.placements(probes), &mut pairs, context)?);
                    total += u128::from(pairs[0]) << (doublings + usize::from(index != own));
                }
            }
        }
        Ok(total)
    }

    pub fn plan(self, threads: usize, slowdown: f64) -> Plan {
        let digest = Tree::digest(&self.subtrees);
        let items = Items::Search(self.subtrees.len());
        let forecast = self.forecast(threads, slowdown);
        Plan::new("disjoint pairs", items, forecast, move |item, context| self.count(item, context))
            .with_digest(move || digest)
    }

    fn forecast(&self, threads: usize, slowdown: f64) -> Forecast {
        let Size { solutions, .. } = self.size;
        let listed_queens = solutions / self.images.len() as f64 * self.side as f64;
        let stripes = solutions / 2.0 / (STRIPE * LANE) as f64;
        let member_bytes = Sieve::member_bytes(self.side * self.side) + 2.0 * self.side as f64;
        let listed_bytes = listed_queens * size_of::<u16>() as f64;
        let item_bytes = solutions.min(BATCH as f64) * member_bytes;
        let block_bytes = size_of::<Tree>() + size_of::<OnceLock<Block>>();
        Forecast {
            bytes: listed_bytes * ROUNDING
                + (self.subtrees.len() * block_bytes) as f64
                + item_bytes * threads.min(self.subtrees.len()) as f64,
            core_seconds: 2.0 * self.size.seconds()
                + listed_queens * stripes * timing::TWO_COLOURS_STRIPE * slowdown,
        }
    }

    fn count(&self, item: usize, context: &Context) -> Result<Counts> {
        let listing = self.share_listing(context)?;
        let claims: Vec<Claims> = (0..(self.side * self.side) as u16).map(|c| [c, c]).collect();
        let listed =
            self.block(&listing, item, context)?.iter().flat_map(|cells| cells.chunks(self.side));
        let mut solutions = listed.flat_map(|cells| self.class(cells)).peekable();
        let mut total = BigUint::ZERO;
        while solutions.peek().is_some() {
            let batch = solutions.by_ref().take(BATCH);
            let cells: Vec<u16> = batch.flat_map(|s| s.into_iter().take(self.side)).collect();
            let sieve =
                Sieve::new([self.placements(&cells)].into_iter(), &claims, &claims, context)?;
            total += self.pairs(&sieve, &listing, item, context)?;
        }
        Ok(vec![total])
    }
}
