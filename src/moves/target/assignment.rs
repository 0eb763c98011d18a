//! The cheapest way to pair rows with columns, by the Hungarian method with shortest augmenting paths.

const NONE: usize = usize::MAX;

/// The row for each column of a square table of `costs`, unless the least total is `ceiling` or more.
pub fn cheapest(costs: &[i64], size: usize, ceiling: i64) -> Option<Vec<usize>> {
    let (mut owners, mut prices) = (vec![NONE; size], vec![0; size]);
    let (mut distances, mut previous) = (vec![0; size], vec![NONE; size]);
    let (mut cols, mut total) = ((0..size).collect::<Vec<_>>(), 0);
    for newcomer in 0..size {
        distances.fill(i64::MAX);
        // Dijkstra's method. The columns from `unsettled` on have their final distances.
        let (mut unsettled, mut row, mut through, mut offset) = (size, newcomer, NONE, 0);
        let length = loop {
            let (mut nearest, mut length) = (0, i64::MAX);
            let offers = &costs[row * size..][..size];
            for (place, &col) in cols[..unsettled].iter().enumerate() {
                let distance = offset + offers[col] - prices[col];
                let is_shorter = distance < distances[col];
                previous[col] = if is_shorter { through } else { previous[col] };
                distances[col] = distances[col].min(distance);
                (length, nearest) = (length, nearest).min((distances[col], place));
            }
            unsettled -= 1;
            cols.swap(nearest, unsettled);
            through = cols[unsettled];
            row = owners[through];
            if row == NONE {
                break length;
            }
            offset = length - (costs[row * size + through] - prices[through]);
        };
        total += length;
        if total >= ceiling {
            return None;
        }
        cols[unsettled..].iter().for_each(|&col| prices[col] += distances[col] - length);
        while through != NONE {
            let before = previous[through];
            owners[through] = if before == NONE { newcomer } else { owners[before] };
            through = before;
        }
    }
    Some(owners)
}
