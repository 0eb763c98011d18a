//! Lists every solution.
//!
//! Choices are tried from the lowest vertex up, which snakes across an open board at once. If that
//! finds nothing soon, the listing starts over and tries the steps of a [`guide`] first.

use super::bits::Bits;
use super::guide::guide;
use super::search::Node;
use super::shape::{Shape, WithShape};
use crate::paths::graph_problem::GraphProblem;
use crate::paths::route::orient;
use crate::run::{Search, Step};

const NODES_PER_MOMENT: f64 = 10_000.0;
/// The plain order gets this many nodes for each vertex, and a moment, to find a solution in.
const PATIENCE: usize = 2;

/// What to list.
pub struct Listing {
    pub problem: GraphProblem,
    /// The start and the end, where they are fixed.
    pub ends: [Option<usize>; 2],
    /// List a path with free ends from both of them.
    pub both_ways: bool,
    /// The place of each vertex in a solution.
    pub places: Vec<usize>,
}

impl WithShape for Listing {
    type Output = Box<dyn Search>;

    fn run<B: Bits>(self, shape: impl Shape<B>, bits: Vec<usize>) -> Box<dyn Search> {
        let mut places = vec![0; bits[bits.len() - 1] + 1];
        bits.iter().zip(&self.places).for_each(|(&bit, &place)| places[bit] = place);
        let all = B::of(bits.iter().copied());
        let free = [0, 1].map(|colour| {
            let vertices = (0..bits.len()).filter(|&vertex| {
                self.problem.may_end(vertex) && self.problem.colours[vertex] == colour
            });
            B::of(vertices.map(|vertex| bits[vertex]))
        });
        let moment = 1 + (NODES_PER_MOMENT / shape.cost().powi(2)) as usize;
        Box::new(Lister {
            moment,
            patience: Some(PATIENCE * bits.len() + moment),
            starts: self.starts(),
            path: vec![0; bits.len()],
            guide: vec![0; bits.len()],
            stack: Vec::new(),
            listing: self,
            shape,
            bits,
            places,
            all,
            free,
        })
    }
}

impl Listing {
    /// The vertices that a search begins at, the first last. A cycle is listed from vertex 0, so
    /// its search begins at the second.
    fn starts(&self) -> Vec<usize> {
        let problem = &self.problem;
        match self.ends[0] {
            Some(start) => vec![start],
            None if problem.is_cycle() => problem.neighbours[0].iter().rev().copied().collect(),
            None => {
                (0..problem.vertices()).rev().filter(|&vertex| problem.may_end(vertex)).collect()
            }
        }
    }
}

struct Lister<B, S> {
    listing: Listing,
    shape: S,
    /// The bit of each vertex, and the place of each bit.
    bits: Vec<usize>,
    places: Vec<usize>,
    all: B,
    /// Where a free end of each colour may lie.
    free: [B; 2],
    moment: usize,
    /// The nodes left before a guide is sought; `None` once that is settled.
    patience: Option<usize>,
    /// The bit to try first at each position.
    guide: Vec<usize>,
    starts: Vec<usize>,
    /// Nodes, the choices that they have yet to try, and the position of those in the path.
    stack: Vec<(Node<B>, B, usize)>,
    path: Vec<usize>,
}

impl<B: Bits, S: Shape<B>> Lister<B, S> {
    /// The state from which `start` is the only choice.
    fn root(&self, start: usize) -> (Node<B>, B, usize) {
        let problem = &self.listing.problem;
        let set = |vertices: &mut dyn Iterator<Item = &usize>| {
            B::of(vertices.map(|&vertex| self.bits[vertex]))
        };
        let (rest, ends, position) = if problem.is_cycle() {
            (
                self.all.without_first(),
                set(&mut problem.neighbours[0].iter().filter(|&&end| end > start)),
                1,
            )
        } else {
            let mut others = problem.free;
            others[problem.colours[start]] -= u8::from(self.listing.ends[0].is_none());
            let colours = (0..2).filter(|&colour| others[colour] > 0);
            let mut ends = colours
                .fold(set(&mut problem.fixed.iter()), |ends, colour| ends | self.free[colour]);
            if problem.free_ends() == 2 && !self.listing.both_ways {
                ends = ends & !B::of(self.bits[..start].iter().copied());
            }
            (self.all, ends, 0)
        };
        (Node { rest, head: B::EMPTY, ends }, B::only(self.bits[start]), position)
    }

    /// Starts over along a guide, if one can be found.
    fn seek_guide(&mut self) {
        let Some(mut route) = guide(&self.listing.problem) else { return };
        orient(&mut route, self.listing.ends);
        let start = route[usize::from(self.listing.problem.is_cycle())];
        self.starts = self.listing.starts();
        self.starts.sort_by_key(|&other| other == start);
        self.guide = route.iter().map(|&vertex| self.bits[vertex]).collect();
        self.stack.clear();
    }
}

impl<B: Bits, S: Shape<B>> Search for Lister<B, S> {
    fn resume(&mut self) -> Step<'_> {
        if self.patience == Some(0) {
            self.patience = None;
            self.seek_guide();
        }
        let mut nodes = 0;
        while nodes < self.patience.unwrap_or(usize::MAX).min(self.moment) {
            let Some((mut node, mut choices, mut position)) = self.stack.pop() else {
                let Some(start) = self.starts.pop() else { return Step::Done };
                self.stack.push(self.root(start));
                self.path[0] = self.listing.places[0];
                continue;
            };
            while !choices.is_empty() {
                let mut head = choices;
                if choices.has_several() {
                    let guided = choices & B::only(self.guide[position]);
                    head = if guided.is_empty() { choices.only_first() } else { guided };
                    self.stack.push((node, choices & !head, position));
                }
                node = node.moved_to(head);
                self.path[position] = self.places[head.first()];
                if node.rest.is_empty() {
                    self.patience = None;
                    return Step::Found(&self.path);
                }
                (choices, position, nodes) = (node.choices(&self.shape), position + 1, nodes + 1);
            }
        }
        self.patience = self.patience.map(|left| left.saturating_sub(nodes));
        Step::Working
    }
}
