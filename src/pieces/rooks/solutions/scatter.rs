//! Samples a few rooks on a board of any width, by rejection: k independent uniform cells are kept
//! if they are peaceful. Every placement arises in k! ways.

use rayon::prelude::*;

use super::Wanted;
use crate::Result;
use crate::pieces::rooks::graph::Graph;
use crate::pieces::rooks::task::Stage;
use crate::run::sampling::{random_indices, round_seed};

/// The cells that one thread draws at a time.
const CELLS_PER_BATCH: usize = 1 << 14;
const BATCHES_PER_ROUND: usize = 32;
/// It gives up once a sample costs more cells than this.
const MOST_CELLS_PER_SAMPLE: usize = 1 << 17;

/// Up to `count` uniform matchings of `rooks` edges: fewer if they are too rare. When to give up
/// depends only on how many tries have succeeded, never on what they gave, so it biases nothing.
pub fn sample(graph: &Graph, wanted: Wanted, stage: &Stage) -> Result<Vec<Vec<usize>>> {
    let Wanted { rooks, count, seed } = wanted;
    let edges: Vec<[usize; 2]> = graph.edges().collect();
    let batch = |number: usize| {
        let cells = CELLS_PER_BATCH.next_multiple_of(rooks);
        let drawn = random_indices(edges.len(), cells, round_seed(seed, number));
        let mut last_try = vec![usize::MAX; graph.vertex_count()];
        let is_peaceful = |(this_try, chosen): &(usize, &[usize])| {
            let mut lines = chosen.iter().flat_map(|&edge| edges[edge]);
            lines.all(|line| std::mem::replace(&mut last_try[line], *this_try) != *this_try)
        };
        let peaceful = drawn.chunks(rooks).enumerate().filter(is_peaceful);
        peaceful.map(|(_, chosen)| chosen.to_vec()).collect::<Vec<_>>()
    };
    let (mut samples, mut batches) = (Vec::new(), 0);
    while samples.len() < count
        && batches * CELLS_PER_BATCH <= samples.len() * MOST_CELLS_PER_SAMPLE
    {
        stage.reached(samples.len(), count)?;
        samples.par_extend(
            (batches..batches + BATCHES_PER_ROUND).into_par_iter().flat_map_iter(batch),
        );
        batches += BATCHES_PER_ROUND;
    }
    samples.truncate(count);
    Ok(samples)
}
