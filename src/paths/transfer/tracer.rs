//! Traces the crossing of a line of cells as a circuit of additions.
//!
//! The additions are the same whatever lies on the rest of the cut, so they can be done on whole
//! vectors. A move that only renames a state costs nothing at run time.

use super::circuit::{Circuit, Term};
use super::rule::{BLUE, CellRule, END_PLACINGS, PlacedEnds, Strand, end_placings, ends_index};
use super::side::Pattern;

/// A state part way along the line, less the strands already sent down.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The strands still to come from above.
    above: Pattern,
    key: u8,
    term: Term,
}

impl Entry {
    /// The state that is the circuit's `input`. The cell before the line holds `held`.
    pub fn new(ends: PlacedEnds, held: Strand, above: Pattern, input: usize) -> Self {
        Self { above, key: key(ends, held) as u8, term: 2 * input as u32 }
    }
}

/// A number below [`KEYS`] for the ends behind a cut and the strand that its last cell holds.
pub fn key(ends: PlacedEnds, held: Strand) -> usize {
    4 * ends_index(ends) + usize::from(held)
}

pub const KEYS: usize = 4 * END_PLACINGS;

/// The moves across one cell as (strand sent down, key, negative, weighed), by the parity of the blue
/// strands to the left, key and strand from above.
type MoveTable = [[[Moves; 3]; KEYS]; 2];

#[derive(Debug, Clone, Copy, Default)]
struct Moves {
    len: u8,
    list: [(Strand, u8, bool, bool); 5],
}

/// Traces circuits across one line of cells.
pub struct Tracer {
    tables: Vec<MoveTable>,
    /// For each cell, the factor of its weighed moves.
    weights: Vec<u16>,
}

impl Tracer {
    /// `rules` starts with the cell before the line, whose strands are held at first.
    pub fn new(rules: &[CellRule], free: [u8; 2]) -> Self {
        Self {
            tables: rules.windows(2).map(|pair| move_table(pair[0], pair[1], free)).collect(),
            weights: rules[1..].iter().map(|rule| rule.empty_weight).collect(),
        }
    }

    /// The circuit from `entries` to the states past the line. `odd_blue` is the parity of the
    /// blue strands to the left of the line. `locate` takes the strands sent down, and then a
    /// [`key`], to the number of that output, if it is wanted.
    pub fn trace<F: Fn(usize) -> Option<usize>>(
        &self,
        mut entries: Vec<Entry>,
        odd_blue: bool,
        [inputs, outputs]: [usize; 2],
        locate: impl Fn(Pattern) -> F,
    ) -> Circuit {
        let zero = inputs as u32;
        let mut circuit = Circuit { zero, outputs: vec![zero; outputs], ..Circuit::default() };
        let last_cell = self.tables.len() as u8 - 1;
        let finish = |circuit: &mut Circuit, entries: &[Entry], sent| {
            let output_of = locate(sent);
            for entry in entries {
                if let Some(output) = output_of(entry.key.into()) {
                    circuit.outputs[output] = circuit.value_of(entry.term, last_cell);
                }
            }
        };
        entries.sort_by_key(|entry| entry.above);
        let mut buffers = vec![Default::default(); self.tables.len()];
        self.cross(&mut circuit, &entries, 0, odd_blue, &mut buffers, &finish);
        circuit
    }

    /// Crosses the remaining cells, one for each buffer, from states that all sent `sent` down.
    ///
    /// Going depth first leaves a third of the states after each cell, so that most additions find
    /// their operands in the nearest cache.
    fn cross(
        &self,
        circuit: &mut Circuit,
        entries: &[Entry],
        sent: Pattern,
        odd_blue: bool,
        buffers: &mut [[Vec<Entry>; 3]],
        finish: &impl Fn(&mut Circuit, &[Entry], Pattern),
    ) {
        debug_assert!(entries.is_sorted_by_key(|entry| entry.above));
        let depth = self.tables.len() - buffers.len();
        let Some((branches, deeper)) = buffers.split_first_mut() else {
            return finish(circuit, entries, sent);
        };
        let table = &self.tables[depth][usize::from(odd_blue)];
        branches.iter_mut().for_each(Vec::clear);
        // One more than the position, in its branch, of the last entry with each key.
        let mut positions = [[0u32; KEYS]; 3];
        for entry in entries {
            let above = entry.above >> 2;
            let moves = &table[usize::from(entry.key)][entry.above as usize & 3];
            for &(down, key, negative, is_weighed) in &moves.list[..moves.len.into()] {
                let mut term = entry.term ^ Term::from(negative);
                if is_weighed {
                    term = circuit.times(term, self.weights[depth], depth as u8);
                }
                let branch = &mut branches[usize::from(down)];
                let position = &mut positions[usize::from(down)][usize::from(key)];
                match branch.get_mut((*position as usize).wrapping_sub(1)) {
                    Some(same) if same.above == above => {
                        same.term = circuit.add_nonzero(same.term, term, depth as u8)
                    }
                    _ => {
                        branch.push(Entry { above, key, term });
                        *position = branch.len() as u32;
                    }
                }
            }
        }
        for (down, branch) in (0..).zip(branches).filter(|(_, branch)| !branch.is_empty()) {
            let sent = sent | Pattern::from(down) << (2 * depth);
            self.cross(circuit, branch, sent, odd_blue != (down == BLUE), deeper, finish);
        }
    }
}

fn move_table(previous: CellRule, rule: CellRule, free: [u8; 2]) -> MoveTable {
    let mut table = [[[Moves::default(); 3]; KEYS]; 2];
    for (odd_blue, by_key) in [false, true].into_iter().zip(&mut table) {
        for (ends, held) in end_placings(free).flat_map(|ends| (0..4).map(move |held| (ends, held)))
        {
            for (up, moves) in (0..).zip(&mut by_key[key(ends, held)]) {
                for step in rule.moves(previous, held, up, ends, odd_blue) {
                    if step.ends[0] <= free[0] && step.ends[1] <= free[1] {
                        let key = key(step.ends, step.leaving) as u8;
                        let is_weighed = step.is_empty && rule.empty_weight > 1;
                        moves.list[usize::from(moves.len)] =
                            (step.down, key, step.negative, is_weighed);
                        moves.len += 1;
                    }
                }
            }
        }
    }
    table
}
