//! Breadth-first search from 128 queens at once, a bit for each.

use super::terrain::{Spot, Terrain, Tile};

/// A set of queens.
pub type Squad = u128;

pub struct Reach<'a> {
    terrain: &'a Terrain,
    /// The queens that may slide over each spot.
    passing: Vec<Squad>,
    /// The queens that can be on each spot after the moves so far, ignoring each other.
    pub within: Vec<Squad>,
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
        starts.for_each(|(spot, queens)| within[spot] |= queens);
        Self { terrain, passing: passing.collect(), within, leaving, arriving }
    }

    /// Allows one more move. Returns whether that reaches anything new.
    pub fn spread(&mut self) -> bool {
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
        let mut gained = 0;
        for ((within, &arriving), &tile) in
            self.within.iter_mut().zip(&self.arriving).zip(&self.terrain.tiles)
        {
            let arriving = if tile == Tile::Wall { 0 } else { arriving };
            gained |= arriving & !*within;
            *within |= arriving;
        }
        gained != 0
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
