//! Breadth-first search from 128 queens at once, a bit for each.

use super::terrain::{Spot, Terrain, Tile};

/// A set of queens.
pub type Squad = u128;

/// Rays beat a pass over the terrain if the frontier has under this many spots, or one in this many.
const SPARSE: usize = 32;

pub struct Reach<'a> {
    terrain: &'a Terrain,
    /// The queens that may slide over each spot.
    passing: Vec<Squad>,
    /// The queens that can be on each spot after the moves so far, ignoring each other.
    pub within: Vec<Squad>,
    /// What the last move added to that.
    frontier: Vec<(Spot, Squad)>,
    leaving: Vec<Squad>,
    arriving: Vec<Squad>,
}

impl<'a> Reach<'a> {
    /// Only the `unhindered` slide over standing queens. All may stop on one, as that comes to
    /// sending her on and taking her place.
    pub fn new(
        terrain: &'a Terrain,
        starts: impl Iterator<Item = (Spot, Squad)>,
        unhindered: Squad,
    ) -> Self {
        let passing = terrain.tiles.iter().map(|tile| match tile {
            Tile::Open => Squad::MAX,
            Tile::Standing => unhindered,
            Tile::Wall => 0,
        });
        let [mut within, leaving, arriving] = [(); 3].map(|()| vec![0; terrain.tiles.len()]);
        let frontier: Vec<_> = starts.collect();
        frontier.iter().for_each(|&(spot, queens)| within[spot] |= queens);
        Self { terrain, passing: passing.collect(), within, frontier, leaving, arriving }
    }

    /// Allows one more move. Returns whether that reaches anything new.
    pub fn spread(&mut self) -> bool {
        let reached = if self.frontier.len() < SPARSE + self.within.len() / SPARSE {
            self.cast()
        } else {
            self.sweep()
        };
        self.frontier.clear();
        for spot in reached {
            let new = std::mem::take(&mut self.arriving[spot]) & !self.within[spot];
            self.within[spot] |= new;
            self.frontier.extend((new != 0).then_some((spot, new)));
        }
        !self.frontier.is_empty()
    }

    /// Follows each ray from the frontier, and returns the spots where queens may be arriving.
    fn cast(&mut self) -> Vec<Spot> {
        let mut reached = Vec::new();
        for &(from, queens) in &self.frontier {
            for step in self.terrain.directions() {
                let mut sliding = queens;
                for spot in self.terrain.ray(from, step) {
                    // A queen that could be here already has rays of her own from here.
                    sliding &= !self.within[spot];
                    if sliding == 0 {
                        break;
                    }
                    reached.extend((self.arriving[spot] == 0).then_some(spot));
                    self.arriving[spot] |= sliding;
                    sliding &= self.passing[spot];
                }
            }
        }
        reached
    }

    /// The same, by a pass over the whole terrain in each direction.
    fn sweep(&mut self) -> Vec<Spot> {
        let length = self.within.len();
        let (within, passing) = (&self.within[..length], &self.passing[..length]);
        let (leaving, arriving) = (&mut self.leaving[..length], &mut self.arriving[..length]);
        let mut slide = |from: Spot, to: Spot| {
            arriving[to] |= leaving[from];
            leaving[to] = within[to] | leaving[from] & passing[to];
        };
        for stride in self.terrain.strides() {
            (stride..length).for_each(|spot| slide(spot - stride, spot));
            (stride..length).rev().for_each(|spot| slide(spot, spot - stride));
        }
        self.terrain.spots().collect()
    }
}

/// The positions of the set bits, lowest first.
pub fn members(mut squad: Squad) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (squad != 0).then(|| squad.trailing_zeros() as usize);
        squad &= squad.wrapping_sub(1);
        lowest
    })
}
