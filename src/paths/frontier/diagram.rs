//! The frontier sweep kept whole, to find the solution with a given rank.

use num_bigint::BigUint;

use super::model::Model;
use super::schedule::Schedule;
use super::search::Search;
use super::state::{Shape, Slots, Splice, members};
use super::visit::Visit;
use crate::Result;
use crate::paths::graph_problem::GraphProblem;
use crate::run::Context;
use crate::sweep::{Diagram, Step};

/// A visit whose moves also tell which neighbours ahead they take an edge to.
struct Traced(Visit<u128>);

impl Step for Traced {
    type Shape = u64;
    type Detail = u128;
    type Move = (Splice, Slots);

    fn moves(&self, shape: u64, mut emit: impl FnMut(u64, Self::Move)) {
        // An edge makes a tip of a bare slot, and a full slot of a tip.
        let tips = Shape::unpack(shape).tips & !self.0.own;
        self.0.moves(shape, |next, splice| {
            emit(next, (splice, (Shape::unpack(next).tips ^ tips) & self.0.ahead))
        });
    }

    fn follow(&self, (splice, _): Self::Move, mates: u128) -> Option<u128> {
        self.0.follow(splice, mates)
    }

    fn is_viable(&self, shape: u64) -> bool {
        self.0.is_viable(shape)
    }

    fn group(&self, shape: u64) -> u64 {
        self.0.group(shape)
    }
}

/// All solutions of a problem, in an order of this method's own.
pub struct Solutions {
    diagram: Diagram<(Splice, Slots)>,
    /// For each step, its vertex, and the vertex in each slot after it.
    visits: Vec<(usize, Vec<usize>)>,
}

impl Solutions {
    pub fn new(problem: &GraphProblem, context: &Context) -> Result<Self> {
        let search = Search {
            problem,
            model: Model::new(problem),
            sweeps: 1.0,
            within_seconds: f64::INFINITY,
        };
        let order = search.order(false)?.expect("no order is over an endless limit").vertices;
        let mut schedule = Schedule::<u128>::new(problem, &order, None);
        let (root, mut visits) = (schedule.root(), Vec::new());
        let steps = order.iter().map(|&vertex| {
            let visit = schedule.next().expect("each vertex has a step");
            visits.push((vertex, schedule.occupants().to_vec()));
            Traced(visit)
        });
        Ok(Self { diagram: Diagram::new(root, steps, context)?, visits })
    }

    pub fn total(&self) -> &BigUint {
        self.diagram.total()
    }

    /// The edges of the solution with this rank.
    pub fn edges(&self, rank: &BigUint) -> impl Iterator<Item = [usize; 2]> {
        self.diagram.route(rank).zip(&self.visits).flat_map(|((_, slots), (vertex, occupants))| {
            members(slots).map(|slot| [*vertex, occupants[usize::from(slot)]])
        })
    }
}
