//! Local search for placements of one colour, in memory that grows only with the side.
//!
//! The queens on the board never attack each other. A step fills an empty row or column, and evicts
//! as few queens as it can. Nearly all rows find a free cell in a few random tries, as Sosič and Gu
//! (1991) saw. After that a step mostly evicts one queen, so the gaps wander until they meet.

use std::sync::Arc;

use hashbrown::HashMap;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_128;

use crate::board::{Board, Cell};
use crate::run::Solution;

/// The random cells of a line that are tried in one step.
const TRIES: usize = 64;
/// Gaps are filled from the end of their list, which is kind to the cache.
const NEAR_THE_END: usize = 64;
/// One in this many steps that cannot gain a queen takes any cell, to get out of a trap.
const NOISE: usize = 200;
/// A line is listed if fewer than this many of the tries hit usable cells.
const FEW_HITS: usize = TRIES / 8;

/// A line is a number: first the rows, then the columns, and then both kinds of diagonal.
pub struct Walk {
    board: Arc<Board>,
    side: usize,
    /// The lines with a queen, and those whose queen was given.
    taken: LineSet,
    given: LineSet,
    /// The row of each taken line's queen.
    owners: Vec<u32>,
    /// The empty rows, and the empty columns.
    gaps: [Vec<u32>; 2],
    /// Where each empty row or column is in its list.
    slots: Vec<u32>,
    /// The usable cells of the rows and columns that have few.
    options: HashMap<usize, Vec<u32>>,
    random: Xoshiro256PlusPlus,
    /// The queens of the colour before, and then a place for each row's.
    pub solution: Solution,
    /// The [`digest`] of the queens on the board.
    pub digest: u128,
    /// The cells looked at so far.
    pub work: u64,
}

/// A bit for each line, so that the lines of a million queens stay in the cache.
struct LineSet(Vec<u64>);

impl LineSet {
    fn new(lines: usize) -> Self {
        Self(vec![0; lines.div_ceil(64)])
    }

    fn has(&self, line: usize) -> bool {
        self.0[line / 64] >> (line % 64) & 1 == 1
    }

    fn flip(&mut self, line: usize) {
        self.0[line / 64] ^= 1 << (line % 64);
    }
}

/// A fingerprint of the queens in `solution`.
pub fn digest(solution: &[usize]) -> u128 {
    solution.iter().enumerate().fold(0, |digest, (queen, &place)| digest ^ mark(queen, place))
}

fn mark(queen: usize, place: usize) -> u128 {
    xxh3_128(&((queen as u128) << 64 | place as u128).to_le_bytes())
}

impl Walk {
    /// A walk that keeps the `placed` queens, and stays off the cells of an `earlier` colour. `None`
    /// if the placed queens clash.
    pub fn new(board: Arc<Board>, placed: &[Cell], mut earlier: Solution) -> Option<Self> {
        let (side, digest) = (board.rows(), digest(&earlier));
        earlier.resize(earlier.len() + side, 0);
        let all = || 0..side as u32;
        let mut walk = Self {
            board,
            side,
            taken: LineSet::new(6 * side),
            given: LineSet::new(6 * side),
            owners: vec![0; 6 * side],
            gaps: [all().collect(), all().collect()],
            slots: all().chain(all()).collect(),
            options: HashMap::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(earlier.len() as u64),
            solution: earlier,
            digest,
            work: 0,
        };
        for &cell in placed {
            walk.is_usable(cell).then(|| walk.put(cell))?;
            walk.lines(cell).into_iter().for_each(|line| walk.given.flip(line));
        }
        Some(walk)
    }

    pub fn is_solved(&self) -> bool {
        self.gaps[0].is_empty()
    }

    /// Fills a gap or, on a solved board, disturbs a row.
    pub fn step(&mut self) {
        self.work += 1;
        let (gaps, is_solved) = (self.gaps[0].len(), self.is_solved());
        let line = if is_solved {
            self.below(self.side)
        } else {
            let axis = if gaps > NEAR_THE_END { 0 } else { self.below(2) };
            let slot = gaps - 1 - self.below(gaps.min(NEAR_THE_END));
            axis * self.side + self.gaps[axis][slot] as usize
        };
        if self.given.has(line) {
            return;
        }
        let is_wild = is_solved || (gaps <= NEAR_THE_END && self.below(NOISE) == 0);
        let most = if is_wild { 4 } else { 1 };
        let Some(cell) = self.pick(line, most) else { return };
        for line in self.lines(cell) {
            if self.taken.has(line) {
                self.evict(self.owners[line] as usize);
            }
        }
        self.put(cell);
    }

    /// A random cell of `line` that evicts nobody, or else one that evicts `most` at most.
    fn pick(&mut self, line: usize, most: usize) -> Option<Cell> {
        if let Some(options) = self.options.remove(&line) {
            return self.pick_among(options, line, most);
        }
        let across = usize::from(line < self.side);
        let gaps = self.gaps[across].len();
        for _ in 0..gaps.min(TRIES) {
            self.work += 1;
            let slot = self.below(gaps);
            let cell = self.cell(line, self.gaps[across][slot] as usize);
            if self.evictions(cell) == 0 && self.is_usable(cell) {
                return Some(cell);
            }
        }
        let mut hits = 0;
        for _ in 0..TRIES {
            self.work += 1;
            let along = self.below(self.side);
            let cell = self.cell(line, along);
            hits += usize::from(self.is_usable(cell));
            if self.is_usable(cell) && self.evictions(cell) <= most {
                return Some(cell);
            }
        }
        if hits >= FEW_HITS {
            return None;
        }
        self.work += self.side as u64;
        let is_usable = |&along: &u32| self.is_usable(self.cell(line, along as usize));
        self.pick_among((0..self.side as u32).filter(is_usable).collect(), line, most)
    }

    /// As [`Self::pick`], among all the `options` of `line`, which it keeps.
    fn pick_among(&mut self, options: Vec<u32>, line: usize, most: usize) -> Option<Cell> {
        self.work += options.len() as u64;
        let (mut chosen, mut rivals) = (None, 0);
        for &along in &options {
            let cell = self.cell(line, along as usize);
            let evictions = self.evictions(cell);
            rivals += usize::from(evictions <= most);
            if evictions == 0 {
                chosen = Some(cell);
                break;
            } else if evictions <= most && self.below(rivals) == 0 {
                chosen = Some(cell);
            }
        }
        self.options.insert(line, options);
        chosen
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound as u32) as usize
    }

    fn cell(&self, line: usize, along: usize) -> Cell {
        if line < self.side { Cell::new(line, along) } else { Cell::new(along, line - self.side) }
    }

    fn lines(&self, Cell { row, col }: Cell) -> [usize; 4] {
        [row, self.side + col, 2 * self.side + row + col, 5 * self.side + row - col]
    }

    fn evictions(&self, cell: Cell) -> usize {
        self.lines(cell).into_iter().filter(|&line| self.taken.has(line)).count()
    }

    /// Whether a queen can ever stand on `cell`.
    fn is_usable(&self, cell: Cell) -> bool {
        let has_earlier_colour = self.solution.len() > self.side;
        self.board.is_open(cell)
            && !(has_earlier_colour && self.solution[cell.row] == self.board.index(cell))
            && self.lines(cell).into_iter().all(|line| !self.given.has(line))
    }

    fn put(&mut self, cell: Cell) {
        let (lines, queen) = (self.lines(cell), self.solution.len() - self.side + cell.row);
        for line in lines {
            self.taken.flip(line);
            self.owners[line] = cell.row as u32;
        }
        for (axis, gaps) in self.gaps.iter_mut().enumerate() {
            let slot = self.slots[lines[axis]];
            self.slots[axis * self.side + gaps[gaps.len() - 1] as usize] = slot;
            gaps.swap_remove(slot as usize);
        }
        self.solution[queen] = self.board.index(cell);
        self.digest ^= mark(queen, self.solution[queen]);
    }

    fn evict(&mut self, row: usize) {
        let queen = self.solution.len() - self.side + row;
        let lines = self.lines(Cell::new(row, self.solution[queen] - row * self.side));
        lines.into_iter().for_each(|line| self.taken.flip(line));
        for (axis, gaps) in self.gaps.iter_mut().enumerate() {
            self.slots[lines[axis]] = gaps.len() as u32;
            gaps.push((lines[axis] - axis * self.side) as u32);
        }
        self.digest ^= mark(queen, self.solution[queen]);
    }
}
