//! Positions for a graph's vertices, with distances on the page close to those in the graph.
//!
//! Every pair of vertices is a spring whose length is their distance. Springs are relaxed one at a
//! time in a seeded random order, ever more gently: stochastic gradient descent on the stress.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::canvas::Xy;

const ROUNDS: usize = 40;
/// The share of its error that an edge loses in the last round.
const LAST_RATE: f64 = 0.01;

/// A point for each of `count` vertices, with edges about 1 long and the long axis level.
pub fn positions(count: usize, edges: &[[usize; 2]]) -> Vec<Xy> {
    let mut springs = springs(count, edges);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut points: Vec<Xy> = (0..count).map(|_| [random.random(), random.random()]).collect();
    let first_rate = springs.iter().map(|(_, length)| length * length).fold(1.0, f64::max);
    for round in 1..=ROUNDS {
        let rate = first_rate * (LAST_RATE / first_rate).powf(round as f64 / ROUNDS as f64);
        springs.shuffle(&mut random);
        for &([a, b], length) in &springs {
            let apart = [0, 1].map(|axis| points[a][axis] - points[b][axis]);
            let distance = (apart[0] * apart[0] + apart[1] * apart[1]).sqrt().max(1e-9);
            let pull = (rate / (length * length)).min(1.0) * (distance - length) / distance / 2.0;
            for (axis, apart) in apart.into_iter().enumerate() {
                points[a][axis] -= pull * apart;
                points[b][axis] += pull * apart;
            }
        }
    }
    levelled(points)
}

/// Each pair and its distance. Separate components lie as far apart as the widest is across.
fn springs(count: usize, edges: &[[usize; 2]]) -> Vec<([usize; 2], f64)> {
    let mut neighbours = vec![Vec::new(); count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut pairs = Vec::new();
    for source in 0..count {
        let mut distances = vec![None; count];
        distances[source] = Some(0.0);
        let (mut queue, mut explored) = (vec![source], 0);
        while explored < queue.len() && queue.len() < count {
            let vertex = queue[explored];
            for &next in &neighbours[vertex] {
                if distances[next].is_none() {
                    distances[next] = distances[vertex].map(|distance| distance + 1.0);
                    queue.push(next);
                }
            }
            explored += 1;
        }
        pairs.extend((0..source).map(|other| ([source, other], distances[other])));
    }
    let widest = pairs.iter().filter_map(|&(_, distance)| distance).fold(2.0, f64::max);
    pairs.into_iter().map(|(ends, distance)| (ends, distance.unwrap_or(widest))).collect()
}

/// `points` turned so that they spread most from left to right.
fn levelled(points: Vec<Xy>) -> Vec<Xy> {
    let mean = |of: &dyn Fn(&Xy) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let covariance =
        |i: usize, j: usize| mean(&|p| p[i] * p[j]) - mean(&|p| p[i]) * mean(&|p| p[j]);
    let tilt = (2.0 * covariance(0, 1)).atan2(covariance(0, 0) - covariance(1, 1)) / 2.0;
    let (sin, cos) = tilt.sin_cos();
    points.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect()
}
