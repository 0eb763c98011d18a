//! A largest matching of queens to places, grown one place at a time.

use crate::moves::reach::Squad;

#[derive(Clone)]
pub struct Matching {
    /// For each matched queen, all the queens that could take her place.
    rivals: Vec<Squad>,
    pub matched: Squad,
}

impl Matching {
    pub fn new(queens: usize) -> Self {
        Self { rivals: vec![0; queens], matched: 0 }
    }

    /// Offers a place that any of `takers` can reach. Returns whether the matching grows.
    pub fn offer(&mut self, takers: Squad) -> bool {
        self.augment(takers, &mut 0)
    }

    fn augment(&mut self, takers: Squad, seen: &mut Squad) -> bool {
        let free = takers & !self.matched;
        if free != 0 {
            self.matched |= 1 << free.trailing_zeros();
            self.rivals[free.trailing_zeros() as usize] = takers;
            return true;
        }
        while takers & !*seen != 0 {
            let queen = (takers & !*seen).trailing_zeros() as usize;
            *seen |= 1 << queen;
            if self.augment(self.rivals[queen], seen) {
                self.rivals[queen] = takers;
                return true;
            }
        }
        false
    }
}
