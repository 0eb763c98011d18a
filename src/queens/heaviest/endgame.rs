//! Finishes a branch without the simplex method, by spending the room under its bound.
//!
//! With the multipliers held still, a placement falls short of the bound by the losses of its cells
//! and of its empty diagonals. Few cells lose less than the room that is left, and a diagonal that
//! would lose more must hold a queen, so what remains is a small exact cover problem. A step here
//! is bit operations alone, hundreds of times cheaper than a node of the simplex search.

use super::domain::{Domain, Variable};
use crate::board::Cell;
use crate::queens::position::{MAX_SIDE, Position, bits};

/// Losses are rounded down to this many bits, which only ever lets more placements through.
const LOSS_BITS: u32 = 24;
/// The top bits of the room that is left pick a table of what it can pay for.
const LEVEL_BITS: u32 = 7;
const LEVELS: usize = 1 << LEVEL_BITS;

/// Columns, rising diagonals and falling diagonals.
const DIRECTIONS: usize = 3;

/// A bit for each line in each direction.
type Lines = [u64; DIRECTIONS];

/// How far the bits of `row` move up to become the bits of the lines through its cells.
#[inline(always)]
fn offsets(row: usize) -> [usize; DIRECTIONS] {
    [0, row, MAX_SIDE - 1 - row]
}

fn level(loss: i32) -> usize {
    (loss >> (LOSS_BITS - LEVEL_BITS)) as usize % LEVELS
}

#[derive(Clone, Copy)]
struct State {
    position: Position,
    /// The lines that have no queen yet, and will lose something if they get none.
    pending: Lines,
    lost: i32,
}

/// The search of one branch.
pub struct Endgame {
    /// The bits dropped from every loss.
    shift: u32,
    room: i32,
    cell_losses: [[i32; MAX_SIDE]; MAX_SIDE],
    line_losses: [[i32; 2 * MAX_SIDE]; DIRECTIONS],
    /// By level: the cells that can be taken, and the lines that can stay empty.
    affordable: Vec<([u32; MAX_SIDE], Lines)>,
    untried: Vec<State>,
    steps: u32,
}

impl Endgame {
    /// Prepares to search `domain`, in at most `steps`, for placements that lose at most `room`.
    #[inline(always)]
    pub fn new(domain: &Domain, loss: impl Fn(Variable) -> i128, room: i128, steps: u32) -> Self {
        let shift = (i128::BITS - room.leading_zeros()).saturating_sub(LOSS_BITS);
        let too_much = 1 << LOSS_BITS;
        let rounded = |variable| match domain.allows(variable) {
            true => (loss(variable) >> shift).clamp(0, too_much.into()) as i32,
            false => too_much,
        };
        let position = domain.position;
        let mut root = State { position, pending: [position.free_cols.into(), 0, 0], lost: 0 };
        let mut cell_losses = [[0; MAX_SIDE]; MAX_SIDE];
        let mut line_losses = [[too_much; 2 * MAX_SIDE]; DIRECTIONS];
        let mut affordable = vec![([0; MAX_SIDE], [0; DIRECTIONS]); LEVELS];
        for cell in position.cells() {
            let loss = rounded(Variable::of_cell(cell));
            cell_losses[cell.row][cell.col] = loss;
            affordable[level(loss)].0[cell.row] |= u32::from(loss < too_much) << cell.col;
        }
        // The diagonals through the top row and the bottom row are all of them.
        for row in [0, position.side - 1] {
            for col in 0..position.side {
                let lines = Variable::of_cell(Cell::new(row, col)).lines(position.side);
                for direction in 1..DIRECTIONS {
                    let line = col + offsets(row)[direction];
                    let loss = rounded(Variable::slack(lines[direction + 1].into()));
                    line_losses[direction][line] = loss;
                    root.pending[direction] |= u64::from(loss > 0) << line;
                    affordable[level(loss)].1[direction] |= u64::from(loss < too_much) << line;
                }
            }
        }
        for level in 1..LEVELS {
            let (cells, lines) = affordable[level - 1];
            affordable[level].0.iter_mut().zip(cells).for_each(|(own, lower)| *own |= lower);
            affordable[level].1.iter_mut().zip(lines).for_each(|(own, lower)| *own |= lower);
        }
        let mut endgame =
            Self { shift, room: 0, cell_losses, line_losses, affordable, untried: vec![], steps };
        endgame.narrow(room);
        for cell in position.cells().filter(|cell| position.free_rows >> cell.row & 1 == 0) {
            endgame.place(&mut root, cell);
        }
        endgame.untried.push(root);
        endgame
    }

    /// Lowers the room, after a better placement was found.
    pub fn narrow(&mut self, room: i128) {
        self.room = (room >> self.shift).max(-1) as i32;
    }

    /// Whether every placement within the room has been returned.
    pub fn is_finished(&self) -> bool {
        self.untried.is_empty()
    }

    /// The next placement that may be within the room, until there are none or the steps run out.
    #[inline(always)]
    pub fn next_placement(&mut self) -> Option<Position> {
        let mut state = self.untried.pop()?;
        while self.steps > 0 {
            self.steps -= 1;
            if state.position.free_rows == 0 {
                return Some(state.position);
            }
            if !self.step(&mut state) {
                state = self.untried.pop()?;
            }
        }
        self.untried.push(state);
        None
    }

    #[inline(always)]
    fn place(&self, state: &mut State, cell: Cell) -> bool {
        state.lost += self.cell_losses[cell.row][cell.col];
        for (pending, offset) in state.pending.iter_mut().zip(offsets(cell.row)) {
            *pending &= !(1 << (cell.col + offset));
        }
        state.position.place(cell)
    }

    /// Places one more queen, and saves the alternative if there is one. False at a dead end.
    #[inline(always)]
    fn step(&mut self, state: &mut State) -> bool {
        if state.lost > self.room {
            return false;
        }
        let cells = &self.affordable[level(self.room - state.lost)].0;
        let [mut once, mut twice, mut thrice] = [[0u64; DIRECTIONS]; 3];
        let mut narrowest = u32::MAX;
        let mut open = [0; MAX_SIDE];
        for row in 0..MAX_SIDE {
            open[row] = state.position.open[row] & cells[row];
        }
        for row in bits(state.position.free_rows) {
            let open = open[row % MAX_SIDE];
            narrowest = narrowest.min(open.count_ones() * MAX_SIDE as u32 + row as u32);
            for (direction, offset) in offsets(row).into_iter().enumerate() {
                let lines = u64::from(open) << offset;
                thrice[direction] |= twice[direction] & lines;
                twice[direction] |= once[direction] & lines;
                once[direction] |= lines;
            }
        }
        let (width, row) = (narrowest as usize / MAX_SIDE, narrowest as usize % MAX_SIDE);
        if width == 0 {
            return false;
        }
        for (direction, reachable) in once.into_iter().enumerate() {
            let mut empty = state.pending[direction] & !reachable;
            state.pending[direction] &= reachable;
            while empty != 0 {
                state.lost += self.line_losses[direction][empty.trailing_zeros() as usize];
                if state.lost > self.room {
                    return false;
                }
                empty &= empty - 1;
            }
        }

        // The line with the fewest cells, among those that must hold a queen.
        let optional = &self.affordable[level(self.room - state.lost)].1;
        let needed = |crowded: Lines| {
            (0..DIRECTIONS).rev().find_map(|direction| {
                let lines = state.pending[direction] & !optional[direction] & !crowded[direction];
                (lines != 0).then(|| (direction, lines.trailing_zeros() as usize))
            })
        };
        let single = needed(twice);
        let is_forced = width == 1 || single.is_some();
        let line = if width == 1 { None } else { single.or_else(|| needed(thrice)) };
        let cell = match line {
            Some((direction, line)) => {
                let mut rows = 0;
                for (row, open) in open.iter().enumerate() {
                    let col = (line as u32).wrapping_sub(offsets(row)[direction] as u32);
                    rows |= (open.unbounded_shr(col) & 1) << row;
                }
                let row = (rows & state.position.free_rows).trailing_zeros() as usize;
                Cell::new(row, line - offsets(row)[direction])
            }
            None => {
                let cheapest = bits(open[row]).min_by_key(|&col| self.cell_losses[row][col]);
                Cell::new(row, cheapest.expect("the row has a cell"))
            }
        };
        if !is_forced {
            let mut without = *state;
            without.position.open[cell.row] &= !(1 << cell.col);
            self.untried.push(without);
        }
        self.place(state, cell)
    }
}
