//! The choice of the cells where the movers end, without saying who goes where.
//!
//! A mover that needs over d moves costs one more for each such d from 1 up. So the moves beyond one
//! each are at least the sum over d of the movers that a matching within d moves leaves out. A line
//! holds one queen at most, so it can stand in that matching for all of its open cells.

use std::sync::Arc;

use super::matching::Matching;
use super::room::Room;
use super::stayers::Stayers;
use crate::moves::reach::{Reach, Squad, members};
use crate::moves::terrain::{Lines, Spot, Terrain, Tile};

/// What is settled before the cells are chosen.
pub struct Task {
    pub stayers: Vec<Spot>,
    /// How many cells to choose.
    count: usize,
    /// For 1, 2, ... moves, the movers that can end on each spot after so many at most. There is a
    /// level for each spare move, and one more. Without levels, distance is no object.
    levels: Vec<Vec<Squad>>,
}

pub struct Places {
    pub task: Arc<Task>,
    pub chosen: Vec<Spot>,
    room: Room,
    /// The part of the room that is one move from a mover, if it is too small for all of them.
    near: Option<Room>,
}

/// What a node of the search comes to.
pub enum Verdict {
    DeadEnd,
    Complete(Places),
    /// Without a cell, and with it.
    Split([Places; 2]),
}

impl Places {
    /// Any `count` cells of `terrain`.
    pub fn anywhere(terrain: &Terrain, count: usize) -> Self {
        let task = Arc::new(Task { stayers: Vec::new(), count, levels: Vec::new() });
        Self { task, chosen: Vec::new(), room: Room::all_of(terrain), near: None }
    }

    /// Cells for `movers`, in one move each and `spare` more.
    pub fn around(
        stayers: Stayers,
        movers: &[Spot],
        spare: usize,
        terrain: &Terrain,
        lines: &Lines,
    ) -> Self {
        let Stayers { kept: stayers, room, .. } = stayers;
        let walled = terrain.with(Tile::Wall, &stayers);
        let starts = movers.iter().enumerate().map(|(bit, &spot)| (spot, 1 << bit));
        let mut reach = Reach::new(&walled, starts.clone(), 0);
        let spread = |_| {
            reach.spread();
            reach.within.clone()
        };
        let mut levels: Vec<_> = (0..=spare).map(spread).collect();
        // To leave and come back takes two moves.
        starts.for_each(|(spot, mover)| levels[0][spot] &= !mover);
        let near = room.cramped_part(|spot| levels[0][spot] != 0, movers.len(), lines);
        let task = Arc::new(Task { stayers, count: movers.len(), levels });
        Self { task, chosen: Vec::new(), room, near }
    }

    pub fn judge(mut self, lines: &Lines) -> Verdict {
        let Some(matchings) = self.match_chosen(lines) else { return Verdict::DeadEnd };
        if self.chosen.len() == self.task.count {
            return Verdict::Complete(self);
        }
        let Some(spot) = self.next_spot(&matchings, lines) else { return Verdict::DeadEnd };
        let chosen = [&self.chosen[..], &[spot]].concat();
        let taken = Self {
            task: self.task.clone(),
            chosen,
            room: self.room.beside(spot, lines),
            near: self.near.clone(),
        };
        self.room.open.retain(|&other| other != spot);
        Verdict::Split([self, taken])
    }

    /// Matches movers to the chosen cells at each level, and closes the cells that are too far for
    /// the spare moves that are left. `None` if there are not enough.
    fn match_chosen(&mut self, lines: &Lines) -> Option<Vec<Matching>> {
        let (levels, mut matchings, mut spent) = (&self.task.levels, Vec::new(), 0);
        for level in levels {
            let mut matching = Matching::new(self.task.count);
            spent += self.chosen.iter().filter(|&&spot| !matching.offer(level[spot])).count();
            matchings.push(matching);
        }
        if !levels.is_empty() {
            let spare = levels.len().checked_sub(spent + 1)?;
            self.room.open.retain(|&spot| levels[spare][spot] != 0);
            if let Some(near) = &mut self.near {
                // Every other cell takes a spare move.
                let is_near = |spot: &Spot| levels[0][*spot] != 0;
                near.open = self.room.open.iter().copied().filter(is_near).collect();
                let wanted = self.task.count.saturating_sub(self.chosen.len() + spare);
                near.close_dear_cells(&lines.meeting(&near.open), wanted, lines);
                (near.open.len() >= wanted).then_some(())?;
                self.room
                    .open
                    .retain(|spot| !is_near(spot) || near.open.binary_search(spot).is_ok());
            }
        }
        Some(matchings)
    }

    /// The cell to branch on, or `None` at a dead end. It is from the smallest set that needs a
    /// queen: a line, where none is to spare, or the cells that a mover reaches at once.
    fn next_spot(&mut self, matchings: &[Matching], lines: &Lines) -> Option<Spot> {
        let missing = self.task.count - self.chosen.len();
        let by_direction = self.room.narrow(missing, lines)?;
        for direction in [0, 1] {
            self.can_afford(direction, &by_direction[direction], matchings, lines).then_some(())?;
        }
        let loads = lines.loads(self.room.open.iter().copied());
        let fewest = by_direction.iter().map(Vec::len).min()?;
        let scarce = by_direction.iter().filter(|open| open.len() == fewest).flatten();
        let narrowest = *scarce.min_by_key(|&&line| loads[line as usize])?;

        let nearby = |spot: Spot| self.task.levels.first().map_or(0, |level| level[spot]);
        let idle = !self.chosen.iter().fold(0, |served, &spot| served | nearby(spot));
        let mut options = vec![0; self.task.count];
        for &spot in &self.room.open {
            members(nearby(spot) & idle).for_each(|mover| options[mover] += 1);
        }
        let neediest = (0..options.len())
            .filter(|&mover| options[mover] > 0)
            .min_by_key(|&mover| options[mover])
            .filter(|&mover| fewest > missing || options[mover] < loads[narrowest as usize]);
        let is_candidate = |&spot: &Spot| match neediest {
            Some(mover) => nearby(spot) >> mover & 1 == 1,
            None => lines.through[spot].contains(&narrowest),
        };
        let candidates = self.room.open.iter().copied().filter(is_candidate);
        candidates.min_by_key(|&spot| (nearby(spot) & idle == 0, lines.load_at(spot, &loads)))
    }

    /// Whether the spare moves suffice to fill enough of the `open` lines in `direction`.
    fn can_afford(
        &self,
        direction: usize,
        open: &[u32],
        matchings: &[Matching],
        lines: &Lines,
    ) -> bool {
        let (missing, mut spent) = (self.task.count - self.chosen.len(), 0);
        for (level, matching) in self.task.levels.iter().zip(matchings) {
            let mut takers = vec![0; lines.count];
            for &spot in &self.room.open {
                takers[lines.through[spot][direction] as usize] |= level[spot];
            }
            let mut matching = matching.clone();
            open.iter()
                .filter(|&&line| matching.offer(takers[line as usize]))
                .take(missing)
                .count();
            let left_out = self.task.count - matching.matched.count_ones() as usize;
            spent += left_out;
            if left_out == 0 || spent >= matchings.len() {
                return left_out == 0;
            }
        }
        true
    }
}
