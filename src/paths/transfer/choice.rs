//! Plans a row sweep: the quickest counters and meeting that fit in memory.

use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;

use super::bound::bound_bits;
use super::engine::{Engine, Goal, Sweep};
use super::gpu;
use super::growth::rough_states;
use super::moduli::{self, Counters};
use super::orientation::{Direction, Meeting, Orientation};
use super::rows::MAX_WIDTH;
use super::uncrossed::with_uncrossed;
use super::unrank::unrank;
use crate::board::{Cell, Symmetry};
use crate::paths::problem::Problem;
use crate::paths::walks::Walks;
use crate::run::{Bytes, Context, Device, Forecast, Items, Pass, Plan, Planner, Runner};
use crate::{Error, Result};

const NAME: &str = Transfer::NAME;
const MAX_CELLS: u128 = 1 << 24;
/// Past this many edges a layer takes terabytes, and even counting its blocks is slow.
const MAX_EDGES: usize = 28;
const MAX_COVER_EDGES: usize = 44;

/// The transfer matrix for one problem.
pub struct Transfer {
    orientation: Arc<Orientation>,
    goal: Goal,
    /// The most edges that a cut between rows crosses.
    edges: usize,
    pass: Pass,
}

impl Transfer {
    pub const NAME: &str = "transfer";

    /// Turns the board the cheaper way. A second count takes every sum in another order.
    pub fn new(problem: &Problem, goal: Goal, pass: Pass) -> Result<Self> {
        let is_second = pass == Pass::Second;
        let board = &problem.board;
        let way = Direction::cheaper(problem);
        let most = if problem.walks == Walks::Covers { MAX_COVER_EDGES } else { MAX_EDGES };
        if board.area() > MAX_CELLS && way.edges <= most {
            return Err(Error::TooLarge(format!("{board} is past the limit of {MAX_CELLS} cells")));
        }
        if way.edges > most || way.cols > MAX_WIDTH {
            let needs = Bytes(2.0 * rough_states(problem, way.edges));
            return Err(Error::TooLarge(format!(
                "{board} is too large: {NAME} would need {needs} of memory, and its limit is \
                 {MAX_WIDTH} cells across, {most} of them open; try a narrower board"
            )));
        }
        let turn = Symmetry { flip_rows: is_second, flip_cols: is_second, ..way.turn };
        let middle = (way.cols - 1) / 2;
        let middle = if is_second && goal != Goal::HalfTurn {
            (middle + 1).min(way.cols - 1)
        } else {
            middle
        };
        Ok(Self {
            orientation: Arc::new(Orientation::new(problem, turn, middle)),
            goal,
            edges: way.edges,
            pass,
        })
    }

    /// The time on one thread if memory were no object, which is the same on every machine.
    pub fn ideal_seconds(&self) -> f64 {
        self.sweep(moduli::exact(self.edges).0, Meeting::Halfway).cost(1).expected.core_seconds
    }

    /// The quickest plan that fits, for counts that are wanted modulo `modulus` if there is one.
    pub fn plan(&self, modulus: Option<&BigUint>, runner: &Runner) -> Result<Plan> {
        let mut direct = moduli::direct(modulus, self.edges);
        let is_shard = runner.settings().shard.is_some();
        if runner.settings().device != Device::Cpu && matches!(direct[..], [(Engine::Residue64, _)])
        {
            if is_shard {
                let message = "a GPU takes `shard` only with a `modulus` up to 2^31 or over 2^63";
                return Err(Error::Input(message.into()));
            }
            direct.clear();
        }
        let is_weighed = self.orientation.down.problem.empty_weight > 1;
        // Every machine must deal the same work to a shard, whatever its memory.
        let rebuilds = (!is_shard && !is_weighed) || direct.is_empty();
        let is_direct = !direct.is_empty();
        // Most counts never need the bound.
        let orientation = self.orientation.clone();
        let bits = Arc::new(LazyLock::new(move || bound_bits(&orientation.down.problem)));
        // A half turn has only one orientation, so its second count differs by using residues.
        let needs_residues = is_shard || (self.pass == Pass::Second && self.goal == Goal::HalfTurn);
        let exact = (!needs_residues && !is_weighed).then(|| moduli::exact(self.edges));
        let rebuilt = [Engine::Residue32, Engine::Residue16].into_iter().filter(|_| rebuilds);
        let counters = direct
            .into_iter()
            .chain(exact)
            .chain(rebuilt.filter_map(|engine| moduli::rebuilding(engine, **bits)));
        let mut plan =
            self.first_that_fits(counters, &[Meeting::Halfway, Meeting::AboveLastRow], runner)?;
        // Only a lone modulus that is the one wanted needs no bound.
        let is_wanted = |moduli: &[u64]| matches!(moduli, [only] if modulus.is_some_and(|wanted| *only % wanted == BigUint::ZERO));
        let is_rebuilt = matches!(&plan.items, Items::Residues(moduli) if !is_wanted(moduli));
        if is_rebuilt {
            plan.bound_bits = Some(**bits);
        }
        let plan =
            plan.with_useful_shards(move || if is_direct { 1 } else { moduli::shares(**bits) });
        self.completed(plan, modulus.filter(|_| is_direct && !is_rebuilt), runner)
    }

    fn completed(&self, plan: Plan, modulus: Option<&BigUint>, runner: &Runner) -> Result<Plan> {
        let order = &self.orientation.down;
        let upper_rows = order.rows() - Meeting::Halfway.lower_rows(order.rows());
        with_uncrossed(plan, &order.problem, upper_rows, modulus, Planner::new(runner, self.pass))
    }

    /// A plan that confirms another: it meets elsewhere, under moduli that no other plan uses.
    pub fn check(&self, runner: &Runner) -> Result<Plan> {
        let mut plan = self.first_that_fits(
            moduli::checking().into_iter(),
            &[Meeting::AboveLastRow, Meeting::Halfway],
            runner,
        )?;
        if let Items::Residues(moduli) = &plan.items {
            plan.modulus = Some(moduli.iter().product());
        }
        let modulus = plan.modulus.clone();
        self.completed(plan, modulus.as_ref(), runner)
    }

    /// The cost of [`Self::unrank`], but for each solution's own.
    pub fn unranking_forecast(&self, threads: usize) -> Forecast {
        let cost =
            self.sweep(moduli::exact(self.edges).0, Meeting::Halfway).unranking_cost(threads);
        Forecast { bytes: cost.most_bytes, ..cost.expected }
    }

    /// The edges of the solutions with these ranks, in an order of this method's own.
    pub fn unrank(&self, ranks: &[BigUint], context: &Context) -> Result<Vec<Vec<[Cell; 2]>>> {
        let order = &self.orientation.down;
        let mut solutions = match moduli::exact(self.edges).0 {
            Engine::ExactSmallTiles => {
                unrank::<{ Engine::ExactSmallTiles.tile_side() }>(order, ranks, context)?
            }
            _ => unrank::<{ Engine::ExactLargeTiles.tile_side() }>(order, ranks, context)?,
        };
        let cells = solutions.iter_mut().flatten().flatten();
        cells.for_each(|cell| {
            *cell = self.orientation.turn.inverse().cell(&order.problem.board, *cell)
        });
        Ok(solutions)
    }

    fn sweep(&self, engine: Engine, meeting: Meeting) -> Sweep {
        Sweep { orientation: self.orientation.clone(), goal: self.goal, meeting, engine }
    }

    fn first_that_fits(
        &self,
        counters: impl Iterator<Item = Counters>,
        meetings: &[Meeting],
        runner: &Runner,
    ) -> Result<Plan> {
        let mut least_bytes = f64::INFINITY;
        let gpu = match runner.settings().device {
            Device::Cpu => None,
            _ => Some(gpu::Planner::new(runner)?),
        };
        let meetings = if self.orientation.down.problem.misses_seams() {
            &[Meeting::Halfway]
        } else {
            meetings
        };
        for (engine, items) in counters {
            for &meeting in meetings {
                let sweep = self.sweep(engine, meeting);
                let offer = match &gpu {
                    Some(gpu) => gpu.offer(sweep, &items),
                    None => offer(sweep, &items, runner),
                };
                match offer {
                    Ok(plan) => return Ok(plan),
                    Err(bytes) => least_bytes = least_bytes.min(bytes),
                }
            }
        }
        Err(match gpu {
            Some(gpu) => gpu.refusal(least_bytes),
            None => runner.out_of_memory(NAME, least_bytes),
        })
    }
}

/// A plan on the processor, or else the memory that it would need.
fn offer(sweep: Sweep, items: &Items, runner: &Runner) -> Result<Plan, f64> {
    let cost = sweep.cost(runner.threads());
    if !runner.fits(cost.most_bytes) {
        return Err(cost.most_bytes);
    }
    let core_seconds = cost.expected.core_seconds * items.count() as f64;
    let moduli = if let Items::Residues(moduli) = items { moduli.clone() } else { vec![0] };
    let forecast = Forecast { core_seconds, ..cost.expected };
    Ok(Plan::new(NAME, items.clone(), forecast, move |item, context| {
        sweep.run(moduli[item], context)
    }))
}
