//! Flattens a circuit into a few stages, in each of which a row is a signed sum of earlier rows.
//!
//! A strip is too tall for a card's fast memory, so every stage passes through its main memory.
//! One stage for each cell would move the most bytes, and one for the whole half row would have
//! sums of hundreds of terms.

use crate::paths::transfer::circuit::{Circuit, Term};

const CELLS_PER_STAGE: usize = 4;
/// Threads that run in step wait for the longest row, so this many at a time are sorted by length.
const SORTED_ROWS: usize = 32;

/// The rows that one stage makes.
#[derive(Default)]
pub struct Stage {
    /// Where each row's terms end.
    pub ends: Vec<u32>,
    /// Twice a row of the stage before, plus one to subtract it.
    pub terms: Vec<Term>,
}

/// The number of stages for a half row of so many cells.
pub fn stage_count(cells: usize) -> usize {
    cells.div_ceil(CELLS_PER_STAGE)
}

/// A line of so many `cells` in `count` stages. The last makes the circuit's outputs.
pub fn flatten(circuit: &Circuit, cells: usize, count: usize) -> Vec<Stage> {
    let first_sum = circuit.zero as usize + 1;
    let stage_of = |&cell: &u8| (usize::from(cell) * count / cells + 1) as u8;
    // The inputs are made in stage 0.
    let made: Vec<u8> =
        std::iter::repeat_n(0, first_sum).chain(circuit.cells.iter().map(stage_of)).collect();
    let mut last_use = vec![0; made.len()];
    circuit.outputs.iter().for_each(|&value| last_use[value as usize] = count as u8);
    for (value, &(first, second)) in (first_sum..made.len()).zip(&circuit.sums).rev() {
        if last_use[value] > 0 {
            for operand in [first, second >> 1].map(|operand| operand as usize) {
                last_use[operand] = last_use[operand].max(made[value]);
            }
        }
    }
    last_use[circuit.zero as usize] = 0;

    let mut flattener = Flattener { circuit, made: &made, rows: (0..made.len() as u32).collect() };
    let mut stages = Vec::new();
    for stage in 1..count as u8 {
        let is_passed_on =
            |&value: &u32| (made[value as usize]..last_use[value as usize]).contains(&stage);
        let values: Vec<u32> = (0..made.len() as u32).filter(is_passed_on).collect();
        let sums = flattener.stage(stage, &values);
        let order = sums.neighbourly_order();
        (0..)
            .zip(&order)
            .for_each(|(row, &old)| flattener.rows[values[old as usize] as usize] = row);
        stages.push(sums.reordered(&order));
    }
    stages.push(flattener.stage(count as u8, &circuit.outputs));
    stages
}

struct Flattener<'a> {
    circuit: &'a Circuit,
    /// The stage in which each value is made.
    made: &'a [u8],
    /// The row of the last stage that holds each value.
    rows: Vec<u32>,
}

impl Flattener<'_> {
    fn stage(&self, number: u8, values: &[u32]) -> Stage {
        let mut stage = Stage { ends: Vec::with_capacity(values.len()), terms: Vec::new() };
        for value in values {
            self.expand(2 * value, number, &mut stage.terms);
            stage.ends.push(stage.terms.len() as u32);
        }
        stage
    }

    fn expand(&self, term: Term, stage: u8, terms: &mut Vec<Term>) {
        let (value, sign, zero) = (term as usize >> 1, term & 1, self.circuit.zero as usize);
        if self.made[value] == stage {
            let (first, second) = self.circuit.sums[value - zero - 1];
            self.expand(2 * first + sign, stage, terms);
            self.expand(second ^ sign, stage, terms);
        } else if value != zero {
            terms.push(2 * self.rows[value] + sign);
        }
    }
}

impl Stage {
    pub fn row(&self, row: u32) -> &[Term] {
        let start = row.checked_sub(1).map_or(0, |above| self.ends[above as usize]);
        &self.terms[start as usize..self.ends[row as usize] as usize]
    }

    /// The rows, with those that share terms together, so that the card's cache serves them.
    fn neighbourly_order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.ends.len() as u32).collect();
        let sources = self.terms.iter().max().map_or(0, |term| term / 2 + 1);
        let mut leaders: Vec<u32> = (0..sources).collect();
        let leader = |leaders: &mut [u32], term: Term| {
            let mut source = term as usize / 2;
            while leaders[source] as usize != source {
                leaders[source] = leaders[leaders[source] as usize];
                source = leaders[source] as usize;
            }
            source as u32
        };
        for pair in order.iter().flat_map(|&row| self.row(row).windows(2)) {
            let (a, b) = (leader(&mut leaders, pair[0]), leader(&mut leaders, pair[1]));
            leaders[a.max(b) as usize] = a.min(b);
        }
        order.sort_by_cached_key(|&row| {
            self.row(row).first().map(|&term| leader(&mut leaders, term))
        });
        order.chunks_mut(SORTED_ROWS).for_each(|rows| rows.sort_by_key(|&row| self.row(row).len()));
        order
    }

    fn reordered(&self, order: &[u32]) -> Self {
        let mut stage = Self {
            ends: Vec::with_capacity(order.len()),
            terms: Vec::with_capacity(self.terms.len()),
        };
        for &row in order {
            stage.terms.extend(self.row(row));
            stage.ends.push(stage.terms.len() as u32);
        }
        stage
    }
}
