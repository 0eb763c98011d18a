//! One connected part of a board, as a flat array with a wall around it.

use crate::board::{Board, Cell};

/// An index into a [`Terrain`].
pub type Spot = usize;
/// A move, from one spot to another.
pub type Slide = [Spot; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Open,
    /// A hole, the border, or a queen that never moves.
    Wall,
    /// A queen that is already on a target, and may yet have to make way.
    Standing,
}

#[derive(Clone)]
pub struct Terrain {
    pub tiles: Vec<Tile>,
    /// A row's length. One wall serves as both its right border and the next row's left.
    width: usize,
    corner: Cell,
}

impl Terrain {
    /// The terrain whose open cells are `cells`.
    pub fn new(cells: &[Cell]) -> Self {
        let span = |along: fn(&Cell) -> usize| {
            let first = cells.iter().map(along).min().unwrap_or(0);
            (first, cells.iter().map(along).max().unwrap_or(0) + 1 - first)
        };
        let ((top, rows), (left, cols)) = (span(|cell| cell.row), span(|cell| cell.col));
        let tiles = vec![Tile::Wall; (rows + 2) * (cols + 1) + 1];
        let mut terrain = Self { tiles, width: cols + 1, corner: Cell::new(top, left) };
        for &cell in cells {
            let spot = terrain.spot(cell);
            terrain.tiles[spot] = Tile::Open;
        }
        terrain
    }

    /// The parts of `board` that no move leads between, each as its cells.
    pub fn parts(board: &Board) -> Vec<Vec<Cell>> {
        let mut unseen = Self::new(&board.open_cells().collect::<Vec<_>>());
        let mut parts = Vec::new();
        for first in 0..unseen.tiles.len() {
            let (mut part, mut stack) = (Vec::new(), vec![first]);
            while let Some(spot) = stack.pop() {
                if std::mem::replace(&mut unseen.tiles[spot], Tile::Wall) == Tile::Open {
                    part.push(unseen.cell(spot));
                    stack.extend(unseen.neighbours(spot));
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }

    /// A copy with `tile` on each of `spots`.
    pub fn with(&self, tile: Tile, spots: &[Spot]) -> Self {
        let mut terrain = self.clone();
        spots.iter().for_each(|&spot| terrain.tiles[spot] = tile);
        terrain
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (cell.row - self.corner.row + 1) * self.width + cell.col - self.corner.col + 1
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new(spot / self.width - 1 + self.corner.row, spot % self.width - 1 + self.corner.col)
    }

    /// The spots that are not walls.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        (0..self.tiles.len()).filter(|&spot| self.tiles[spot] != Tile::Wall)
    }

    /// A step along a row, a column and each diagonal.
    pub fn strides(&self) -> [usize; 4] {
        [1, self.width, self.width - 1, self.width + 1]
    }

    /// A step in each of the eight directions.
    pub fn directions(&self) -> [isize; 8] {
        let width = self.width.cast_signed();
        [1, width, width - 1, width + 1, -1, -width, 1 - width, -1 - width]
    }

    /// The eight spots around `spot`, walls included.
    pub fn neighbours(&self, spot: Spot) -> impl Iterator<Item = Spot> + use<> {
        self.directions().into_iter().map(move |step| spot.wrapping_add_signed(step))
    }

    /// The spots after `from` in one direction, up to a wall.
    pub fn ray(&self, from: Spot, step: isize) -> impl Iterator<Item = Spot> {
        (1..)
            .map(move |length| from.wrapping_add_signed(length * step))
            .take_while(|&spot| self.tiles[spot] != Tile::Wall)
    }

    /// The spots that a slide passes over.
    pub fn between(&self, [from, to]: Slide) -> impl Iterator<Item = Spot> + use<> {
        let (start, end) = (self.cell(from), self.cell(to));
        let length = start.row.abs_diff(end.row).max(start.col.abs_diff(end.col)).cast_signed();
        let step = to.wrapping_sub(from).cast_signed() / length;
        (1..length).map(move |count| from.wrapping_add_signed(count * step))
    }
}

/// The straight runs of cells between walls. Queens attack each other if they share one.
pub struct Lines {
    /// For each spot, the number of its line in each direction.
    pub through: Vec<[u32; 4]>,
    pub count: usize,
}

impl Lines {
    pub fn of(terrain: &Terrain) -> Self {
        let (mut through, mut count) = (vec![[0; 4]; terrain.tiles.len()], 0);
        for spot in terrain.spots() {
            for (direction, stride) in terrain.strides().into_iter().enumerate() {
                let is_first = terrain.tiles[spot - stride] == Tile::Wall;
                through[spot][direction] =
                    if is_first { count } else { through[spot - stride][direction] };
                count += u32::from(is_first);
            }
        }
        Self { through, count: count as usize }
    }

    /// Whether queens on these spots attack each other, or the spots are the same.
    #[inline]
    pub fn join(&self, a: Spot, b: Spot) -> bool {
        self.through[a].iter().zip(self.through[b]).fold(false, |any, (&a, b)| any | (a == b))
    }

    /// The lines in each direction that hold any of `spots`.
    pub fn meeting(&self, spots: &[Spot]) -> [Vec<u32>; 4] {
        let mut is_seen = vec![false; self.count];
        [0, 1, 2, 3].map(|direction| {
            let through = spots.iter().map(|&spot| self.through[spot][direction]);
            through.filter(|&line| !std::mem::replace(&mut is_seen[line as usize], true)).collect()
        })
    }

    /// How many of `spots` each line holds.
    pub fn loads(&self, spots: impl IntoIterator<Item = Spot>) -> Vec<u32> {
        let mut loads = vec![0; self.count];
        for spot in spots {
            self.through[spot].iter().for_each(|&line| loads[line as usize] += 1);
        }
        loads
    }

    /// The sum of the `loads` of the lines through `spot`.
    #[inline]
    pub fn load_at(&self, spot: Spot, loads: &[u32]) -> u32 {
        self.through[spot].iter().map(|&line| loads[line as usize]).sum()
    }
}
