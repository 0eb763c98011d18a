//! The card against the processor. These need a Vulkan device, if only a software one.

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::board::{Board, Cell};
use crate::paths::method::Method;
use crate::paths::problem::{Problem, Tally};
use crate::paths::transfer::corner::tests::choice;
use crate::paths::transfer::tests::{counted, problems, runners, seeded};
use crate::paths::walks::Walks;
use crate::run::{Device, Runner, Settings};

/// The card's count by the split that `numbers` give, and the processor's row sweep's.
fn counts(problem: &Problem, numbers: [usize; 5], modulus: Option<u64>) -> [Vec<BigUint>; 2] {
    let runner = Runner::new(Settings { device: Device::Vulkan, ..Settings::default() }).unwrap();
    let mut plan =
        Planner::new(&runner).unwrap().corner(choice(problem, numbers, &runner), modulus).unwrap();
    (plan.modulus, plan.modular) = (modulus.map(BigUint::from), modulus.is_some());
    let mut expected = counted(Method::Transfer, problem, Tally::Total, &runners()[0]);
    modulus.iter().for_each(|modulus| expected[0] %= *modulus);
    [runner.run(&plan).unwrap().counts, expected]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_split_agrees_with_the_processor(
        problem in problems(2..=7),
        numbers in prop::array::uniform5(0..840usize),
        modulus in prop::option::weighted(0.3, prop_oneof![2..50u64, (1u64 << 31) - 1000..=1 << 31]),
    ) {
        let [counted, expected] = counts(&problem, numbers, modulus);
        prop_assert_eq!(counted, expected);
    }
}

/// These have lines in two stages and several passes, the longest sums, and numbers of several words.
#[test]
fn long_lines_of_every_walk_agree() {
    for (rows, cols, walks, ends, left) in [
        (12, 12, Walks::Hamiltonian, 0, 6),
        (20, 5, Walks::Hamiltonian, 2, 2),
        (10, 8, Walks::Hamiltonian, 2, 2),
        (4, 12, Walks::AnyLength, 2, 2),
        (10, 7, Walks::AnyLength, 2, 2),
        (20, 8, Walks::Covers, 0, 3),
    ] {
        let problem = Problem::of(walks, Board::rectangle(rows, cols), Vec::new(), ends).unwrap();
        let [counted, expected] = counts(&problem, [0, left, left.min(5), 0, 31], None);
        assert_eq!(counted, expected, "{rows}x{cols}");
    }
}

/// Few edges cross this seam, so its left quarters can be long enough to outgrow a word.
#[test]
fn an_overflow_in_a_left_quarter_is_mended() {
    let board = Board::from_fn(10, 20, |Cell { row, col }| row != 5 || col % 8 == 0 || col > 17);
    let problem = Problem::of(Walks::AnyLength, board, Vec::new(), 2).unwrap();
    let [counted, expected] = counts(&problem, [0, 17, 12, 0, 31], None);
    assert!(expected[0].bits() > 100);
    assert_eq!(counted, expected);
}
