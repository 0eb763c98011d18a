//! A thread's buffers, which pass from one work item to the next.
//!
//! Lists of ever-changing lengths would scatter over several times their size in the allocator.
//! Buffers that are made once keep the peak memory low, and close to its forecast.

use super::quarter::{Found, List};
use crate::queens::sieve::Sieve;

/// Buffers are this much larger than forecast.
const SPARE: f64 = 1.5;
/// Unused room costs memory only up to the end of its huge page, on average this far away.
const HALF_PAGE: f64 = 1e6;

/// The memory that a buffer takes once `bytes` of it are in use.
fn resident(bytes: f64) -> f64 {
    (SPARE * bytes).min(bytes + HALF_PAGE)
}

/// The placements on one set of rows: probes of one colour, and members of the other.
pub struct Lists {
    pub probes: List,
    pub members: Sieve,
}

/// What is needed only while lists are made.
pub struct Scratch {
    pub found: Vec<Found>,
    pub members: List,
}

/// Everything that a work item writes to.
pub struct Workspace {
    pub first: Lists,
    pub second: Vec<Lists>,
    pub scratch: Scratch,
}

/// The size of a list.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub placements: f64,
    pub cells: f64,
}

impl Room {
    /// Enough for either list.
    pub fn max(self, other: Self) -> Self {
        Self {
            placements: self.placements.max(other.placements),
            cells: self.cells.max(other.cells),
        }
    }

    fn bytes(self) -> f64 {
        resident(self.placements) + resident(self.cells * size_of::<u16>() as f64)
    }

    fn list(self) -> List {
        List::with_capacity((SPARE * self.placements) as usize, (SPARE * self.cells) as usize)
    }
}

/// The most that each part of a workspace will hold.
#[derive(Default)]
pub struct Needs {
    /// For the first rows, then for each set of second rows.
    pub probes: Vec<Room>,
    pub members: Room,
    pub sieve_bytes: f64,
}

impl Needs {
    fn longest(&self) -> f64 {
        self.probes.iter().copied().fold(self.members, Room::max).placements
    }

    pub fn bytes(&self) -> f64 {
        let lists: f64 = self.probes.iter().chain([&self.members]).map(|room| room.bytes()).sum();
        lists + self.sieve_bytes + resident(self.longest() * size_of::<Found>() as f64)
    }

    pub fn workspace(&self) -> Workspace {
        let lists = |room: &Room| Lists { probes: room.list(), members: Sieve::default() };
        let found = Vec::with_capacity((SPARE * self.longest()) as usize);
        Workspace {
            first: lists(&self.probes[0]),
            second: self.probes[1..].iter().map(lists).collect(),
            scratch: Scratch { found, members: self.members.list() },
        }
    }
}
