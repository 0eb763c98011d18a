//! Rook polynomials and mixed pieces, planning included, on one board for each main method.

use criterion::Criterion;
use gridcount::board::Board;
use gridcount::pieces::{Pieces, Rooks};
use gridcount::run::{Question, Runner, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn main() {
    let runner = Runner::new(Settings { threads: Some(1), ..Settings::default() }).unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut holed =
        |side, open| Rooks::new(Board::from_fn(side, side, |_| random.random_bool(open)));
    let questions = [
        ("200x200 full", Rooks::new(Board::rectangle(200, 200))),
        ("20x20, 80% open", holed(20, 0.8)),
        ("20x20, 70% open, through holes", Rooks { through_holes: true, ..holed(20, 0.7) }),
        ("100x100, 80% open, 4 rooks", Rooks { count: Some(4), ..holed(100, 0.8) }),
    ];
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, rooks) in questions {
        criterion.bench_function(name, |bencher| bencher.iter(|| rooks.counts(&runner).unwrap()));
    }
    for (side, army) in [(7, "K=2 Q=2 B=2 N=1"), (11, "Q"), (16, "K=64"), (10, "N")] {
        let pieces = Pieces::new(Board::rectangle(side, side), army.parse().unwrap());
        criterion.bench_function(&format!("{side}x{side} {army}"), |bencher| {
            bencher.iter(|| pieces.counts(&runner).unwrap());
        });
    }
    criterion.final_summary();
}
