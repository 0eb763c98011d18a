//! The most rooks that fit: the size of a largest matching, by augmenting paths (Berge).

use super::graph::Graph;

/// The size of a largest matching of `graph`, or `enough` if that is less.
pub fn largest(graph: &Graph, enough: usize) -> usize {
    let [side, _] = graph.sides();
    let mut partner: Vec<Option<usize>> = vec![None; graph.vertex_count()];
    let mut size = 0;
    while size < enough {
        // Breadth-first trees grow from all free rows at once, and each augments at most once.
        let free_rows = side.clone().filter(|&row| partner[row].is_none());
        let mut queue: Vec<(usize, usize)> = free_rows.map(|row| (row, row)).collect();
        let mut reached_from = vec![None; graph.vertex_count()];
        let (size_before, mut explored) = (size, 0);
        while let Some(&(row, root)) = queue.get(explored) {
            explored += 1;
            for col in graph.neighbours(row) {
                if partner[root].is_some() {
                    break;
                }
                if reached_from[col].is_some() {
                    continue;
                }
                reached_from[col] = Some(row);
                match partner[col] {
                    Some(next) => queue.push((next, root)),
                    None => {
                        augment(&mut partner, &reached_from, col);
                        size += 1;
                    }
                }
            }
        }
        if size == size_before {
            break;
        }
    }
    size.min(enough)
}

/// Swaps the matched and unmatched edges on the way from a free column back to its tree's root.
fn augment(partner: &mut [Option<usize>], reached_from: &[Option<usize>], free_col: usize) {
    let mut next = Some(free_col);
    while let Some(col) = next {
        let row = reached_from[col].expect("the columns of a tree have been reached");
        partner[col] = Some(row);
        next = partner[row].replace(col);
    }
}
