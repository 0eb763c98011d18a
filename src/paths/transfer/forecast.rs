//! What a sweep will cost, from the sizes of its layouts alone.

use std::collections::HashMap;

use super::counter::{Counter, Exact};
use super::course::{Course, Cut, HalfRow, LEFT, RIGHT};
use super::engine::Sweep;
use super::program::Addition;
use super::steps::{KEPT_STEPS, Steps};
use crate::board::Cell;
use crate::paths::problem::{Problem, Tally};
use crate::run::Forecast;

/// Hamiltonian paths on the plane multiply by about 1.473 for each cell (Jacobsen and Kondev,
/// 1998), and by less for a cell that lacks neighbours.
const BITS_PER_CELL: f64 = 0.559;
/// Measured as 0.39 on rectangles; less is assumed, so that estimates lie above the truth.
const BITS_PER_MISSING_NEIGHBOUR: f64 = 0.3;
/// How far the largest counter of a layer typically falls short of the estimate.
const OVERESTIMATE_BITS: f64 = 8.0;

const SECONDS_PER_CACHED_BYTE: f64 = 0.09e-9;
const SECONDS_PER_BYTE: f64 = 0.21e-9;
const CACHE_BYTES: f64 = 30e6;
const SECONDS_PER_STEP: f64 = 2e-6;
const SECONDS_TO_MEET_A_STATE: f64 = 1.3e-9;
const SECONDS_TO_COMPILE_AN_ADDITION: f64 = 25e-9;
const ADDITIONS_PER_STATE_AND_CELL: f64 = 0.55;
/// A longer board is forecast from this many of its rows, and its widest.
const SAMPLED_ROWS: usize = 48;

fn row_bits(problem: &Problem, row: usize) -> f64 {
    let board = &problem.board;
    let missing = |cell| 4 - board.neighbours(cell).count();
    let open = (0..board.cols()).map(|col| Cell::new(row, col)).filter(|&cell| board.is_open(cell));
    open.map(|cell| (BITS_PER_CELL - BITS_PER_MISSING_NEIGHBOUR * missing(cell) as f64).max(0.0))
        .sum()
}

fn end_bits(problem: &Problem) -> f64 {
    f64::from(problem.free_ends()) * (problem.board.area() as f64).log2()
}

/// A generous estimate of the bits in the answer. No count relies on it to be right.
pub fn answer_bits(problem: &Problem) -> f64 {
    (0..problem.board.rows()).map(|row| row_bits(problem, row)).sum::<f64>() + end_bits(problem)
}

/// Roughly the number of states on a cut across `edges` edges, for boards too wide to lay out.
pub fn rough_states(problem: &Problem, edges: usize) -> f64 {
    let sectors = [1.0, 2.0, 6.0][usize::from(problem.free_ends())];
    sectors * 3f64.powf(edges as f64) / edges.max(1) as f64
}

/// The cost of one sweep.
#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub expected: Forecast,
    /// The peak memory if every counter is as wide as the widest can be.
    pub most_bytes: f64,
}

/// The size of a layout.
#[derive(Debug, Clone, Copy)]
struct Extent {
    states: f64,
    tiles: f64,
    /// For each carried side, the rows in all of its groups and in the tallest.
    rows: [f64; 2],
    tallest: f64,
}

/// The cost of crossing some rows. Pairs hold the expected and the largest figure.
#[derive(Debug, Clone, Copy, Default)]
struct Leg {
    seconds: f64,
    peak_bytes: [f64; 2],
    last_bytes: [f64; 2],
    last_states: f64,
    last_limbs: f64,
}

struct Survey<'a> {
    sweep: Sweep<'a>,
    steps: Steps,
    extents: HashMap<Cut, Extent>,
    program_bytes: f64,
    tallest: f64,
}

impl Sweep<'_> {
    pub fn cost(self, threads: usize) -> Cost {
        let steps = Steps::new(self.engine.tile_side());
        let mut survey = Survey {
            sweep: self,
            steps,
            extents: HashMap::new(),
            program_bytes: 0.0,
            tallest: 0.0,
        };
        let (core_seconds, layer_bytes) = match self.tally {
            Tally::Total => survey.total(),
            Tally::ByEnd => survey.by_end(),
        };
        // Each thread has slots and spare tiles for one strip, and compiles one program at a time.
        let row_bytes = (self.engine.tile_side() * self.engine.lane_bytes()) as f64;
        let per_thread = survey.tallest * (3.0 * row_bytes + 16.0 * self.route.down.cols() as f64);
        let working = KEPT_STEPS as f64 * survey.program_bytes + threads as f64 * per_thread;
        let [bytes, most_bytes] = layer_bytes.map(|bytes| bytes + working);
        Cost { expected: Forecast { bytes, core_seconds }, most_bytes }
    }
}

impl Survey<'_> {
    fn total(&mut self) -> (f64, [f64; 2]) {
        let route = self.sweep.route;
        let lower_rows = self.sweep.meeting.lower_rows(route.down.rows());
        let upper_rows = route.down.rows() - lower_rows;
        let (lower, upper) = (self.leg(route.up(), lower_rows), self.leg(&route.down, upper_rows));
        let meeting =
            upper.last_states * upper.last_limbs * lower.last_limbs * SECONDS_TO_MEET_A_STATE;
        let seconds =
            upper.seconds + meeting + if route.is_mirrored() { 0.0 } else { lower.seconds };
        let held = if route.is_mirrored() && upper_rows == lower_rows {
            [0.0; 2]
        } else {
            lower.last_bytes
        };
        (seconds, [0, 1].map(|i| lower.peak_bytes[i].max(held[i] + upper.peak_bytes[i])))
    }

    fn by_end(&mut self) -> (f64, [f64; 2]) {
        let route = self.sweep.route;
        let rows = route.down.rows();
        let counted_rows = if route.is_mirrored() { rows.div_ceil(2) } else { rows };
        let halvings = (counted_rows as f64).log2().ceil();
        let (whole, half) = (self.leg(route.up(), rows - 1), self.leg(&route.down, rows / 2));
        let problem = &route.down.problem;
        let cells = problem.board.open_count() as f64 / problem.symmetries().len() as f64;
        let crossings = rows as f64 + counted_rows as f64 * (1.0 + halvings / 2.0) + cells;
        let meeting = half.last_states * half.last_limbs.powi(2) * SECONDS_TO_MEET_A_STATE;
        let seconds = crossings * whole.seconds / rows as f64 + cells * meeting;
        // The layers held at once are those nearest the top, which are the widest from below.
        (
            seconds,
            [0, 1].map(|i| {
                whole.peak_bytes[i] + halvings * whole.last_bytes[i] + 2.0 * half.last_bytes[i]
            }),
        )
    }

    fn leg(&mut self, course: &Course, rows: usize) -> Leg {
        let stride = rows.div_ceil(SAMPLED_ROWS);
        let edges_below = |row: &usize| course.cut_below(row + 1).edge_count();
        let widest = (stride > 1 && !course.problem.board.is_full())
            .then(|| (0..rows).max_by_key(edges_below))
            .flatten();
        let mut leg = Leg::default();
        let mut bits = end_bits(&course.problem) / 2.0;
        let mut recent: Vec<HalfRow> = Vec::new();
        for row in 0..rows {
            bits += row_bits(&course.problem, row);
            let weight =
                if (rows - 1 - row).is_multiple_of(stride) { stride.min(row + 1) } else { 0 };
            if weight == 0 && widest != Some(row) {
                continue;
            }
            let limbs = self.limbs(course, bits);
            for half_row in course.half_rows(row, None) {
                let extent = self.extent(&half_row.after);
                let bytes = limbs.map(|limbs| limbs * extent.tiles * self.tile_bytes());
                let bytes = [bytes[0] * reached_share(row), bytes[1] * reached_share(row)];
                let per_byte =
                    if bytes[0] < CACHE_BYTES { SECONDS_PER_CACHED_BYTE } else { SECONDS_PER_BYTE };
                let mut seconds = SECONDS_PER_STEP + bytes[0] * per_byte;

                let additions = extent.rows[1 - half_row.side]
                    * half_row.spots.len() as f64
                    * ADDITIONS_PER_STATE_AND_CELL;
                self.program_bytes =
                    self.program_bytes.max(additions * size_of::<Addition>() as f64);
                self.tallest = self.tallest.max(extent.tallest);
                if !recent.contains(&half_row) {
                    seconds += additions * SECONDS_TO_COMPILE_AN_ADDITION * reached_share(row)
                        / if course.problem.board.is_full() { weight.max(1) as f64 } else { 1.0 };
                    recent.insert(0, half_row);
                    recent.truncate(KEPT_STEPS);
                }
                leg = Leg {
                    seconds: leg.seconds + weight as f64 * seconds,
                    peak_bytes: [0, 1].map(|i| leg.peak_bytes[i].max(bytes[i])),
                    last_bytes: bytes,
                    last_states: extent.states,
                    last_limbs: limbs[0],
                };
            }
        }
        leg
    }

    /// A tile, its pointers in an old and a new strip, and the allocator's share.
    fn tile_bytes(&self) -> f64 {
        let engine = self.sweep.engine;
        1.01 * (engine.tile_side().pow(2) * engine.lane_bytes() + 16) as f64
    }

    /// The mean and the largest number of limbs in a tile, when the estimate has reached `bits`.
    fn limbs(&self, course: &Course, bits: f64) -> [f64; 2] {
        let Some(limb_bits) =
            Exact::new(course.growth_bits()).limb_bits().filter(|_| self.sweep.engine.is_exact())
        else {
            return [1.0; 2];
        };
        let limbs = |bits: f64| (bits / f64::from(limb_bits)).ceil().max(1.0);
        // The tiles' largest counters spread over about a bit for each column.
        let spread = (0..course.cols()).map(|less| limbs(bits - OVERESTIMATE_BITS - less as f64));
        [spread.sum::<f64>() / course.cols() as f64, limbs(bits)]
    }

    fn extent(&mut self, cut: &Cut) -> Extent {
        *self.extents.entry(*cut).or_insert_with(|| {
            let layout = self.steps.layout(cut);
            let heights = |carried: usize| {
                layout.groups[carried].iter().map(|group| (group.height * layout.tile_side) as f64)
            };
            Extent {
                states: layout.states(),
                tiles: layout.tiles(),
                rows: [LEFT, RIGHT].map(|carried| heights(carried).sum()),
                tallest: heights(LEFT).chain(heights(RIGHT)).fold(0.0, f64::max),
            }
        })
    }
}

/// The share of a layer's tiles that are not zero after the row with this index.
fn reached_share(row: usize) -> f64 {
    [0.15, 0.55, 0.85].get(row).copied().unwrap_or(1.0)
}
