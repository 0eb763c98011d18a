//! The frontier method through the library, on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use gridcount::board::{Board, Graph, Lattice, Moves, Wrap};
use gridcount::paths::{Cycles, Method, Paths};
use gridcount::run::{Question, Runner, Settings};

fn flat(rows: usize, cols: usize) -> Lattice {
    Board::rectangle(rows, cols).into()
}

fn paths(lattice: Lattice) -> Paths<Graph> {
    Paths { method: Method::Frontier, ..Paths::new(Graph::of(lattice).unwrap()) }
}

fn cycles(lattice: Lattice) -> Cycles<Graph> {
    Cycles { method: Method::Frontier, ..Cycles::new(Graph::of(lattice).unwrap()) }
}

fn jobs(criterion: &mut Criterion) {
    let torus = |rows, cols| Lattice { wrap: Some(Wrap::Torus), ..flat(rows, cols) };
    let jobs: [(&str, &dyn Question); 5] = [
        ("paths 3x4x4", &paths(Lattice { layers: Some(3), ..flat(12, 4) })),
        ("paths 8 by king", &paths(Lattice { moves: Moves::King, ..flat(8, 8) })),
        ("cycles 6x8 by knight", &cycles(Lattice { moves: Moves::Knight, ..flat(6, 8) })),
        ("cycles 8 on a torus", &cycles(torus(8, 8))),
        ("cycles 4x2000 on a torus", &cycles(torus(4, 2000))),
    ];
    let runner = Runner::new(Settings { threads: Some(1), ..Settings::default() }).unwrap();
    for (name, question) in jobs {
        criterion.bench_function(name, |bencher| bencher.iter(|| question.count(&runner).unwrap()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = jobs
}
criterion_main!(benches);
