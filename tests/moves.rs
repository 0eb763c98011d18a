//! The fewest queen moves, against breadth-first search and a move-by-move validator.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use gridcount::Error;
use gridcount::board::{Board, Cell};
use gridcount::moves::{FewestMoves, MAX_QUEENS, Move};
use gridcount::run::{Runner, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

type Position = BTreeSet<Cell>;

static RUNNERS: LazyLock<[Runner; 2]> = LazyLock::new(|| {
    [1, 3].map(|threads| {
        Runner::new(Settings { threads: Some(threads), ..Settings::default() }).unwrap()
    })
});

/// The cells that a queen on `from` sees, each line up to a hole or the first of `queens`.
fn sights(board: &Board, queens: &Position, from: Cell) -> Vec<Cell> {
    let mut seen = Vec::new();
    for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)] {
        let mut cell = from;
        loop {
            cell =
                Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
            seen.extend(board.is_open(cell).then_some(cell));
            if !board.is_open(cell) || queens.contains(&cell) {
                break;
            }
        }
    }
    seen
}

fn is_goal(question: &FewestMoves, queens: &Position) -> bool {
    let is_calm =
        |&queen| sights(&question.board, queens, queen).iter().all(|cell| !queens.contains(cell));
    match &question.to {
        Some(to) => to.iter().all(|cell| queens.contains(cell)),
        None => queens.iter().all(is_calm),
    }
}

fn breadth_first(question: &FewestMoves) -> Option<usize> {
    let board = &question.board;
    let bit = |cell: Cell| 1u64 << board.index(cell);
    let mut layer = vec![question.from.iter().copied().map(bit).sum::<u64>()];
    let mut seen: HashSet<u64> = layer.iter().copied().collect();
    for moves in 0.. {
        layer.first()?;
        for mask in std::mem::take(&mut layer) {
            let queens: Position = board.cells().filter(|&cell| mask & bit(cell) != 0).collect();
            if is_goal(question, &queens) {
                return Some(moves);
            }
            for &from in &queens {
                let ends =
                    sights(board, &queens, from).into_iter().filter(|&to| mask & bit(to) == 0);
                layer.extend(
                    ends.map(|to| mask ^ bit(from) ^ bit(to)).filter(|&next| seen.insert(next)),
                );
            }
        }
    }
    unreachable!("the positions run out")
}

/// The number of moves, once they are seen to be legal, to reach the goal, and not to depend on threads.
fn checked(question: &FewestMoves) -> Option<usize> {
    let [answer, other] = RUNNERS.each_ref().map(|runner| question.solve(runner));
    assert_eq!(answer, other, "{question:?}");
    let moves = match answer {
        Err(Error::Failed(_)) => return None,
        answer => answer.unwrap(),
    };
    let mut queens: Position = question.from.iter().copied().collect();
    for &Move { from, to } in &moves {
        let is_clear = sights(&question.board, &queens, from).contains(&to);
        assert!(is_clear && queens.insert(to) && queens.remove(&from), "{question:?}: {moves:?}");
    }
    assert!(is_goal(question, &queens), "{question:?}: {moves:?}");
    Some(moves.len())
}

fn scattered(
    board: Board,
    queens: usize,
    has_target: bool,
    random: &mut Xoshiro256PlusPlus,
) -> FewestMoves {
    let mut cells: Vec<Cell> = board.open_cells().collect();
    let mut scatter = || {
        cells.shuffle(random);
        cells.iter().copied().take(queens).collect()
    };
    FewestMoves { from: scatter(), to: has_target.then(scatter), board }
}

/// Compares with breadth-first search on boards of `shapes`, with up to `share` of the cells taken.
fn compare(shapes: &[(usize, usize)], share: f64, has_target: bool, cases: u64) {
    for (seed, &(rows, cols)) in (0..cases).zip(shapes.iter().cycle()) {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let holes = [0.0, 0.15, 0.3, 0.45][random.random_range(0..4u32) as usize];
        let board = Board::from_fn(rows, cols, |_| !random.random_bool(holes));
        let queens = random.random_range(0..=(board.open_count() as f64 * share).ceil() as u32);
        let question = scattered(board, queens as usize, has_target, random);
        assert_eq!(checked(&question), breadth_first(&question), "{question:?}");
    }
}

#[test]
fn moves_to_a_target_agree_with_breadth_first_search() {
    compare(
        &[(1, 1), (1, 9), (10, 1), (2, 6), (3, 3), (3, 4), (4, 4), (5, 3), (7, 2)],
        1.0,
        true,
        900,
    );
    compare(&[(5, 5), (4, 7), (3, 10)], 0.13, true, 60);
}

#[test]
fn moves_to_peace_agree_with_breadth_first_search() {
    compare(&[(1, 1), (1, 9), (2, 8), (3, 3), (3, 5), (4, 4), (6, 3)], 0.4, false, 700);
    compare(&[(5, 5), (4, 6), (9, 3)], 0.22, false, 90);
}

#[test]
fn queens_bunched_in_a_corner_agree_with_breadth_first_search() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for (rows, cols) in [(4, 4), (5, 5), (4, 7), (6, 5)].repeat(4) {
        let board = Board::from_fn(rows, cols, |_| random.random_bool(0.75));
        let mut from: Vec<Cell> = board.open_cells().collect();
        from.sort_by_key(|cell| cell.row.max(cell.col));
        from.truncate(rows.min(5));
        let question = FewestMoves { board, from, to: None };
        assert_eq!(checked(&question), breadth_first(&question), "{question:?}");
    }
}

#[test]
fn large_boards_get_legal_moves() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for (side, queens, has_target) in
        [(8, 8, false), (16, 16, false), (8, 44, true), (24, 90, true)]
    {
        for _ in 0..3 {
            let question = scattered(Board::rectangle(side, side), queens, has_target, random);
            let moves = checked(&question).unwrap();
            // A move can be taken back, so the way back is as long.
            if let Some(to) = question.to.clone() {
                let back = FewestMoves { from: to, to: Some(question.from), ..question };
                assert_eq!(checked(&back), Some(moves));
            }
        }
    }
}

#[test]
fn queens_that_deadlock_take_an_extra_move() {
    // Each shortest route crosses the other's start or end, so neither can go first.
    let board = Board::from_fn(5, 4, |cell| cell.row == 4 || cell.col == 3);
    let (from, to) =
        (vec![Cell::new(4, 0), Cell::new(4, 2)], vec![Cell::new(3, 3), Cell::new(0, 3)]);
    let question = FewestMoves { board, from, to: Some(to) };
    assert_eq!((checked(&question), breadth_first(&question)), (Some(4), Some(4)));
}

fn top_row(side: usize) -> FewestMoves {
    let from = (0..side).map(|col| Cell::new(0, col)).collect();
    FewestMoves { board: Board::rectangle(side, side), from, to: None }
}

#[test]
fn all_but_one_queen_leave_a_full_row() {
    for side in (4..=40).chain([70, 100]) {
        assert_eq!(checked(&top_row(side)), Some(side - 1));
    }
    assert_eq!(checked(&top_row(3)), None);
}

#[test]
fn a_limit_stops_the_search() {
    let below =
        |limit| top_row(8).solve_below(limit, &RUNNERS[0]).unwrap().moves.map(|moves| moves.len());
    assert_eq!([0, 7, 8].map(below), [None, None, Some(7)]);
}

#[test]
fn bad_questions_are_refused() {
    let solve = |question: FewestMoves| question.solve(&RUNNERS[0]);
    for from in [vec![Cell::new(0, 8)], vec![Cell::new(1, 1); 2]] {
        assert!(matches!(solve(FewestMoves { from, ..top_row(8) }), Err(Error::Input(_))));
    }
    let board = Board::rectangle(100, 100);
    let crowd = FewestMoves { from: board.cells().take(MAX_QUEENS + 1).collect(), board, to: None };
    for question in [top_row(1000), top_row(200), crowd] {
        assert!(matches!(solve(question), Err(Error::TooLarge(_))));
    }
}

#[test]
fn the_search_can_be_cancelled() {
    let runner = Runner::new(Settings::default()).unwrap();
    runner.settings().cancel.store(true, Relaxed);
    assert_eq!(top_row(8).solve(&runner), Err(Error::Interrupted));
}
