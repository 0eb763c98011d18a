//! Halves the work on a position that is its own mirror image.

use crate::board::Symmetry;
use crate::queens::backtrack::Tree;
use crate::queens::position::Position;

/// Two searches that share out a position's solutions.
pub struct Halves {
    /// Each of its solutions stands for itself and for its [mirror image](reflect).
    pub doubled: Option<Tree>,
    pub single: Tree,
}

impl Halves {
    /// Splits by the top queen: left of the middle, or on it. Without a mirror all are single.
    pub fn of(root: Position) -> Self {
        let mirror = Symmetry { flip_cols: true, ..Symmetry::IDENTITY };
        let left = if root.image(mirror) == root { (1 << (root.side / 2)) - 1 } else { 0 };
        let with_top_row = |cols: u32| {
            let mut root = root;
            root.open[0] &= cols;
            Tree { root, fixed_by: Symmetry::IDENTITY }
        };
        let doubled = (root.open[0] & left != 0).then(|| with_top_row(left));
        Self { doubled, single: with_top_row(!(left | root.flipped(left, true))) }
    }
}

/// Swaps left and right in a placement of one colour.
pub fn reflect(places: &mut [usize]) {
    let side = places.len();
    for (row, place) in places.iter_mut().enumerate() {
        *place = (2 * row + 1) * side - 1 - *place;
    }
}
