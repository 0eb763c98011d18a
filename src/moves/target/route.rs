//! The slides of one queen.

use crate::moves::terrain::{Slide, Spot, Terrain, Tile};

/// Crossing a standing queen is worse than crossing any number of other busy spots.
const STANDING_TOLL: u64 = 1 << 32;

/// The fewest slides, at least one, from `start` to `end`. Among such routes it takes one over the
/// fewest standing queens, and then the fewest `busy` spots.
pub fn route(terrain: &Terrain, busy: &[bool], start: Spot, end: Spot) -> Option<Vec<Slide>> {
    // The number of slides to each spot, their toll, and where the last began.
    let mut best = vec![(usize::MAX, 0, start); terrain.tiles.len()];
    let (mut layer, mut slides) = (vec![(start, 0)], 0);
    while best[end].0 == usize::MAX {
        layer.first()?;
        slides += 1;
        let mut reached = Vec::new();
        for (from, toll) in layer {
            for step in terrain.directions() {
                let mut toll = toll;
                for to in terrain.ray(from, step) {
                    toll += u64::from(busy[to]);
                    if best[to].0 == usize::MAX {
                        reached.push(to);
                    }
                    best[to] = best[to].min((slides, toll, from));
                    toll += STANDING_TOLL * u64::from(terrain.tiles[to] == Tile::Standing);
                }
            }
        }
        layer = reached.into_iter().map(|spot| (spot, best[spot].1)).collect();
    }
    let (mut route, mut to) = (vec![[start; 2]; slides], end);
    for slide in route.iter_mut().rev() {
        *slide = [best[to].2, to];
        to = slide[0];
    }
    Some(route)
}
