//! What a count will cost, from the sizes of its vectors alone.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::compile::WHOLE_LINE_CELLS;
use super::half::{Half, Line};
use super::items::Division;
use super::seam::{Seam, states};
use super::stage::FLAT_INPUTS;
use crate::paths::problem::Problem;
use crate::paths::transfer::cpu::Addition;
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::growth::{LIKELY_LOSS, cell_bits, end_bits};
use crate::paths::transfer::half_row::Layouts;
use crate::paths::transfer::rule::{BLUE, strands};
use crate::timing::{CORNER_COPY, CORNER_PRODUCT, CORNER_STAGE, CORNER_SUM, TRANSFER_COMPILE};

/// By the number of free ends.
const ADDITIONS_PER_STATE_AND_CELL: [f64; 3] = [0.48, 0.58, 0.68];
/// A quarter that is one program repeats those inside it, and is simplified and kept as a circuit.
const FLAT_COMPILATIONS: f64 = 8.0;
/// A quarter up to this many cells across is usually one program, which copies nothing inside.
const FLAT_CELLS: usize = 4;
/// The slots of a stage for each state that it takes in.
const SLOTS_PER_STATE: f64 = 1.5;
const ROW_BYTES: f64 = 64.0;
/// The sizes of vector at which a copy costs each of [`CORNER_COPY`].
const COPY_BYTES: [f64; 2] = [1e5, 1e7];
/// The bits that one limb holds, and each further one.
const LIMB_BITS: [f64; 2] = [52.0, 47.0];
/// A stage in two halves keeps tables of about this size, besides the programs that it shares.
const STAGE_BYTES: f64 = 30e3;

/// The costs of one way to divide a board.
pub struct Costs {
    /// For each length of prefix, by class. They are in order, so that every run adds them up alike.
    prefixes: Vec<BTreeMap<Class, Prefixes>>,
    pub compile_seconds: f64,
    /// The programs and tables.
    pub shared_bytes: f64,
    /// The counters of one thread: those of the hooks, and those of one vector of a left quarter.
    hook_bytes: f64,
    column_bytes: f64,
    halves: usize,
}

#[derive(Debug, Clone, Default)]
struct Prefixes {
    count: f64,
    /// The time for a batch of them to cross the next column.
    column_seconds: f64,
    /// The time for a batch of them and all of its endings.
    seconds: f64,
    /// The number of ways to go on, for each number of further strands.
    endings: Vec<f64>,
}

impl Costs {
    /// `is_exact` counters have limbs; others are one lane wide.
    pub fn new(seam: &Seam, is_exact: bool, layouts: &mut Layouts) -> Self {
        let mut surveys: Vec<Survey> =
            seam.halves.iter().map(|half| Survey::new(half, is_exact)).collect();
        let mut prefixes: Vec<BTreeMap<Class, Prefixes>> = vec![BTreeMap::new(); seam.left() + 1];
        for col in (0..=seam.left()).rev() {
            for &class in seam.work[col].keys() {
                let mut own =
                    Prefixes { endings: vec![0.0; seam.left() + 1 - col], ..Prefixes::default() };
                own.endings[0] = 1.0;
                if col == seam.left() {
                    let halves = &mut surveys[seam.right_halves(class)];
                    own.seconds =
                        halves.iter_mut().map(|half| half.quarter(0, class, layouts)).sum();
                    own.seconds += halves[0].product(class, layouts);
                } else {
                    let halves = surveys[seam.whole_halves.clone()].iter_mut();
                    own.column_seconds = halves.map(|half| half.column(col, class, layouts)).sum();
                    own.seconds = own.column_seconds;
                    for (_, next) in seam.continuations(col, class) {
                        let next = &prefixes[col + 1][&next];
                        own.seconds += next.seconds;
                        own.endings[1..]
                            .iter_mut()
                            .zip(&next.endings)
                            .for_each(|(own, next)| *own += next);
                    }
                }
                prefixes[col].insert(class, own);
            }
        }
        count_prefixes(seam, &mut prefixes);

        let sum = |figure: fn(&Survey) -> f64| surveys.iter().map(figure).sum::<f64>();
        let largest = |level: usize| {
            surveys.iter().filter_map(|half| half.largest.get(level)).fold(0.0, |a, &b| b.max(a))
        };
        let halves = seam.whole_halves.len();
        // A hook has two vectors at a time, and an inner one also leaves three results.
        let inner_bytes: f64 = (2..2 + seam.halves[0].hooks()).map(largest).sum();
        Self {
            prefixes,
            compile_seconds: sum(|half| half.compiled_additions) * TRANSFER_COMPILE
                + sum(|half| half.stages) * CORNER_STAGE,
            shared_bytes: sum(|half| half.compiled_additions) * size_of::<Addition>() as f64
                + sum(|half| half.stages) * STAGE_BYTES,
            hook_bytes: (1 + halves) as f64 * largest(1) + 4.0 * inner_bytes,
            column_bytes: largest(0),
            halves,
        }
    }

    /// The number of items, and their time in all if `width` lanes run at once.
    pub fn of(&self, Division { lanes, prefix, pinned, .. }: Division, width: usize) -> (f64, f64) {
        let width = width.min(lanes) as f64;
        let before = self.prefixes[prefix.saturating_sub(1)].values();
        let (all, weighted) = before.fold((0.0, 0.0), |(all, sum), class| {
            (all + class.count, sum + class.count * class.column_seconds)
        });
        let column_seconds = weighted / f64::max(all, 1.0);
        let (mut items, mut seconds) = (0.0, 0.0);
        for class in self.prefixes[prefix].values() {
            items += (class.count / lanes as f64).ceil() * class.endings[pinned];
            // The lanes share their first columns, and part over the last three or so.
            let columns = (prefix + pinned) as f64 + class.count.min(width) * prefix.min(3) as f64;
            let each = class.seconds + class.endings[pinned] * columns * column_seconds;
            seconds += (class.count / width).ceil() * each;
        }
        (items, seconds)
    }

    /// The counters of one thread.
    pub fn thread_bytes(&self, division: Division) -> f64 {
        let endings = self.prefixes.len() - 1 - division.prefix;
        let vectors =
            (self.halves * (endings + 1) + 1).max(self.halves + 2 + division.prefix.min(3));
        self.hook_bytes + vectors as f64 * self.column_bytes
    }
}

/// Fills in how many prefixes each class has.
fn count_prefixes(seam: &Seam, prefixes: &mut [BTreeMap<Class, Prefixes>]) {
    let Some(empty) = prefixes[0].get_mut(&seam.empty_class()) else { return };
    empty.count = 1.0;
    for col in 0..seam.left() {
        let counts: Vec<_> = prefixes[col].iter().map(|(&class, own)| (class, own.count)).collect();
        for (class, count) in counts {
            for (strand, next) in seam.continuations(col, class) {
                // One of these has no strand yet, and a cycle's first is not blue.
                let barred =
                    seam.problem().is_one_cycle() && strand == BLUE && class == seam.empty_class();
                prefixes[col + 1].entry(next).or_default().count +=
                    (count - f64::from(u8::from(barred))).max(0.0);
            }
        }
    }
}

/// The bits that a count is likely to gain along `line`.
pub fn line_bits(problem: &Problem, line: &Line) -> f64 {
    line.cells.iter().map(|&cell| cell_bits(problem, cell, LIKELY_LOSS)).sum()
}

/// Those of one state, once lines of `swept` bits are spread over a `frontier` of so many edges.
pub fn state_bits(problem: &Problem, swept: f64, frontier: usize) -> f64 {
    swept + 0.7 * end_bits(problem) - 0.75 * frontier as f64
}

/// Adds up what the lines of one half cost.
struct Survey<'a> {
    half: &'a Half,
    /// The mean number of limbs after each column, and after each hook's row.
    column_limbs: Vec<f64>,
    row_limbs: Vec<f64>,
    quarters: HashMap<(usize, Class), f64>,
    /// The bytes of the largest vector of the left quarter, and then of each hook.
    largest: Vec<f64>,
    compiled_additions: f64,
    /// The number of half lines.
    stages: f64,
}

impl<'a> Survey<'a> {
    fn new(half: &'a Half, is_exact: bool) -> Self {
        let problem = &half.problem;
        // Limbs come as they are needed.
        let limbs = |bits: f64| {
            let share = |limb| {
                ((bits - LIMB_BITS[0] - f64::from(limb) * LIMB_BITS[1]) / 16.0 + 0.5)
                    .clamp(0.0, 1.0)
            };
            1.0 + if is_exact { (0..16).map(share).sum() } else { 0.0 }
        };
        let mut swept = 0.0;
        let mut after = |line: &Line, frontier: usize| {
            swept += line_bits(problem, line);
            limbs(state_bits(problem, swept, frontier))
        };
        let columns = half.columns.iter().enumerate();
        let column_limbs =
            columns.map(|(col, line)| after(line, col + col.saturating_sub(half.left))).collect();
        let rows = half.rows[..half.hooks()].iter().enumerate().rev();
        let mut row_limbs: Vec<f64> =
            rows.map(|(level, line)| after(line, problem.board.cols() + level)).collect();
        row_limbs.reverse();
        let largest = vec![0.0; half.hooks() + 2];
        Self {
            half,
            column_limbs,
            row_limbs,
            quarters: HashMap::new(),
            largest,
            compiled_additions: 0.0,
            stages: 0.0,
        }
    }

    fn column(&mut self, col: usize, class: Class, layouts: &mut Layouts) -> f64 {
        let line = &self.half.columns[col];
        let states = states(self.half, line, class, layouts) as f64;
        self.line(line, 0, states, self.column_limbs[col])
    }

    /// The time to apply the right quarter less `level` hooks, once.
    fn quarter(&mut self, level: usize, class: Class, layouts: &mut Layouts) -> f64 {
        if level == self.half.hooks() {
            return 0.0;
        }
        if let Some(&seconds) = self.quarters.get(&(level, class)) {
            return seconds;
        }
        let col = self.half.left + level;
        let lines = [&self.half.columns[col], &self.half.rows[level]];
        let mut sizes = lines.map(|line| states(self.half, line, class, layouts) as f64);
        let mut seconds = 0.0;
        if !sizes.contains(&0.0) {
            if level == 0 && lines[1].cut.unwanted != 0 {
                // Most of what the left quarter gives is dropped.
                sizes[0] = sizes[0].min(sizes[1]);
            }
            seconds += self.line(lines[0], level + 1, sizes[0], self.column_limbs[col]);
            seconds += self.line(lines[1], level + 1, sizes[1], self.row_limbs[level]);
            for corner in strands(2, class.walks) {
                seconds +=
                    self.quarter(level + 1, class.followed_by(corner, self.half.left), layouts);
            }
        }
        self.quarters.insert((level, class), seconds);
        seconds
    }

    fn product(&self, class: Class, layouts: &mut Layouts) -> f64 {
        let states = states(self.half, &self.half.rows[0], class, layouts) as f64;
        states * self.row_limbs[0].powi(2) * CORNER_PRODUCT
    }

    /// The time to cross a line once. It is also counted as compiled.
    fn line(&mut self, line: &Line, pool: usize, states: f64, limbs: f64) -> f64 {
        let cells = line.cells.len();
        let additions = states
            * cells as f64
            * ADDITIONS_PER_STATE_AND_CELL[usize::from(self.half.problem.free_ends())];
        let bytes = states * SLOTS_PER_STATE * ROW_BYTES;
        self.largest[pool] = self.largest[pool].max(bytes * limbs.ceil());
        let copies = match cells {
            ..=FLAT_CELLS => 0.0,
            _ if cells <= WHOLE_LINE_CELLS => 1.0,
            _ => 2.0,
        };
        if copies < 2.0 {
            let is_flat = pool > 0 && states <= FLAT_INPUTS as f64;
            self.compiled_additions += additions * if is_flat { FLAT_COMPILATIONS } else { 1.0 };
        } else {
            self.stages += 2.0;
        }
        let distance =
            (bytes * limbs / COPY_BYTES[0]).log(COPY_BYTES[1] / COPY_BYTES[0]).clamp(0.0, 1.3);
        let copy = CORNER_COPY[0] + distance * (CORNER_COPY[1] - CORNER_COPY[0]);
        limbs * (additions * CORNER_SUM + states * copies * copy)
    }
}
