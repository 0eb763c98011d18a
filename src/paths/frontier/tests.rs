//! Against a naive search on random graphs, and against the transfer matrix on boards.

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Error;
use crate::board::{Board, Cell, Graph, Lattice, Moves, Wrap};
use crate::paths::problem::Problem;
use crate::paths::transfer::Transfer;
use crate::run::{Runner, Settings};

fn runner(threads: usize) -> Runner {
    Runner::new(Settings { threads: Some(threads), ..Settings::default() }).unwrap()
}

fn counted(problem: &GraphProblem, tally: Tally, variant: bool, threads: usize) -> Counts {
    let plan = plan(problem, tally, variant, f64::INFINITY).unwrap().unwrap();
    runner(threads).run(&plan).unwrap().counts
}

fn listed(vertices: usize, edges: Vec<[usize; 2]>) -> Graph {
    Graph::from_edges((0..vertices).map(|vertex| vertex.to_string()).collect(), edges).unwrap()
}

fn lattice([layers, rows, cols]: [usize; 3], moves: Moves, wrap: Option<Wrap>) -> Graph {
    let (board, layers) = (Board::rectangle(layers * rows, cols), (layers > 1).then_some(layers));
    Graph::of(Lattice { board, layers, moves, wrap }).unwrap()
}

fn whole(graph: &Graph, ends: u8) -> GraphProblem {
    GraphProblem::new(graph, Vec::new(), ends).unwrap()
}

/// Calls `found` with every way to continue `path` through all vertices.
fn walk(neighbours: &[Vec<usize>], path: &mut Vec<usize>, found: &mut impl FnMut(&[usize])) {
    if path.len() == neighbours.len() {
        return found(path);
    }
    for &next in &neighbours[path[path.len() - 1]] {
        if !path.contains(&next) {
            path.push(next);
            walk(neighbours, path, found);
            path.pop();
        }
    }
}

fn naive(problem: &GraphProblem, tally: Tally) -> Counts {
    let (mut total, mut by_end) = (0u64, vec![0u64; problem.vertices()]);
    for start in 0..if problem.is_cycle() { 1 } else { problem.vertices() } {
        walk(&problem.neighbours, &mut vec![start], &mut |path| {
            let ends = [start, path[path.len() - 1]];
            if problem.is_cycle() {
                total +=
                    u64::from(path[1] < ends[1] && problem.neighbours[start].contains(&ends[1]));
            } else if start < ends[1] && problem.fixed.iter().all(|end| ends.contains(end)) {
                total += 1;
                ends.iter()
                    .filter(|end| !problem.fixed.contains(end))
                    .for_each(|&end| by_end[end] += 1);
            }
        });
    }
    let counts = if tally == Tally::Total { vec![total] } else { by_end };
    counts.into_iter().map(BigUint::from).collect()
}

/// Half of the graphs are bipartite. Each comes with a random order of its vertices.
fn graph_problems() -> impl Strategy<Value = (GraphProblem, Vec<usize>)> {
    let parts = (2..=12usize).prop_flat_map(|n| {
        let edges = prop::collection::vec([0..n, 0..n], n..=4 * n);
        let order = Just((0..n).collect::<Vec<_>>()).prop_shuffle();
        (edges, prop::collection::btree_set(0..n, 0..=2), any::<[bool; 2]>(), order)
    });
    parts.prop_filter_map(
        "plainly impossible",
        |(edges, fixed, [is_bipartite, may_close], order)| {
            let n = order.len();
            let across = |[a, b]: [usize; 2]| {
                if is_bipartite { [a & !1, (b | 1).min(n - 1 - n % 2)] } else { [a, b] }
            };
            let graph = listed(n, edges.into_iter().map(across).collect());
            let ends = if may_close && fixed.len() < 2 { 0 } else { 2 };
            let fixed = fixed.into_iter().take(ends.into()).collect();
            Some((GraphProblem::new(&graph, fixed, ends)?, order))
        },
    )
}

fn board_problems() -> impl Strategy<Value = Problem> {
    let cells = |most| prop::collection::btree_set((0..9usize, 1..12usize), 0..=most);
    let parts = (5..=9usize, 5..=12usize, cells(4), cells(2), any::<bool>());
    parts.prop_filter_map("plainly impossible", |(rows, cols, holes, fixed, is_cycle)| {
        let board = Board::from_fn(rows, cols, |cell| !holes.contains(&(cell.row, cell.col)));
        let fixed = fixed.into_iter().filter(|&(row, col)| row < rows && col < cols && !is_cycle);
        let fixed = fixed.map(|(row, col)| Cell::new(row, col)).filter(|&cell| board.is_open(cell));
        let fixed = fixed.collect();
        Problem::new(board, fixed, if is_cycle { 0 } else { 2 })
    })
}

fn by_transfer(problem: &Problem, tally: Tally) -> Counts {
    let runner = runner(1);
    let plan = Transfer::new(problem, tally, false).unwrap().plan(None, &runner).unwrap();
    runner.run(&plan).unwrap().counts
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(5);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn agrees_with_a_naive_search_in_any_order((problem, vertices) in graph_problems(), by_end: bool) {
        let tally = if by_end && problem.free_ends() > 0 { Tally::ByEnd } else { Tally::Total };
        let expected = naive(&problem, tally);
        for variant in [false, true] {
            prop_assert_eq!(&counted(&problem, tally, variant, 1), &expected);
        }
        let orbits = (tally == Tally::ByEnd).then(|| problem.end_orbits());
        let job = Job { order: Order::new(&Model::new(&problem), vertices).unwrap(), problem, orbits };
        for run in [Job::run::<u64>, Job::run::<u128>] {
            prop_assert_eq!(&runner(1).install(|context| run(&job, context))?, &expected);
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn agrees_with_the_transfer_matrix(
        problem in board_problems(),
        by_end: bool,
        variant: bool,
        threads in 1..5usize,
    ) {
        let by_end = by_end && problem.free_ends() > 0 && problem.board.open_count() < 50;
        let tally = if by_end { Tally::ByEnd } else { Tally::Total };
        let counts = counted(&problem.on_graph()?, tally, variant, threads);
        prop_assert_eq!(counts, by_transfer(&problem, tally));
    }
}

#[test]
fn counts_of_any_length_are_exact() {
    let problem = Problem::new(Board::rectangle(5, 300), Vec::new(), 2).unwrap();
    let counts = counted(&problem.on_graph().unwrap(), Tally::Total, false, 2);
    assert!(counts[0].bits() > 500);
    assert_eq!(counts, by_transfer(&problem, Tally::Total));
}

/// OEIS A193346, A001230, A308129 and A222199.
#[test]
fn lattices_have_their_published_counts() {
    for (graph, ends, expected) in [
        (lattice([3, 3, 3], Moves::Grid, None), 2, 2_480_304u64),
        (lattice([1, 6, 6], Moves::Knight, None), 0, 9862),
        (lattice([1, 7, 7], Moves::King, None), 2, 829_555_065_360_355_292),
        (lattice([1, 6, 6], Moves::Grid, Some(Wrap::Torus)), 0, 3_273_360),
    ] {
        for (variant, threads) in [(false, 3), (true, 1)] {
            let counts = counted(&whole(&graph, ends), Tally::Total, variant, threads);
            assert_eq!(counts, [expected.into()]);
        }
    }
}

#[test]
fn hopeless_graphs_are_refused() {
    for graph in [
        lattice([1, 40, 40], Moves::Grid, None),
        lattice([10, 10, 10], Moves::Grid, None),
        lattice([1, 20, 20], Moves::Grid, Some(Wrap::Torus)),
    ] {
        let plan = plan(&whole(&graph, 2), Tally::Total, false, f64::INFINITY);
        assert!(matches!(plan, Err(Error::TooLarge(_))));
    }
}
