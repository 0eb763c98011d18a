//! Orders that take no search: along a lattice's axes and diagonals, and breadth first.

use crate::board::Point;
use crate::paths::graph_problem::GraphProblem;

/// The vertices by distance from `start`.
pub fn breadth_first(problem: &GraphProblem, start: usize) -> Vec<usize> {
    let mut is_seen = vec![false; problem.vertices()];
    is_seen[start] = true;
    let (mut order, mut done) = (vec![start], 0);
    while let Some(&vertex) = order.get(done) {
        let unseen = |other: &&usize| !std::mem::replace(&mut is_seen[**other], true);
        order.extend(problem.neighbours[vertex].iter().filter(unseen));
        done += 1;
    }
    order
}

/// Two vertices that are about as far apart as any, found by going to the farthest vertex twice.
pub fn extremes(problem: &GraphProblem) -> [usize; 2] {
    let farthest = |start| breadth_first(problem, start)[problem.vertices() - 1];
    let loneliest = (0..problem.vertices()).min_by_key(|&vertex| problem.neighbours[vertex].len());
    let first = farthest(loneliest.expect("the graph has vertices"));
    [first, farthest(first)]
}

/// Reading order under each arrangement of the axes that are more than one cell long.
pub fn along_axes(points: &[Point]) -> impl Iterator<Item = Vec<usize>> {
    let mut arrangements = vec![[0, 1, 2], [0, 2, 1]];
    if points.iter().any(|point| point[0] != points[0][0]) {
        arrangements.extend([[1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]);
    }
    arrangements.into_iter().map(|axes| {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&vertex| axes.map(|axis| points[vertex][axis]));
        order
    })
}
