//! Bounds how many pieces of one kind still fit, by dividing their cells into cliques: sets of
//! cells that hold one such piece at most.

use super::Piece;
use super::layout::Layout;
use super::rooks::Crossings;

const UNNUMBERED: u32 = u32::MAX;
/// On more cells than this, the best pairs for knights take too long to find.
const MOST_MATCHED_CELLS: usize = 1 << 15;

pub struct Cover {
    /// The clique of each allowed cell.
    pub cliques: Vec<u32>,
    /// The number of allowed cells in each clique.
    pub sizes: Vec<u32>,
    /// How many cliques have a cell with a given number or a later one. It ends with 0.
    room: Vec<u32>,
}

impl Cover {
    /// Blocks of side 2 for kings, pairs for knights, and the fewest parallel lines for the rest.
    pub fn new(layout: &Layout, piece: Piece, allowed: &[bool]) -> Self {
        let named = |names: Vec<u32>| Self::of_names(&names, allowed);
        match piece {
            Piece::King => named(blocks(layout)),
            Piece::Knight => named(most_knight_pairs(layout, allowed)),
            _ => (layout.directions(|length| piece.slides(length)).into_iter())
                .map(|direction| named(layout.lines(direction)))
                .min_by_key(|cover| cover.room(0))
                .unwrap_or_else(|| named((0..layout.len() as u32).collect())),
        }
    }

    fn of_names(names: &[u32], allowed: &[bool]) -> Self {
        let mut numbers = vec![UNNUMBERED; names.iter().max().map_or(0, |&max| max as usize + 1)];
        let mut cover =
            Self { cliques: vec![0; names.len()], sizes: vec![], room: vec![0; names.len() + 1] };
        for cell in (0..names.len()).rev() {
            if allowed[cell] {
                let number = &mut numbers[names[cell] as usize];
                if *number == UNNUMBERED {
                    *number = cover.sizes.len() as u32;
                    cover.sizes.push(0);
                }
                cover.cliques[cell] = *number;
                cover.sizes[*number as usize] += 1;
            }
            cover.room[cell] = cover.sizes.len() as u32;
        }
        cover
    }

    /// A bound on the pieces that fit on the cells from `first` on.
    pub fn room(&self, first: usize) -> usize {
        self.room[first] as usize
    }

    /// For 1, 2, ... up to `most` pieces while they fit: the first cell from which on the `falling`
    /// cells have no room for them.
    pub fn ends_of_room(&self, falling: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        let mut is_met = vec![false; self.sizes.len()];
        let is_new =
            |&cell: &usize| !std::mem::replace(&mut is_met[self.cliques[cell] as usize], true);
        falling.filter(is_new).take(most).map(|cell| cell + 1).collect()
    }
}

fn blocks(layout: &Layout) -> Vec<u32> {
    let [_, rows, cols] = layout.lattice.sides().map(|side| side.div_ceil(2));
    let block = |cell| {
        let [layer, row, col] = layout.point(cell).map(|place| place / 2);
        ((layer * rows + row) * cols + col) as u32
    };
    (0..layout.len()).map(block).collect()
}

/// Pairs each cell with the first free one that is a knight's move on.
fn knight_pairs(layout: &Layout, allowed: &[bool]) -> Vec<u32> {
    let mut names = vec![UNNUMBERED; layout.len()];
    for cell in 0..layout.len() {
        if names[cell] != UNNUMBERED {
            continue;
        }
        names[cell] = cell as u32;
        let is_free =
            |&other: &usize| allowed[cell] && allowed[other] && names[other] == UNNUMBERED;
        if let Some(other) = layout.leaps(cell, [Piece::Knight; 2]).find(is_free) {
            names[other] = cell as u32;
        }
    }
    names
}

/// A knight's move changes colour, so a largest set of pairs is a rook problem, and by Kőnig's
/// theorem the bound that it gives is exact.
fn most_knight_pairs(layout: &Layout, allowed: &[bool]) -> Vec<u32> {
    let (greedy, cells) = (knight_pairs(layout, allowed), layout.len());
    if cells > MOST_MATCHED_CELLS {
        return greedy;
    }
    let is_black =
        |&cell: &usize| allowed[cell] && layout.point(cell).iter().sum::<usize>() % 2 == 0;
    let moves = (0..cells).filter(is_black).flat_map(|black| {
        let whites = layout.leaps(black, [Piece::Knight; 2]).filter(|&white| allowed[white]);
        whites.map(move |white| ([black as u32, white as u32], black * cells + white))
    });
    let is_greedy = |pair: usize| greedy[pair / cells] == greedy[pair % cells];
    let mut names: Vec<u32> = (0..cells as u32).collect();
    for pair in Crossings::new(moves.collect()).largest(is_greedy) {
        names[pair % cells] = (pair / cells) as u32;
    }
    names
}
