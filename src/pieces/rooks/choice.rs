//! Picks the method for each part of a graph.

use std::sync::Arc;

use super::graph::Graph;
use super::product::{self, Factor};
use super::task::{Request, Route, Task};
use super::{classes, complement, ferrers, rectangle, subsets, walks};

/// About what it costs, for each edge, to plan one more method.
const PLANNING_SECONDS_PER_EDGE: f64 = 100e-9;

/// The polynomial of any graph: the product over its components, equal ones computed once.
pub fn task(graph: Graph, request: Request) -> Task {
    let seconds_per_edge = request.search_seconds / graph.edge_count().max(1) as f64;
    let mut components = graph.components();
    drop(graph);
    components.sort_unstable();
    let copies: Vec<usize> = components.chunk_by(|a, b| a == b).map(<[Graph]>::len).collect();
    components.dedup();
    let factor = |(component, copies): (Graph, usize)| {
        let search_seconds = seconds_per_edge * component.edge_count() as f64;
        let size = component.size(request.most_rooks);
        let task = connected(Arc::new(component), Request { search_seconds, ..request });
        Factor { task, size, copies }
    };
    product::task(components.into_iter().zip(copies).map(factor).collect(), request.most_rooks)
}

/// The polynomial of a connected graph, by a closed form if it has one, and otherwise by the
/// method with the least forecast time among those that fit in memory.
fn connected(graph: Arc<Graph>, request: Request) -> Task {
    if graph.gap_count() == 0 {
        let [short, long] = graph.sides().map(|side| side.len());
        return rectangle::task(short, long, 0..=short.min(request.most_rooks), request.route);
    }
    // A staircase can be its own transpose, so its second route is the class sweep.
    if request.route == Route::First
        && let Some(task) = ferrers::task(&graph, request)
    {
        return task;
    }
    let mut best = Best { request, task: None };
    let planning_seconds = PLANNING_SECONDS_PER_EDGE * graph.edge_count() as f64;
    best.offer(walks::task(&graph, request));
    let mut request = request;
    // Each nested complement has under half of the cells of the one before, so this ends.
    if graph.gap_count() < graph.edge_count() && best.seconds() > planning_seconds {
        request.search_seconds /= 2.0;
        let holes = task(graph.complement(), request);
        best.offer(Some(complement::task(&graph, holes, request.most_rooks)));
    }
    if best.seconds() > planning_seconds {
        best.offer(Some(subsets::task(&graph, request, best.seconds())));
    }
    if best.seconds() > planning_seconds {
        best.offer(classes::task(&graph, request, best.seconds()));
    }
    best.task.expect("the subset sweep takes any graph")
}

/// The best task so far. One that does not fit in memory is kept while there is no other, so that
/// a refusal can say what is needed.
struct Best<'a> {
    request: Request<'a>,
    task: Option<Task>,
}

impl Best<'_> {
    fn offer(&mut self, task: Option<Task>) {
        let rank = |task: &Task| (!self.fits(task), task.forecast.core_seconds);
        if let Some(task) = task
            && self.task.as_ref().is_none_or(|best| rank(&task) < rank(best))
        {
            self.task = Some(task);
        }
    }

    fn fits(&self, task: &Task) -> bool {
        self.request.runner.fits(task.forecast.bytes)
    }

    /// The time to beat.
    fn seconds(&self) -> f64 {
        let fitting = self.task.as_ref().filter(|task| self.fits(task));
        fitting.map_or(f64::INFINITY, |task| task.forecast.core_seconds)
    }
}
