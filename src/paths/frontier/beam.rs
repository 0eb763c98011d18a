//! Beam search for an order whose frontiers are light.
//!
//! Each frontier vertex multiplies the states by a factor that depends on its edges behind and
//! ahead. The search grows many sets of visited vertices a vertex at a time, and keeps the
//! cheapest of each size. Inoue and Minato search for edge orders in this way.

use std::collections::HashSet;

use super::state::MAX_SLOTS;
use crate::paths::graph_problem::GraphProblem;
use crate::sweep::Bits;

const VISITED: u32 = u32::MAX;
/// Loads are logarithms in these units, so that ties are exact on every machine.
const LOAD_PER_BIT: i32 = 16;

/// The load of a frontier vertex, by its edges behind and ahead, each up to 3.
pub type Loads = [[i32; 4]; 4];

/// A set of visited vertices, and the cheapest known way to it.
#[derive(Clone)]
struct Prefix {
    /// The number of each vertex's visited neighbours, or [`VISITED`].
    behind: Vec<u32>,
    frontier: Vec<usize>,
    tally: Tally,
    /// Its last vertex, in the search's trail.
    last: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Tells sets apart.
    digest: u64,
    load: i32,
    /// The states of all its steps.
    spent: f64,
}

/// A prefix with one more vertex.
struct Extension {
    parent: usize,
    vertex: usize,
    tally: Tally,
    rank: f64,
}

/// A search, which may be run at several widths.
pub struct Beam<'a> {
    neighbours: &'a [Vec<usize>],
    loads: Loads,
    horizon: f64,
    /// The edges looked at so far, as a clock that is the same on every machine.
    pub effort: usize,
}

impl<'a> Beam<'a> {
    pub fn new(problem: &'a GraphProblem, loads: Loads) -> Self {
        Self { neighbours: &problem.neighbours, loads, effort: 0, horizon: 8.0 }
    }

    /// The best order from one of `starts`, keeping `width` prefixes, unless all grow too wide.
    pub fn search(&mut self, starts: &[usize], width: usize) -> Option<Vec<usize>> {
        let vertices = self.neighbours.len();
        let empty = Prefix {
            behind: vec![0; vertices],
            frontier: Vec::new(),
            tally: Tally::default(),
            last: usize::MAX,
        };
        let (mut prefixes, mut trail) = (vec![empty], Vec::new());
        let (mut extensions, mut digests) = (Vec::new(), HashSet::new());
        let (mut candidates, mut is_candidate) = (starts.to_vec(), vec![false; vertices]);
        for _ in 0..vertices {
            for (parent, prefix) in prefixes.iter().enumerate() {
                self.find_candidates(prefix, &mut candidates, &mut is_candidate);
                for vertex in candidates.drain(..) {
                    is_candidate[vertex] = false;
                    extensions.extend(self.extension(parent, prefix, vertex));
                }
            }
            self.effort += 4 * extensions.len();
            extensions.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            digests.clear();
            extensions.retain(|new| digests.len() < width && digests.insert(new.tally.digest));
            prefixes = self.extend(prefixes, &extensions, &mut trail);
            extensions.clear();
            prefixes.first()?;
        }
        let steps = std::iter::successors(trail.get(prefixes[0].last), |step| trail.get(step.1));
        let mut order: Vec<usize> = steps.map(|step| step.0).collect();
        order.reverse();
        Some(order)
    }

    /// The frontier and its unvisited neighbours. A hub has too many to try.
    fn find_candidates(
        &mut self,
        prefix: &Prefix,
        candidates: &mut Vec<usize>,
        is_candidate: &mut [bool],
    ) {
        candidates.extend(&prefix.frontier);
        for &vertex in
            prefix.frontier.iter().filter(|&&vertex| self.ahead(prefix, vertex) <= MAX_SLOTS)
        {
            for &other in &self.neighbours[vertex] {
                if prefix.behind[other] == 0 && !std::mem::replace(&mut is_candidate[other], true) {
                    candidates.push(other);
                }
            }
        }
    }

    fn ahead(&self, prefix: &Prefix, vertex: usize) -> usize {
        self.neighbours[vertex].len() - prefix.behind[vertex] as usize
    }

    fn load(&self, vertex: usize, behind: u32) -> i32 {
        let ahead = self.neighbours[vertex].len() - behind as usize;
        self.loads[behind.min(3) as usize][ahead.min(3)]
    }

    /// `prefix` with `vertex`, if the frontier then fits.
    fn extension(&mut self, parent: usize, prefix: &Prefix, vertex: usize) -> Option<Extension> {
        if self.ahead(prefix, vertex) > MAX_SLOTS {
            return None;
        }
        self.effort += 2 * self.neighbours[vertex].len();
        let mut load = prefix.tally.load - self.load(vertex, prefix.behind[vertex]);
        let mut slots = prefix.frontier.len() - usize::from(prefix.behind[vertex] > 0);
        for &other in &self.neighbours[vertex] {
            let behind = prefix.behind[other];
            if behind != VISITED {
                load += self.load(other, behind + 1) - self.load(other, behind);
                slots += usize::from(behind == 0);
            }
        }
        (slots <= MAX_SLOTS).then(|| {
            let digest =
                prefix.tally.digest.wrapping_add((vertex as u64 + 1).scrambled().scrambled());
            let tally = Tally { digest, load, spent: prefix.tally.spent + states(load) };
            Extension { parent, vertex, tally, rank: tally.spent + self.horizon * states(load) }
        })
    }

    /// Carries out `extensions`. Each parent's last child takes over its tables, so a beam of
    /// width 1 copies nothing.
    fn extend(
        &mut self,
        parents: Vec<Prefix>,
        extensions: &[Extension],
        trail: &mut Vec<(usize, usize)>,
    ) -> Vec<Prefix> {
        let mut parents: Vec<(Option<Prefix>, usize)> =
            parents.into_iter().map(|p| (Some(p), 0)).collect();
        extensions.iter().for_each(|new| parents[new.parent].1 += 1);
        let child = |&Extension { parent, vertex, tally, .. }: &Extension| {
            let (parent, children) = &mut parents[parent];
            *children -= 1;
            self.effort += 40 + if *children > 0 { self.neighbours.len() / 16 } else { 0 };
            let prefix = if *children > 0 { parent.clone() } else { parent.take() };
            let mut prefix = prefix.expect("only the last child takes it");
            prefix.behind[vertex] = VISITED;
            prefix.frontier.retain(|&other| other != vertex);
            for &other in &self.neighbours[vertex] {
                if prefix.behind[other] == 0 {
                    prefix.frontier.push(other);
                }
                prefix.behind[other] = prefix.behind[other].saturating_add(1);
            }
            trail.push((vertex, prefix.last));
            Prefix { tally, last: trail.len() - 1, ..prefix }
        };
        extensions.iter().map(child).collect()
    }
}

/// About 2 to the power of `load` bits, without the library's rounding, which varies by machine.
fn states(load: i32) -> f64 {
    (1u64 << (load / LOAD_PER_BIT)) as f64 * f64::from(LOAD_PER_BIT + load % LOAD_PER_BIT)
}
