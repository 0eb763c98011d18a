//! Traces half a row, for one group, as a circuit of additions.
//!
//! The additions are the same for every pattern of the carried side, so they can be done on whole
//! vectors. A move that only renames a state costs nothing at run time.

use super::course::{HalfRow, LEFT};
use super::layout::Layout;
use super::rule::{BLUE, NONE, SECTORS, Spot, Strand, sector_index, sectors};
use super::side::Pattern;

/// The sums that turn a group before half a row into the group after it. Values are numbered: the
/// input rows, then zero, then the sums.
#[derive(Default)]
pub struct Circuit {
    /// The number of input rows, which is also the value zero.
    pub zero: u32,
    /// Each sum's first operand, and its second with a sign.
    pub sums: Vec<(u32, Term)>,
    /// For each sum, the number of the half row's cells before the one where it is taken.
    pub cells: Vec<u8>,
    /// The value of each row of the output.
    pub outputs: Vec<u32>,
}

/// Twice the number of a value, plus one if it is negated.
pub type Term = u32;

/// A state part way along the half row, less the strands already sent down.
#[derive(Debug, Clone, Copy)]
struct Entry {
    /// The strands still to come from above.
    above: Pattern,
    /// Four times the sector's index, plus the strand that the last cell holds.
    key: u8,
    term: Term,
}

const KEYS: usize = 4 * SECTORS;

/// The moves across one cell as (strand sent down, key, negative), by the parity of the blue
/// strands to the left, key and strand from above.
type MoveTable = [[[Moves; 3]; KEYS]; 2];

#[derive(Debug, Clone, Copy, Default)]
struct Moves {
    len: u8,
    list: [(Strand, u8, bool); 4],
}

/// Traces the circuits of one half row.
pub struct Tracer<'a> {
    side: usize,
    before: &'a Layout,
    after: &'a Layout,
    tables: Vec<MoveTable>,
}

impl<'a> Tracer<'a> {
    pub fn new(half_row: &HalfRow, before: &'a Layout, after: &'a Layout) -> Self {
        let table = |pair: &[Spot]| move_table(pair[0], pair[1], half_row.after.free);
        Self {
            side: half_row.side,
            before,
            after,
            tables: half_row.spots.windows(2).map(table).collect(),
        }
    }

    /// The circuit of the group with this class of the carried side.
    pub fn trace(&self, class: usize) -> Circuit {
        let (carried, tile_side) = (1 - self.side, self.before.tile_side);
        let rows = |layout: &Layout| layout.groups[carried][class].height * tile_side;
        let zero = rows(self.before) as u32;
        let mut trace = Trace {
            tracer: self,
            circuit: Circuit { zero, outputs: vec![zero; rows(self.after)], ..Circuit::default() },
            first_rows: vec![[None; KEYS]; self.after.sides[self.side].classes.len()],
        };
        for block in self.after.stacked(carried, class) {
            let key = 4 * sector_index(block.sector) + usize::from(block.middle);
            trace.first_rows[block.class[self.side]][key] =
                Some((block.offset[carried] * tile_side) as u32);
        }
        let odd_blue = carried == LEFT && self.before.sides[LEFT].classes[class].twist & 1 == 1;
        let mut buffers = vec![Default::default(); self.tables.len()];
        trace.cross(&self.inputs(class), 0, odd_blue, &mut buffers);
        trace.circuit
    }

    /// The group's states, in order of the strands from above.
    fn inputs(&self, class: usize) -> Vec<Entry> {
        let carried = 1 - self.side;
        let mut entries = Vec::new();
        for block in self.before.stacked(carried, class) {
            let (middle_above, held) = match self.side {
                LEFT => (Pattern::from(block.middle) << (2 * self.tables.len() - 2), NONE),
                _ => (0, block.middle),
            };
            let key = 4 * sector_index(block.sector) as u8 + held;
            let first_row = (block.offset[carried] * self.before.tile_side) as u32;
            let patterns = self.before.sides[self.side].patterns(block.class[self.side]);
            let entry =
                |(pattern, row)| Entry { above: pattern | middle_above, key, term: 2 * row };
            entries.extend(patterns.iter().zip(first_row..).map(entry));
        }
        entries.sort_by_key(|entry| entry.above);
        entries
    }
}

fn move_table(previous: Spot, spot: Spot, free: [u8; 2]) -> MoveTable {
    let mut table = [[[Moves::default(); 3]; KEYS]; 2];
    for (odd_blue, by_key) in [false, true].into_iter().zip(&mut table) {
        for (sector, held) in
            sectors(free).flat_map(|sector| (0..4).map(move |held| (sector, held)))
        {
            for (up, moves) in (0..).zip(&mut by_key[4 * sector_index(sector) + usize::from(held)])
            {
                for step in spot.moves(previous, held, up, sector, odd_blue) {
                    if step.sector[0] <= free[0] && step.sector[1] <= free[1] {
                        let key = 4 * sector_index(step.sector) as u8 + step.leaving;
                        moves.list[usize::from(moves.len)] = (step.down, key, step.negative);
                        moves.len += 1;
                    }
                }
            }
        }
    }
    table
}

/// A sweep of half a row that writes its additions down in place of doing them.
struct Trace<'a> {
    tracer: &'a Tracer<'a>,
    circuit: Circuit,
    /// Where each block of the output starts, by class and key.
    first_rows: Vec<[Option<u32>; KEYS]>,
}

impl Trace<'_> {
    /// Crosses the remaining cells, one for each buffer, from states that all sent `sent` down.
    ///
    /// Going depth first leaves a third of the states after each cell, so that most additions find
    /// their operands in the nearest cache.
    fn cross(
        &mut self,
        entries: &[Entry],
        sent: Pattern,
        odd_blue: bool,
        buffers: &mut [[Vec<Entry>; 3]],
    ) {
        let tables = &self.tracer.tables;
        let depth = tables.len() - buffers.len();
        let Some((branches, deeper)) = buffers.split_first_mut() else {
            return self.finish(entries, sent);
        };
        let table = &tables[depth][usize::from(odd_blue)];
        branches.iter_mut().for_each(Vec::clear);
        // One more than the position, in its branch, of the last entry with each key.
        let mut positions = [[0u32; KEYS]; 3];
        for entry in entries {
            let above = entry.above >> 2;
            let moves = &table[usize::from(entry.key)][entry.above as usize & 3];
            for &(down, key, negative) in &moves.list[..moves.len.into()] {
                let term = entry.term ^ Term::from(negative);
                let branch = &mut branches[usize::from(down)];
                let position = &mut positions[usize::from(down)][usize::from(key)];
                match branch.get_mut((*position as usize).wrapping_sub(1)) {
                    Some(same) if same.above == above => {
                        same.term = self.add(same.term, term, depth)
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
            self.cross(branch, sent, odd_blue != (down == BLUE), deeper);
        }
    }

    fn add(&mut self, a: Term, b: Term, cell: usize) -> Term {
        let (first, second) = if a & 1 == 0 { (a, b) } else { (b, a) };
        let negated = first & 1;
        self.circuit.sums.push((first >> 1, second ^ negated));
        self.circuit.cells.push(cell as u8);
        2 * (self.circuit.zero + self.circuit.sums.len() as u32) + negated
    }

    fn finish(&mut self, entries: &[Entry], sent: Pattern) {
        // On the right, the middle cell sent the first strand down; on the left, the wall sent none.
        let (class, rank) = self.tracer.after.sides[self.tracer.side]
            .locate(sent >> 2)
            .expect("strands go down only along edges");
        for entry in entries {
            if let Some(first_row) =
                self.first_rows[class][usize::from(entry.key) + (sent as usize & 3)]
            {
                let negated = entry.term & 1 == 1;
                let term = if negated {
                    self.add(2 * self.circuit.zero, entry.term, self.tracer.tables.len() - 1)
                } else {
                    entry.term
                };
                self.circuit.outputs[first_row as usize + rank] = term >> 1;
            }
        }
    }
}
