//! `moves`, and lists of queens on huge boards, as users run them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use crate::binary::{Reply, run};

const ROW: &str = "QQQQ/..../..../....";

/// Runs `line` on files with these `pictures`, whose rows end at slashes.
fn on(line: &str, pictures: &[&str]) -> Reply {
    let folder = tempfile::tempdir().unwrap();
    let save = |(index, picture): (usize, &&str)| {
        let path = folder.path().join(format!("{index}.txt"));
        fs::write(&path, picture.replace('/', "\n")).unwrap();
        path
    };
    let paths: Vec<PathBuf> = pictures.iter().enumerate().map(save).collect();
    run(line, &paths.iter().map(|path| path as &dyn AsRef<OsStr>).collect::<Vec<_>>())
}

#[test]
fn the_number_of_moves_or_the_moves_are_printed() {
    let shunt = ["QQ.", ".QQ"];
    for (line, pictures, out) in [
        ("moves", &[ROW][..], "3"),
        ("moves", &["Q#Q"], "0"),
        ("moves --list", &["Q#Q"], ""),
        ("moves --threads 1 --memory 100MB --format picture", &shunt, "2"),
        ("moves --list", &shunt, "0,1 0,2\n0,0 0,1"),
        ("moves --list --limit 1", &shunt, "0,1 0,2"),
        ("moves --limit 2", &[ROW], "2"),
        ("moves --limit 9", &[ROW], "3"),
    ] {
        assert_eq!(on(line, pictures).text(), out, "{line}");
    }
}

#[test]
fn json_holds_the_moves_and_the_problem() {
    let json = on("moves --json --stats", &["Q#./.#./...", ".#Q/.#./..."]).json();
    assert_eq!((&json["count"], &json["to"][0]), (&"3".into(), &"0,2".into()));
    assert_eq!((&json["moves"][0][0], &json["moves"][2][1]), (&"0,0".into(), &"0,2".into()));
    assert!(json["stats"]["visited"].as_u64() > Some(0));
    assert!(on("moves --json --limit 1", &[ROW]).json()["moves"].is_null());
    assert!(on("moves", &[ROW]).err.contains("4 queens on 4×4"));
    assert_eq!(on("moves --quiet", &[ROW]).err, "");
}

#[test]
fn every_position_is_drawn() {
    assert_eq!(on("moves --show", &[ROW]).text().matches('┌').count(), 4);
    let folder = tempfile::tempdir().unwrap();
    let (from, svg) = (folder.path().join("from.txt"), folder.path().join("moves.svg"));
    fs::write(&from, ROW.replace('/', "\n")).unwrap();
    assert_eq!(run("moves --svg", &[&svg, &from]).text(), "3");
    assert!(fs::read_to_string(svg).unwrap().contains("the fewest moves of 4 queens"));
}

#[test]
fn refusals_have_their_status_and_name_the_cause() {
    for (line, pictures, status, message) in [
        ("moves", &["Q#.", ".#Q"][..], 1, "cannot be reached"),
        ("moves", &["QQQ/.../..."], 1, "3 queens do not fit on this board"),
        ("moves", &["QQ#.."], 1, "around 0,0"),
        ("moves", &["QQ.", "..Q"], 2, "different numbers of queens: 2 and 1"),
        ("moves", &["Q.#", "Q.."], 2, "different holes: 0,2 is one only in FROM"),
        ("moves", &["Q..", "Q."], 2, "different sizes: 1×3 and 1×2"),
        ("moves", &["Q.S"], 2, "cell 0,2"),
        ("moves --format layers", &["Q./..//../.."], 2, "flat board"),
        ("moves 8", &[], 2, "not a size"),
        ("moves - -", &[], 2, "standard input"),
        ("moves --dry-run", &[ROW], 2, "--dry-run"),
        ("--json moves --show", &[ROW], 2, "--show"),
        ("moves --memory 1MB", &[ROW], 3, "--memory"),
    ] {
        on(line, pictures).assert_fails(status, message);
    }
}

#[test]
fn a_huge_board_lists_distinct_solutions() {
    const SIDE: usize = 50_000;
    let reply = run(&format!("queens {SIDE} --list --limit 3"), &[]);
    let solutions: HashSet<&str> = reply.text().lines().collect();
    assert_eq!(solutions.len(), 3);
    for solution in solutions {
        let lines = solution.split(' ').flat_map(|word| {
            let gridcount::board::Cell { row, col } = word.parse().unwrap();
            assert!(row < SIDE && col < SIDE);
            [row, col, row + col, SIDE + row - col].into_iter().enumerate()
        });
        assert_eq!(lines.collect::<HashSet<_>>().len(), 4 * SIDE);
    }
    assert_eq!(run("queens 100000 --limit 50", &[]).text(), "50");
    run("queens 1000000000 --list", &[]).assert_fails(3, "20000000");
}
