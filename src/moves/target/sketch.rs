//! A sketch: slides that would do the job if their order did not matter.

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
        for (from, mut tolls) in layer.into_iter().map(|(from, toll)| (from, [toll; 8])) {
            for (step, toll) in terrain.directions().into_iter().zip(&mut tolls) {
                for to in terrain.ray(from, step) {
                    *toll += u64::from(busy[to]);
                    if best[to].0 == usize::MAX {
                        reached.push(to);
                    }
                    best[to] = best[to].min((slides, *toll, from));
                    *toll += STANDING_TOLL * u64::from(terrain.tiles[to] == Tile::Standing);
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

/// Plays as much of `sketch` as it can, from `queens`, and returns the slides in their order.
///
/// It does not matter which queen makes a slide. One that would end in another's way waits as long
/// as there is anything else to play.
pub fn play(terrain: &Terrain, queens: &[Spot], sketch: &[Slide]) -> Vec<Slide> {
    let mut is_taken = vec![false; terrain.tiles.len()];
    queens.iter().for_each(|&spot| is_taken[spot] = true);
    let mut waiting: Vec<(Slide, Vec<Spot>)> =
        sketch.iter().map(|&slide| (slide, terrain.way(slide).collect())).collect();
    let (mut ways, mut departures) = (vec![0; is_taken.len()], vec![0; is_taken.len()]);
    for ([from, _], way) in &waiting {
        departures[*from] += 1;
        way.iter().for_each(|&spot| ways[spot] += 1);
    }
    let mut played = Vec::new();
    loop {
        let playable = waiting.iter().enumerate().filter(|(_, ([from, _], way))| {
            is_taken[*from] && way.iter().all(|&spot| !is_taken[spot])
        });
        let harm = |to: Spot| (ways[to] > 1, departures[to] == 0);
        let Some((index, _)) = playable.min_by_key(|(_, ([_, to], _))| harm(*to)) else {
            return played;
        };
        let ([from, to], way) = waiting.remove(index);
        (is_taken[from], is_taken[to]) = (false, true);
        departures[from] -= 1;
        way.iter().for_each(|&spot| ways[spot] -= 1);
        played.push([from, to]);
    }
}
