//! Puts the slides of a sketch in an order that can be played.
//!
//! It plays chains of slides, from a cell that is to lose its queen to one that is to gain one, and
//! that nothing has yet to pass over. A queen on a stop of the chain is no obstacle: she goes on, and
//! the one behind takes her place. When no chain is ready, a queen makes way by a single slide.

use hashbrown::HashSet;

use crate::moves::terrain::{Slide, Spot, Terrain};

/// As much of `sketch` as can be played from `queens`, in order.
pub fn play(terrain: &Terrain, queens: &[Spot], sketch: &[Slide]) -> Vec<Slide> {
    let mut spots = vec![Traffic::default(); terrain.tiles.len()];
    queens.iter().for_each(|&spot| spots[spot].is_taken = true);
    for &[from, to] in sketch {
        spots[from].departures.push(to);
        spots[to].arrivals += 1;
        terrain.between([from, to]).for_each(|spot| spots[spot].crossings += 1);
    }
    let mut table = Table { terrain, spots, played: Vec::new() };
    loop {
        let before = table.played.len();
        for &[start, _] in sketch {
            table.chain_from(start).into_iter().for_each(|chain| table.play(&chain));
        }
        if table.played.len() == before {
            let Some(&slide) = sketch.iter().find(|&&slide| table.makes_way(slide)) else {
                return table.played;
            };
            table.play(&[slide]);
        }
    }
}

/// A spot, and the slides that are left there.
#[derive(Clone, Default)]
struct Traffic {
    is_taken: bool,
    /// Where those that start here end.
    departures: Vec<Spot>,
    arrivals: usize,
    crossings: usize,
}

struct Table<'a> {
    terrain: &'a Terrain,
    spots: Vec<Traffic>,
    played: Vec<Slide>,
}

impl Table<'_> {
    fn is_clear(&self, slide: Slide) -> bool {
        self.terrain.between(slide).all(|spot| !self.spots[spot].is_taken)
    }

    fn is_free(&self, spot: Spot) -> bool {
        !self.spots[spot].is_taken && self.spots[spot].crossings == 0
    }

    fn makes_way(&self, [from, to]: Slide) -> bool {
        let is_left = self.spots[from].departures.contains(&to);
        is_left && self.spots[from].is_taken && self.is_free(to) && self.is_clear([from, to])
    }

    /// A chain that is ready, by depth-first search.
    fn chain_from(&self, start: Spot) -> Option<Vec<Slide>> {
        self.spots[start].is_taken.then_some(())?;
        let (mut chain, mut seen) = (Vec::<Slide>::new(), HashSet::<Spot>::from_iter([start]));
        loop {
            let from = chain.last().map_or(start, |slide| slide[1]);
            let here = &self.spots[from];
            if self.is_free(from) && here.arrivals > here.departures.len() {
                return Some(chain);
            }
            match here.departures.iter().find(|&&to| self.is_clear([from, to]) && seen.insert(to)) {
                Some(&to) => chain.push([from, to]),
                None => drop(chain.pop()?),
            }
        }
    }

    /// Plays the legs between the queens on `chain`, the last first. It stops short if the chain is in
    /// its own way.
    fn play(&mut self, chain: &[Slide]) {
        let legs = chain.split_inclusive(|&[_, to]| self.spots[to].is_taken).rev();
        for [from, to] in legs.flatten().copied().collect::<Vec<_>>() {
            if !self.is_clear([from, to]) {
                return;
            }
            let departures = &mut self.spots[from].departures;
            departures.remove(departures.iter().position(|&end| end == to).expect("it is left"));
            (self.spots[from].is_taken, self.spots[to].is_taken) = (false, true);
            self.spots[to].arrivals -= 1;
            self.terrain.between([from, to]).for_each(|spot| self.spots[spot].crossings -= 1);
            self.played.push([from, to]);
        }
    }
}
