//! The command line's output and exit statuses.
#![cfg(feature = "cli")]

mod common;

use std::io::Write;
use std::process::Stdio;

use common::{Reply, command, run};
use serde_json::json;

fn with_input(line: &str, input: &str) -> Reply {
    let mut command = command(line, &[]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn standard_output_holds_the_result_alone() {
    for (line, expected) in [
        ("paths 1", "1"),
        ("paths 4×4", "552"),
        ("paths 12", "6905329711608694708440"),
        ("paths 13 --undirected --mod 1024", "252"),
        ("paths 9 --start 0,0 --double-check", "54986690944"),
        ("paths 40 --start 0,0 --end 39,39", "0"),
        ("paths 3 4", "40\t3\n552\t4"),
        ("paths 3 --by-start", "8 0 8\n0 8 0\n8 0 8"),
        ("cycles 4 --method dfs", "6"),
        ("sequence A001184 --to 3", "0 1\n1 2\n2 104\n3 111712"),
        ("sequence a3763 --from 3 --to 4", "3 1072\n4 4638576"),
    ] {
        assert_eq!(run(line, &[]).text(), expected, "{line}");
    }
}

#[test]
fn standard_error_says_what_was_counted_unless_quiet() {
    let reply = with_input("paths - --end 1,0 --threads 3", "My board\nS..\n..#");
    assert!(reply.err.contains("skipped the title \"My board\""), "{reply:?}");
    assert!(
        reply
            .err
            .contains("directed paths on 2×3 with 1 hole from 0,0 to 1,0: inspection, 3 threads")
    );
    assert_eq!(run("paths 4 --quiet", &[]).err, "");
    assert!(run("paths 4 --stats", &[]).err.contains("work items: 1"));
}

#[test]
fn json_describes_the_problem() {
    let object = with_input("paths - --by-start --json --stats --mod 7", "..\n.#").json();
    assert_eq!(object["counts"], json!([["0", "1"], ["1", null]]));
    assert_eq!(object["board"], json!({ "rows": 2, "cols": 2, "picture": ["..", ".#"] }));
    assert_eq!((&object["mod"], &object["resumed"]), (&json!("7"), &json!(false)));
    assert_eq!(object["stats"]["work_items"], 1);
    assert_eq!(run("cycles 6 --json", &[]).json()["count"], "1072");
}

#[test]
fn options_replace_the_marks_in_a_file() {
    assert_eq!(with_input("paths -", "S..\n...\n..E").text(), "2");
    assert_eq!(with_input("paths - --start 1,1", "S..\n...\n...").text(), "8");
}

#[test]
fn refusals_have_their_status_and_name_the_cause() {
    for (line, status, message) in [
        ("paths 0", 2, "side of 0"),
        ("paths 2x3x4x5", 2, "sides"),
        ("paths no-such-file", 2, "no-such-file"),
        ("paths 4 --start 4,0", 2, "4,0"),
        ("paths 4 --start 1,1 --end 1,1", 2, "both 1,1"),
        ("paths 4 --mod 0", 2, "--mod"),
        ("paths 4 --threads 0", 2, "--threads"),
        ("paths 4 --format maze", 2, "--format"),
        ("paths 4 --shard 3/3", 2, "I/K"),
        ("cycles 4 --start 0,0", 2, "--start"),
        ("sequence A000001", 2, "A000001"),
        ("paths 40", 3, "memory"),
        ("paths 20 --memory 100MB", 3, "100 MB"),
        ("paths 10 --method subset", 3, "cells"),
        ("paths 99999999999x99999999999", 3, "too large"),
        ("paths 99999999999999999999999", 3, "too large"),
        ("sequence A120443 --to 40", 3, "A120443(40)"),
    ] {
        run(line, &[]).assert_fails(status, message);
    }
    with_input("cycles -", "S.\n..").assert_fails(2, "start");
    with_input("paths -", "Q.\n..").assert_fails(2, "queen");
}

#[test]
fn a_bad_board_does_not_lose_the_others() {
    let reply = run("paths 3 no-such-file 4", &[]);
    assert_eq!((reply.status, &*reply.out), (Some(2), "40\t3\n552\t4\n"));
}

#[test]
fn a_dry_run_counts_nothing() {
    let forecast = run("paths 8 --method dfs --dry-run --json", &[]).json();
    assert!(forecast["count"].is_null() && forecast["seconds"].as_f64().unwrap() > 0.0);
    assert!(run("paths 14 --dry-run", &[]).text().starts_with("method: transfer\nmemory: "));
}

#[test]
fn compare_skips_what_is_too_slow_or_too_large() {
    assert_eq!(run("compare 4", &[]).text().matches(" 552").count(), 3);
    let reply = run("compare 12", &[]);
    assert_eq!(reply.text().matches("skipped").count(), 2);
    assert!(reply.text().ends_with("6905329711608694708440"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let reply =
        Reply::from(command("sequence A096969 --quiet", &[]).stdout(writer).output().unwrap());
    assert_eq!((reply.status, &*reply.err), (Some(0), ""));
}
