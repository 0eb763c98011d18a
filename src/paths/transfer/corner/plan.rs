//! Picks the seam, the counters and the work items.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use super::compile::Compiler;
use super::forecast::Costs;
use super::items::{Division, Item, ItemList};
use super::patterns::count_item;
use super::seam::Seam;
use super::stage::{Programs, most_growth_bits};
use super::worker::Worker;
use crate::board::{Board, Symmetry};
use crate::paths::method::Precision;
use crate::paths::problem::Problem;
use crate::paths::transfer::cpu::{Counter, Exact, Residue};
use crate::paths::transfer::gpu;
use crate::paths::transfer::half_row::Layouts;
use crate::paths::transfer::moduli::check_prime;
use crate::paths::transfer::uncrossed::with_uncrossed;
use crate::run::{
    Context, Device, Forecast, Items, Kept, Offer, Pass, Plan, Planner, Runner, Workspaces, digest,
};
use crate::timing::FIRST_TOUCH;
use crate::{Error, Result};

pub const NAME: &str = "corner";

/// The longest side of a board. A square of this size would take millions of years.
const MAX_SIDE: usize = 42;
/// The strands of x must fit a pattern.
const MAX_LEFT: usize = 31;
/// The counters may take this much more than their forecast, as limbs come by the counts' sizes.
const MEMORY_MARGIN: f64 = 1.2;
/// On a small board, compiling the programs takes more than the counters do.
const LEAST_BYTES: f64 = 14e6;
/// A row of 64 bytes holds this many exact limbs, or residues.
const EXACT_LANES: usize = 8;
const RESIDUE_LANES: usize = 16;
/// A row on a GPU holds this many words of either kind.
pub const GPU_LANES: usize = 32;
const MAX_RESIDUE_MODULUS: u64 = 1 << 31;
/// Items tell apart at most this many strands of x, which keeps their list short.
const MAX_ITEM_STRANDS: usize = 14;
/// Shards are given enough items for this many threads in all, or one thread each if that is more.
const SHARD_THREADS: usize = 128;
/// In a shorter count, a card's shards take the processor's items, so that the two merge. That
/// leaves most of the card's lanes empty.
const SHARED_PLAN_SECONDS: f64 = 3600.0;
/// Longer items are avoided, as a stop loses those that have begun.
const LONGEST_ITEM_SECONDS: f64 = 30.0;

/// All that decides the items. Saved work and shards hold it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    /// The board's place among [`Symmetry::all`].
    pub turn: usize,
    /// The number of columns in the left quarters.
    pub left: usize,
    #[serde(flatten)]
    pub division: Division,
}

/// Whether the board is so long that a quarter's side would outgrow a whole row. The best order is
/// then the row sweep itself.
pub fn is_strip(board: &Board) -> bool {
    let (short, long) = (board.rows().min(board.cols()), board.rows().max(board.cols()));
    long.div_ceil(2) > short.max(12)
}

/// The quickest plan that fits in memory, or else the smallest. It is offered at its time on the
/// processor, so that shards pick the same method on either device.
pub fn offer(problem: &Problem, precision: Precision, planner: Planner) -> Result<Offer> {
    let board = &problem.board;
    if board.rows().max(board.cols()) > MAX_SIDE {
        return Err(Error::TooLarge(format!(
            "{board} is too large: the limit of {NAME} is {MAX_SIDE} cells a side"
        )));
    }
    let modulus = match precision {
        Precision::Exact => None,
        Precision::Modulo(modulus) => {
            u64::try_from(modulus).ok().filter(|&modulus| modulus <= MAX_RESIDUE_MODULUS)
        }
        Precision::Check => Some(check_prime()),
    };
    let mut search = SeamSearch { problem, planner, layouts: Layouts::new(1) };
    let choice = match (planner.split::<Option<Split>>()?.flatten(), planner.pass) {
        (Some(split), _) => {
            search.follow(split, modulus.is_none()).ok_or_else(|| planner.bad_split())?
        }
        (None, Pass::First) => search.best(modulus.is_none(), |_, _| true),
        (None, Pass::Second) => {
            let is_first_exact = modulus.is_none() || matches!(precision, Precision::Check);
            let first = search.best(is_first_exact, |_, _| true);
            search.second(first.split, modulus.is_none())
        }
    };
    let (seam, seconds) = (choice.seam.clone(), choice.forecast.core_seconds);
    let planner = Planner::new(planner.runner, planner.pass);
    let modulus = modulus.map(|modulus| modulus.max(2));
    let plan = match planner.runner.settings().device {
        Device::Cpu => Ok(choice.plan(modulus).with_trial(trial)),
        _ => gpu::Planner::new(planner.runner)?.corner(choice, modulus),
    };
    let plan = plan.and_then(|mut plan| {
        let modulus = modulus.map(BigUint::from);
        plan.modulus = modulus.clone();
        with_uncrossed(plan, seam.problem(), seam.halves[0].height, modulus.as_ref(), planner)
    });
    Ok(Offer { plan, seconds, fits: true })
}

/// A count whose speed follows that of large ones from machine to machine.
fn trial(runner: &Runner) -> Result<Plan> {
    let problem = Problem::new(Board::rectangle(16, 16), Vec::new(), 2).expect("it has paths");
    offer(&problem, Precision::Exact, Planner::new(runner, Pass::First))?.plan
}

/// A seam and a division, and what they cost.
pub struct Choice {
    split: Split,
    pub seam: Arc<Seam>,
    forecast: Forecast,
    #[cfg(feature = "gpu")]
    pub load: Load,
    threads: usize,
    most_items: usize,
}

/// The processor's costs if it had a card's lanes, which the card's are in proportion to.
#[cfg(feature = "gpu")]
pub struct Load {
    pub seconds: f64,
    pub compile_seconds: f64,
    pub shared_bytes: f64,
    /// The number of times that the right quarters are applied.
    pub meetings: f64,
}

pub struct SeamSearch<'a> {
    pub problem: &'a Problem,
    pub planner: Planner<'a>,
    pub layouts: Layouts,
}

impl SeamSearch<'_> {
    /// The board turned, if it then has a seam.
    fn turned(&self, turn: usize) -> Option<(Symmetry, Problem)> {
        let symmetry = Symmetry::all().nth(turn)?;
        Some((symmetry, self.problem.turned(symmetry)))
            .filter(|(_, turned)| turned.board.rows() > 1)
    }

    /// The best of the turns and widths that `accepts`. The right quarter should be about square.
    fn best(&mut self, is_exact: bool, accepts: impl Fn(Symmetry, usize) -> bool) -> Choice {
        let (mut seen, mut choices) = (Vec::new(), Vec::new());
        for turn in 0..8 {
            let Some((symmetry, turned)) = self.turned(turn) else { continue };
            let (height, cols) = (turned.board.rows().div_ceil(2), turned.board.cols());
            for left in [height - 1, height, height + 1].map(|right| cols - right.clamp(1, cols)) {
                // Upside down, the halves only change places, or nearly so.
                let key = (symmetry.transpose, left, turned.clone());
                let twin = (symmetry.transpose, left, turned.turned(Symmetry::UPSIDE_DOWN));
                // Two fixed ends may halve the work in only one of those.
                let may_differ = turned.fixed.len() == 2 && turned.board.rows() % 2 == 1;
                let is_new = !seen.contains(&key) && (may_differ || !seen.contains(&twin));
                if is_new && left <= MAX_LEFT && accepts(symmetry, left) {
                    choices.push(self.divide(turn, left, is_exact, None));
                    seen.push(key);
                }
            }
        }
        // Every shard must make the same choice, whatever its memory.
        let runner = self.planner.runner;
        let fits = |choice: &Choice| {
            runner.settings().shard.is_some()
                || runner.settings().device != Device::Cpu
                || runner.fits(MEMORY_MARGIN * choice.forecast.bytes)
        };
        let rank = |choice: &Choice| match fits(choice) {
            true => (false, choice.forecast.core_seconds),
            false => (true, choice.forecast.bytes),
        };
        let best = choices
            .into_iter()
            .min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("costs are numbers"));
        best.expect("a board of two cells or more has two rows one way round")
    }

    /// The best choice whose x lies elsewhere than `first`'s, on a board that is turned otherwise.
    fn second(&mut self, first: Split, is_exact: bool) -> Choice {
        let (own, turned) = self.turned(first.turn).expect("it was chosen");
        // A single column has just the one seam.
        let has_others = turned.board.cols() > 1;
        self.best(is_exact, |symmetry, left| {
            let is_turned_round =
                symmetry.flip_rows != own.flip_rows && symmetry.flip_cols != own.flip_cols;
            is_turned_round
                && (symmetry.transpose != own.transpose || left != first.left || !has_others)
        })
    }

    /// The choice that `split` records, if it is one for this board.
    pub fn follow(&mut self, split: Split, is_exact: bool) -> Option<Choice> {
        let Split { turn, left, division: Division { lanes, prefix, pinned, shards } } = split;
        let is_valid = left <= MAX_LEFT
            && (1..=MAX_SIDE / 2 + 1)
                .contains(&self.turned(turn)?.1.board.cols().saturating_sub(left))
            && prefix.saturating_add(pinned) <= left.min(MAX_ITEM_STRANDS)
            && (1..=GPU_LANES).contains(&lanes)
            && shards > 0;
        is_valid.then(|| self.divide(turn, left, is_exact, Some(split.division)))
    }

    /// The choice of this seam, with the division that ends soonest unless one is `fixed`.
    fn divide(
        &mut self,
        turn: usize,
        left: usize,
        is_exact: bool,
        fixed: Option<Division>,
    ) -> Choice {
        let (symmetry, turned) = self.turned(turn).expect("it has a seam");
        let seam = Seam::new(&turned, left, !symmetry.transpose, &mut self.layouts);
        let costs = Costs::new(&seam, is_exact, &mut self.layouts);

        let runner = self.planner.runner;
        let shards = runner.settings().shard.map(|shard| shard.count());
        let count = shards.unwrap_or(1);
        let workers = shards.map_or(runner.threads(), |shards| shards.max(SHARD_THREADS));
        let width = if is_exact { EXACT_LANES } else { RESIDUE_LANES };
        let division = fixed.unwrap_or_else(|| {
            let own = soonest(&costs, left, width, [count, workers]);
            let is_shared = shards.is_some() && costs.of(own, width).1 < SHARED_PLAN_SECONDS;
            match runner.settings().device == Device::Cpu || is_shared {
                true => own,
                // A card does one item at a time.
                false => soonest(&costs, left, GPU_LANES, [count, count]),
            }
        });

        let (items, seconds) = costs.of(division, width);
        // Each thread has counters of its own, so with little memory some stay idle.
        let bytes =
            |threads: usize| costs.shared_bytes + threads as f64 * costs.thread_bytes(division);
        let mut busy = (2..=runner.threads().min(items as usize)).rev();
        let threads =
            busy.find(|&threads| runner.fits(MEMORY_MARGIN * bytes(threads))).unwrap_or(1);
        let starting_seconds = costs.compile_seconds + bytes(1) * FIRST_TOUCH;
        let is_alone = shards.is_some() || runner.settings().device != Device::Cpu;
        let idleness = if is_alone { 1.0 } else { workers as f64 / threads as f64 };
        let forecast = Forecast {
            bytes: bytes(threads),
            core_seconds: (starting_seconds + seconds) * idleness,
        };
        let pinned = left.min(MAX_ITEM_STRANDS) - division.prefix;
        let (most_items, _) = costs.of(Division { pinned, ..division }, width);
        Choice {
            split: Split { turn, left, division },
            seam: Arc::new(seam),
            forecast,
            #[cfg(feature = "gpu")]
            load: Load {
                seconds: costs.of(division, GPU_LANES).1,
                compile_seconds: costs.compile_seconds,
                shared_bytes: costs.shared_bytes,
                meetings: costs
                    .of(Division { pinned: left - division.prefix, ..division }, GPU_LANES)
                    .0,
            },
            threads,
            most_items: most_items as usize,
        }
    }
}

/// The division into batches of `lanes` that so many `workers` would finish soonest.
fn soonest(costs: &Costs, left: usize, lanes: usize, [shards, workers]: [usize; 2]) -> Division {
    let (strands, workers) = (left.min(MAX_ITEM_STRANDS), workers as f64);
    let divisions = (strands.saturating_sub(5)..=strands).flat_map(|prefix| {
        (0..=strands - prefix).map(move |pinned| Division { lanes, prefix, pinned, shards })
    });
    let ending = |division: &Division| {
        let (items, seconds) = costs.of(*division, lanes);
        let each = seconds / items.max(1.0);
        // The last items end at different times.
        let wall = (seconds / workers).max(each) + 0.5 * each * (1.0 - 1.0 / workers);
        wall * (each / LONGEST_ITEM_SECONDS).max(1.0)
    };
    divisions.min_by(|a, b| ending(a).total_cmp(&ending(b))).expect("there is always one")
}

impl Choice {
    /// The plan, exact or modulo a number from 2 to [`MAX_RESIDUE_MODULUS`].
    pub fn plan(self, modulus: Option<u64>) -> Plan {
        let Some(modulus) = modulus else {
            let growth_bits = self.seam.halves.iter().map(|half| most_growth_bits(half)).max();
            return self
                .plan_with::<_, EXACT_LANES>(Exact::new(growth_bits.expect("there is a half")));
        };
        self.plan_with::<_, RESIDUE_LANES>(Residue::<u32>::new(modulus))
    }

    pub fn plan_with<C: Counter + 'static, const N: usize>(self, counter: C) -> Plan {
        let (compiler, workers) = (Kept::default(), Workspaces::<Worker<C, N>>::default());
        self.plan_by(move |list, item, context| {
            let level = context.runner().settings().instructions.level();
            let compiler =
                compiler.get(context, || Compiler::new(list.seam.clone(), Programs::default()));
            let start = || Ok(Worker::new(compiler, counter, level));
            workers.with(context, start, |worker| {
                let count = count_item(worker, list, item, context)?;
                context.visited(std::mem::take(&mut worker.kernel.states));
                Ok(count)
            })
        })
    }

    /// The plan whose items are done by `count`.
    pub fn plan_by(
        self,
        count: impl Fn(&ItemList, Item, &Context) -> Result<BigInt> + Send + Sync + 'static,
    ) -> Plan {
        let Self { split, seam, forecast, threads, most_items, .. } = self;
        let list = Arc::new(ItemList::new(&seam, split.division));
        let (items, own) = (Items::Search(list.items.len()), list.clone());
        let mut plan = Plan::signed(NAME, items, forecast, move |index, context| {
            Ok(vec![count(&own, own.items[index], context)?])
        });
        plan.sizes = list.items.iter().map(|item| item.work as f64).collect();
        plan.most_threads = threads;
        plan.least_bytes = (MEMORY_MARGIN * plan.least_bytes).max(LEAST_BYTES);
        let useful_shards = plan.items.shares().max(most_items);
        plan.with_useful_shards(move || useful_shards)
            .with_split(split)
            .with_digest(move || digest(list.patterns()))
    }
}
