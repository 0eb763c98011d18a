//! Paths and cycles through the library, on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use gridcount::board::{Board, Cell};
use gridcount::paths::{Cycles, Method, Paths};
use gridcount::run::{InstructionSet, Question, Runner, Settings};

fn runner(instructions: InstructionSet) -> Runner {
    Runner::new(Settings { threads: Some(1), instructions, ..Settings::default() }).unwrap()
}

fn square(side: usize) -> Paths {
    Paths::new(Board::rectangle(side, side))
}

fn jobs(criterion: &mut Criterion) {
    let holes = Board::from_fn(13, 13, |cell| {
        ![(3, 4), (3, 5), (9, 7), (10, 7)].contains(&(cell.row, cell.col))
    });
    let jobs: [(&str, &dyn Question); 9] = [
        ("paths 4", &square(4)),
        ("paths 13 with holes", &Paths::new(holes)),
        (
            "paths 15 corner to corner",
            &Paths { start: Some(Cell::new(0, 0)), end: Some(Cell::new(14, 14)), ..square(15) },
        ),
        ("paths 12 by start", &Paths { by_start: true, ..square(12) }),
        (
            "paths 14 modulo a prime",
            &Paths { modulus: Some(1_000_000_007u32.into()), ..square(14) },
        ),
        ("paths 8x500", &Paths::new(Board::rectangle(8, 500))),
        ("cycles 16", &Cycles::new(Board::rectangle(16, 16))),
        ("paths 6 by dfs", &Paths { method: Method::Dfs, ..square(6) }),
        ("paths 5 by subset", &Paths { method: Method::Subset, ..square(5) }),
    ];
    let runner = runner(InstructionSet::default());
    for (name, question) in jobs {
        criterion
            .bench_function(name, |bencher| bencher.iter(|| question.counts(&runner).unwrap()));
    }
}

fn instruction_sets(criterion: &mut Criterion) {
    for instructions in InstructionSet::available() {
        let (runner, name) = (runner(instructions), format!("paths 14 on {instructions}"));
        criterion
            .bench_function(&name, |bencher| bencher.iter(|| square(14).count(&runner).unwrap()));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = jobs, instruction_sets
}
criterion_main!(benches);
