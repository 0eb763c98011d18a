//! Moves to any position where no queen attacks another.
//!
//! Branch and bound chooses the queens that never move, and then the cells where the others end.
//! Each position that the bounds let through is the target of an [`Approach`].

mod matching;
mod places;
mod room;
mod stayers;

use self::places::{Places, Verdict};
use self::stayers::Stayers;
use super::reach::Squad;
use super::target::Approach;
use super::terrain::{Lines, Slide, Spot, Terrain, Tile};
use super::tree::{Effort, Search};
use crate::{Error, Result};

/// The most queens that may move.
const MAX_MOVERS: usize = Squad::BITS as usize;

enum Node {
    Stayers(Stayers),
    Places(Places),
}

/// The search for a peaceful position of some queens, which are sorted.
pub struct Truce<'a> {
    terrain: &'a Terrain,
    queens: &'a [Spot],
    effort: &'a Effort<'a>,
    lines: Lines,
    /// The search for any peaceful position, near or far, until it has found one.
    doubt: Option<Search<Places>>,
}

impl<'a> Truce<'a> {
    pub fn new(terrain: &'a Terrain, queens: &'a [Spot], effort: &'a Effort<'a>) -> Self {
        let doubt = Some(Search::new(Places::anywhere(terrain, queens.len())));
        Self { terrain, queens, effort, lines: Lines::of(terrain), doubt }
    }

    /// A lower bound on the moves.
    pub fn least(&self) -> usize {
        self.queens.len() - Stayers::among(self.queens, self.terrain).most(&self.lines)
    }

    /// Whether the queens have been proved not to fit. That can be harder to settle than the moves
    /// are to find, so each call spends only as much on it as has been spent so far.
    pub fn is_impossible(&mut self) -> Result<bool> {
        let Some(search) = &mut self.doubt else { return Ok(false) };
        let found = search.resume(self.effort.nodes() + 1, self.effort, |places, open| {
            Ok(settle(places, &self.lines, |child| open.push(child)))
        })?;
        self.doubt.take_if(|_| found.is_some());
        Ok(self.doubt.as_ref().is_some_and(Search::is_over))
    }

    /// At most `budget` moves to a peaceful position, if there are such.
    pub fn within(&self, budget: usize) -> Result<Option<Vec<Slide>>> {
        if budget > MAX_MOVERS && self.queens.len() > MAX_MOVERS {
            return Err(Error::TooLarge(format!(
                "without TO, at most {MAX_MOVERS} queens may move; try fewer queens, or give TO"
            )));
        }
        self.effort.search(
            Node::Stayers(Stayers::among(self.queens, self.terrain)),
            |node, open| match node {
                Node::Stayers(stayers) => {
                    self.decide(stayers, budget, open);
                    Ok(None)
                }
                Node::Places(places) => {
                    let complete =
                        settle(places, &self.lines, |child| open.push(Node::Places(child)));
                    complete.map_or(Ok(None), |places| self.approach(places, budget))
                }
            },
        )
    }

    fn decide(&self, mut stayers: Stayers, budget: usize, open: &mut Vec<Node>) {
        let (total, lines) = (self.queens.len(), &self.lines);
        let spare = |stayers: &mut Stayers| (stayers.most(lines) + budget).checked_sub(total);
        // It is spare moves that multiply the choices, and so make a look at the room worth while.
        let spare = match spare(&mut stayers) {
            Some(1..) => stayers.narrow(total, lines).then(|| spare(&mut stayers)).flatten(),
            none_or_zero => none_or_zero,
        };
        let Some(spare) = spare else { return };
        if stayers.undecided.is_empty() {
            let movers = self.movers(&stayers.kept);
            let places = Places::around(stayers, &movers, spare, self.terrain, lines);
            open.push(Node::Places(places));
        } else {
            open.extend(stayers.split(&self.lines).map(Node::Stayers));
        }
    }

    fn approach(&self, mut places: Places, budget: usize) -> Result<Option<Vec<Slide>>> {
        let stayers = &places.task.stayers;
        let terrain = self.terrain.with(Tile::Wall, stayers);
        places.chosen.sort_unstable();
        Approach::new(&terrain, &places.chosen, self.effort).within(&self.movers(stayers), budget)
    }

    fn movers(&self, stayers: &[Spot]) -> Vec<Spot> {
        self.queens.iter().copied().filter(|queen| !stayers.contains(queen)).collect()
    }
}

/// Returns `places` if it is complete, and otherwise pushes its children.
fn settle(places: Places, lines: &Lines, push: impl FnMut(Places)) -> Option<Places> {
    match places.judge(lines) {
        Verdict::Complete(places) => return Some(places),
        Verdict::Split(children) => children.into_iter().for_each(push),
        Verdict::DeadEnd => {}
    }
    None
}
