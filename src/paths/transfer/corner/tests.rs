//! Every turn, seam, division and counter against the frontier method and the row sweep.

use num_bigint::BigUint;
use proptest::prelude::*;

use super::items::Division;
use super::plan::{Choice, SeamSearch, Split};
use crate::board::{Board, Cell, Symmetry};
use crate::paths::method::Method;
use crate::paths::problem::{Problem, Tally};
use crate::paths::transfer::cpu::Exact;
use crate::paths::transfer::half_row::Layouts;
use crate::paths::transfer::tests::{counted, problems, runners, seeded};
use crate::paths::walks::Walks;
use crate::run::{Pass, Planner, Runner};

/// The choice that these numbers give, each reduced to what the board allows.
pub fn choice(
    problem: &Problem,
    [turn, left, prefix, pinned, lanes]: [usize; 5],
    runner: &Runner,
) -> Choice {
    let turn = turn % 8;
    let left = left % problem.turned(Symmetry::all().nth(turn).unwrap()).board.cols();
    let prefix = prefix % (left + 1);
    let division = Division {
        lanes: 1 + lanes % 32,
        prefix,
        pinned: pinned % (left - prefix + 1),
        shards: 1 + lanes % 3,
    };
    let mut search = SeamSearch {
        problem,
        planner: Planner::new(runner, Pass::First),
        layouts: Layouts::new(1),
    };
    search.follow(Split { turn, left, division }, true).unwrap()
}

fn exact(choice: Choice, runner: &Runner) -> Vec<BigUint> {
    runner.run(&choice.plan(None)).unwrap().counts
}

/// Squares with every symmetry, some with holes.
fn symmetric_squares() -> impl Strategy<Value = Problem> {
    let parts = (1..=5usize, prop::collection::vec((0..5usize, 0..5usize), 0..=1), any::<bool>());
    parts.prop_filter_map("plainly impossible", |(half, holes, is_cycle)| {
        let frame = Board::rectangle(2 * half, 2 * half);
        let is_hole = |cell| {
            let mut images = Symmetry::all().map(|symmetry| symmetry.cell(&frame, cell));
            images.any(|Cell { row, col }| holes.contains(&(row, col)))
        };
        let board = Board::from_fn(2 * half, 2 * half, |cell| !is_hole(cell));
        let is_whole = board.open_count() > 1 && board.trimmed().0 == board;
        is_whole.then(|| Problem::new(board, Vec::new(), if is_cycle { 0 } else { 2 }))?
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_split_agrees_with_the_frontier(
        problem in problems(2..=6),
        numbers in prop::array::uniform5(0..840usize),
        modulus in prop_oneof![2..50u64, (1u64 << 31) - 1000..=1 << 31],
    ) {
        let runners = runners();
        let expected = counted(Method::Frontier, &problem, Tally::Total, &runners[0]);
        for runner in &runners {
            prop_assert_eq!(&exact(choice(&problem, numbers, runner), runner), &expected);
            let mut plan = choice(&problem, numbers, runner).plan(Some(modulus));
            (plan.modulus, plan.modular) = (Some(modulus.into()), true);
            prop_assert_eq!(runner.run(&plan)?.counts, vec![&expected[0] % modulus]);
        }
    }

    #[test]
    fn ends_on_the_diagonal_halve_the_seam(
        side in 2..10usize,
        ends in prop::array::uniform2(0..9usize),
        hole in prop::array::uniform2(1..14usize),
        walks in prop::sample::select(&[Walks::Hamiltonian, Walks::AnyLength]),
        turn in 0..8usize,
    ) {
        let board = Board::from_fn(side, side, |Cell { row, col }| [row, col] != hole && [col, row] != hole);
        let fixed = Vec::from(ends.map(|end| Cell::new(end % side, end % side)));
        let is_open = fixed[0] != fixed[1] && fixed.iter().all(|&end| board.is_open(end));
        if let Some(problem) = is_open.then(|| Problem::of(walks, board, fixed, 2)).flatten() {
            let runner = &runners()[0];
            let expected = counted(Method::Transfer, &problem, Tally::Total, runner);
            prop_assert_eq!(exact(choice(&problem, [turn, (side + usize::from(turn % 4 % 3 == 0)) / 2, 2, 0, 7], runner), runner), expected);
        }
    }

    #[test]
    fn the_weights_of_a_square_add_up(problem in symmetric_squares(), turn in 0..8usize, prefix in 0..6usize) {
        let runner = &runners()[0];
        let numbers = [turn, problem.board.cols() / 2, prefix, 0, 7];
        let expected = counted(Method::Transfer, &problem, Tally::Total, runner);
        prop_assert_eq!(exact(choice(&problem, numbers, runner), runner), expected);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    /// These rows and columns are long enough to be crossed in two stages, and the limbs narrow
    /// enough that there are several.
    #[test]
    fn long_lines_and_many_limbs_agree_with_the_row_sweep(
        problem in problems(9..=11),
        tall in (problems(3..=5), 14..18usize),
        numbers in prop::array::uniform5(0..840usize),
    ) {
        let runners = runners();
        let runner = &runners[numbers[0] % runners.len()];
        let (short, added) = tall;
        let is_open = |Cell { row, col }| row >= short.board.rows() || short.board.is_open(Cell::new(row, col));
        let board = Board::from_fn(short.board.rows() + added, short.board.cols(), is_open);
        let tall = Problem::of(short.walks, board, short.fixed.clone(), if short.is_cycle() { 0 } else { 2 });
        let [turn, left, prefix, pinned, lanes] = numbers;
        let cases = [(problem, [turn, left % 2, prefix, pinned, lanes])].into_iter();
        for (problem, numbers) in cases.chain(tall.map(|tall| (tall, [turn % 4, left, prefix, pinned, lanes]))) {
            let plan = choice(&problem, numbers, runner).plan_with::<_, 8>(Exact::new(31));
            let expected = counted(Method::Transfer, &problem, Tally::Total, runner);
            prop_assert_eq!(runner.run(&plan)?.counts, expected);
        }
    }
}
