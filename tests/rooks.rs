//! Rook polynomials through the public API.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gridcount::board::{Board, Cell, Symmetry};
use gridcount::pieces::Rooks;
use gridcount::run::{InstructionSet, Observer, Question, Runner, Settings};
use gridcount::{BigUint, Error};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn runner() -> Runner {
    Runner::new(Settings { threads: Some(2), ..Settings::default() }).unwrap()
}

fn random_board(rows: usize, cols: usize, open: f64, seed: u64) -> Board {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Board::from_fn(rows, cols, |_| random.random_bool(open))
}

/// The counts, once both plans have agreed on them.
fn checked(rooks: &Rooks, runner: &Runner) -> Vec<BigUint> {
    let counts = rooks.counts(runner).unwrap();
    assert_eq!(runner.run(&rooks.second_plan(runner).unwrap()).unwrap().counts, counts);
    counts
}

/// Lists every placement, looking along the board for attacks.
fn naive(rooks: &Rooks, cells: &[Cell], placed: &mut Vec<Cell>, counts: &mut Vec<BigUint>) {
    counts.resize(counts.len().max(placed.len() + 1), BigUint::ZERO);
    counts[placed.len()] += 1u8;
    let clear = |row, col| rooks.through_holes || rooks.board.is_open(Cell::new(row, col));
    let attacks = |a: Cell, b: Cell| {
        (a.row == b.row && (a.col..b.col).all(|col| clear(a.row, col)))
            || (a.col == b.col && (a.row..b.row).all(|row| clear(row, a.col)))
    };
    for (index, &cell) in cells.iter().enumerate() {
        if !placed.iter().any(|&earlier| attacks(earlier, cell)) {
            placed.push(cell);
            naive(rooks, &cells[index + 1..], placed, counts);
            placed.pop();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_listing_every_placement(
        (rows, cols, open, seed) in (0..7usize, 0..7usize, 0.2..1.1f64, any::<u64>()),
        (through_holes, count) in (any::<bool>(), 0..10usize),
        instructions in prop::sample::select(InstructionSet::available()),
        threads in 1..4usize,
    ) {
        let settings = Settings { threads: Some(threads), instructions, ..Settings::default() };
        let runner = Runner::new(settings)?;
        let board = random_board(rows, cols, open.min(1.0), seed);
        let cells: Vec<Cell> = board.open_cells().collect();
        let rooks = Rooks { board, through_holes, count: None, modulus: None };
        let mut expected = Vec::new();
        naive(&rooks, &cells, &mut Vec::new(), &mut expected);
        prop_assert_eq!(&checked(&rooks, &runner), &expected);
        let one = expected.get(count).cloned().unwrap_or_default();
        prop_assert_eq!(checked(&Rooks { count: Some(count), ..rooks }, &runner), [one]);
    }
}

#[test]
fn larger_boards_keep_their_counts_when_turned_or_asked_for_one() {
    let runner = runner();
    let shapes = [
        (16, 16, 0.8, false),
        (4, 150, 0.8, false),
        (30, 30, 0.5, false),
        (14, 15, 0.6, true),
        (40, 50, 0.98, true),
    ];
    for (seed, (rows, cols, open, through_holes)) in (0..).zip(shapes) {
        let rooks = Rooks {
            board: random_board(rows, cols, open, seed),
            through_holes,
            count: None,
            modulus: None,
        };
        let counts = checked(&rooks, &runner);
        let turned = Rooks { board: Symmetry::TRANSPOSE.board(&rooks.board), ..rooks.clone() };
        assert_eq!(turned.counts(&runner).unwrap(), counts);
        for k in [1, 3, 6, counts.len() - 1] {
            assert_eq!(checked(&Rooks { count: Some(k), ..rooks.clone() }, &runner), counts[k..=k]);
        }
    }
}

#[test]
fn threads_that_share_a_table_agree_with_one_thread() {
    let rooks = Rooks {
        board: random_board(20, 20, 0.5, 2),
        through_holes: true,
        count: None,
        modulus: None,
    };
    let on =
        |threads| Runner::new(Settings { threads: Some(threads), ..Settings::default() }).unwrap();
    assert!(
        rooks.plan(&on(1)).unwrap().forecast.bytes > 16e6,
        "the table is too large to be private"
    );
    assert_eq!(checked(&rooks, &on(3)), rooks.counts(&on(1)).unwrap());
}

#[test]
fn a_board_without_its_diagonal_counts_derangements() {
    let board = Board::from_fn(120, 120, |cell| cell.row != cell.col);
    let counts =
        checked(&Rooks { board, through_holes: true, count: None, modulus: None }, &runner());
    let step =
        |(before, last): (BigUint, BigUint), n: u32| (last.clone(), (before + last) * (n - 1));
    assert_eq!(counts[120], (2..=120).fold((1u8.into(), 0u8.into()), step).1);
}

#[test]
fn a_staircase_counts_set_partitions() {
    let mut stirling = vec![BigUint::from(1u8)];
    for _ in 0..80 {
        stirling.push(BigUint::ZERO);
        for k in (1..stirling.len()).rev() {
            stirling[k] = &stirling[k] * k + &stirling[k - 1];
        }
        stirling[0] = BigUint::ZERO;
    }
    let counts =
        checked(&Rooks::new(Board::from_fn(80, 80, |cell| cell.col < cell.row)), &runner());
    assert!(counts.iter().eq(stirling[1..].iter().rev()));
}

#[test]
fn huge_boards_give_a_few_rooks_and_refuse_the_rest() {
    let (runner, side) = (runner(), 99_999_999_999);
    let full = Rooks::new(Board::rectangle(side, side));
    let pairs = (BigUint::from(side) * (side - 1)).pow(2) / 2u8;
    assert_eq!(checked(&Rooks { count: Some(2), ..full.clone() }, &runner), [pairs]);
    let holed = Rooks::new(random_board(150, 150, 0.8, 1));
    assert_ne!(checked(&Rooks { count: Some(4), ..holed.clone() }, &runner), [BigUint::ZERO]);
    for rooks in [full, holed] {
        assert!(matches!(rooks.plan(&runner), Err(Error::TooLarge(_))));
        assert_eq!(
            Rooks { count: Some(usize::MAX), ..rooks }.counts(&runner),
            Ok(vec![BigUint::ZERO])
        );
    }
}

#[test]
fn refuses_to_pass_the_memory_budget() {
    let runner = Runner::new(Settings { memory: Some(100_000), ..Settings::default() }).unwrap();
    let rooks = Rooks {
        board: random_board(22, 22, 0.5, 1),
        through_holes: true,
        count: None,
        modulus: None,
    };
    assert!(matches!(rooks.plan(&runner), Err(Error::TooLarge(_))));
}

#[test]
fn stops_when_cancelled_midway() {
    struct Canceller(Arc<AtomicBool>);
    impl Observer for Canceller {
        fn progress(&self, fraction: f64) {
            self.0.store(fraction > 0.1, Relaxed);
        }
    }
    let cancel = Arc::new(AtomicBool::new(false));
    let observer: Arc<dyn Observer> = Arc::new(Canceller(Arc::clone(&cancel)));
    let settings =
        Settings { threads: Some(1), observer: Some(observer), cancel, ..Settings::default() };
    let counts = Rooks::new(random_board(14, 14, 0.8, 1)).counts(&Runner::new(settings).unwrap());
    assert_eq!(counts, Err(Error::Interrupted));
}
