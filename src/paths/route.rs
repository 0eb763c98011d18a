//! A solution's vertices in order, from its edges.

/// The vertices of a path from its lower end, or of a cycle from vertex 0 to its lower neighbour.
/// `used` has each vertex's neighbours along it.
pub fn walk_along(used: &[Vec<usize>]) -> Vec<usize> {
    let mut route = vec![used.iter().position(|around| around.len() < 2).unwrap_or(0)];
    while route.len() < used.len() {
        let previous = route.len().checked_sub(2).map(|index| route[index]);
        let onward =
            used[route[route.len() - 1]].iter().copied().filter(|&next| Some(next) != previous);
        route.push(onward.min().expect("the edges join every vertex"));
    }
    route
}

/// The same, from a list of edges.
pub fn from_edges(vertices: usize, edges: impl IntoIterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut used = vec![Vec::new(); vertices];
    for [a, b] in edges {
        used[a].push(b);
        used[b].push(a);
    }
    walk_along(&used)
}

/// Reverses `route` if it begins with the fixed end, or ends with the fixed start.
pub fn orient(route: &mut [usize], [start, end]: [Option<usize>; 2]) {
    if route.first().copied() == end || route.last().copied() == start {
        route.reverse();
    }
}
