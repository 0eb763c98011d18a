//! One small case of each queens method, on one thread.

use criterion::{Criterion, criterion_group, criterion_main};
use gridcount::board::Board;
use gridcount::queens::{Queens, heaviest};
use gridcount::run::{Question, Runner, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn queens(criterion: &mut Criterion) {
    let runner = Runner::new(Settings { threads: Some(1), ..Settings::default() }).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut holed = |n, open| Queens::new(Board::from_fn(n, n, |_| rng.random_bool(open)));
    let mut group = criterion.benchmark_group("queens");
    group.sample_size(10);
    for (name, queens) in [
        ("16", Queens::new(Board::rectangle(16, 16))),
        ("15 with holes", holed(15, 0.94)),
        ("24 sparse", holed(24, 0.25)),
        ("13 in two colours", Queens { colours: 2, ..Queens::new(Board::rectangle(13, 13)) }),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| queens.count(&runner).unwrap()));
    }
    let weights: Vec<i64> = (0..24 * 24).map(|_| rng.random_range(0..100)).collect();
    group.bench_function("heaviest of 24", |bencher| {
        bencher.iter(|| heaviest(&Board::rectangle(24, 24), &weights, &runner).unwrap())
    });
    group.finish();
}

criterion_group!(benches, queens);
criterion_main!(benches);
