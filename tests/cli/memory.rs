//! The memory budget, and forecasts.

use std::process::Command;

use gridcount::run::Bytes;

use crate::binary::{Reply, run};

/// The budget that `line` asks for when it has too little.
fn stated_need(line: &str) -> Bytes {
    let refusal = run(line, &[&"--memory", &"1MB"]);
    refusal.assert_fails(3, "needs");
    let figure = |rest: &str| rest.split_once(" of memory")?.0.parse::<Bytes>().ok();
    Bytes(refusal.err.split("needs ").filter_map(figure).map(|it| it.0).fold(0.0, f64::max))
}

#[test]
fn the_figure_of_a_refusal_is_enough() {
    for line in [
        "paths 12 --method transfer --threads 2",
        "paths 12 --method transfer --threads 24",
        "paths 12 --method transfer --double-check",
        "cycles 3x4x6",
        "queens 13 --threads 500",
        "pieces 10 N --threads 2",
        "pieces 800 Q=2",
    ] {
        let budget = stated_need(line);
        let result = run(line, &[&"--json", &"--stats", &"--memory", &budget.to_string()]).json();
        let peak = result["stats"]["peak_memory_bytes"].as_f64().unwrap();
        assert!(peak <= budget.0.max(30e6), "{line} takes {peak} of {budget}");
    }
    for line in
        ["queens 300000 --list --limit 1 --json", "rooks 1000 --count 1000 --list --limit 1"]
    {
        run(line, &[&"--memory", &stated_need(line).to_string()]).text();
    }
}

#[test]
fn a_double_check_takes_no_more_memory_than_its_forecast() {
    let line = "paths 17 --method corner --double-check --json --threads 2";
    let forecast = run(line, &[&"--dry-run"]).json()["memory_bytes"].as_f64().unwrap();
    let peak = run(line, &[&"--stats"]).json()["stats"]["peak_memory_bytes"].as_f64().unwrap();
    assert!(peak < 1.3 * forecast, "it takes {peak} for {forecast}");
}

#[test]
fn what_no_plan_foresees_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("chain.edges");
    std::fs::write(&file, String::from_iter((0..500_000).map(|i| format!("v{i} v{}\n", i + 1))))
        .unwrap();
    run("paths --format edges --memory 30MB", &[&file])
        .assert_fails(3, "outgrew the memory budget");
}

#[test]
fn a_limit_on_addresses_is_a_budget() {
    let limited = |line: &str| -> Reply {
        let script = format!("ulimit -v 300000 && exec \"$0\" {line} --threads 2 --fresh");
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_gridcount")])
            .output()
            .unwrap()
            .into()
    };
    assert_eq!(limited("paths 12").text(), "6905329711608694708440");
    limited("paths 18 --method transfer").assert_fails(3, "needs");
}

#[test]
fn a_dry_run_is_for_the_machine_that_it_is_given() {
    let line = "paths 24 --method transfer --dry-run --json --memory 200000G --threads 4096";
    let forecast = run(line, &[]).json();
    assert!(forecast["memory_bytes"].as_f64().unwrap() > 1e12, "{forecast}");
    assert_eq!((&forecast["threads"], &forecast["fits"]), (&4096.into(), &true.into()));
}

#[test]
fn a_dry_run_says_what_will_not_fit() {
    let line = "pieces 12 N --dry-run --threads 2";
    let bytes = run(line, &[&"--json"]).json()["memory_bytes"].as_u64().unwrap();
    assert!(run(line, &[&"--memory", &bytes.to_string()]).text().contains("may not fit"));
    run(line, &[&"--memory", &(bytes / 4).to_string()]).assert_fails(3, "needs");
}

/// The fitted models are out by factors of 9 and 4 here.
#[test]
fn a_survey_corrects_the_forecast_of_a_sweep() {
    for (line, measured) in [("cycles 4x4x6", 603e6), ("pieces 14 N=90", 22e6)] {
        let forecast = run(line, &[&"--dry-run", &"--json", &"--threads=1", &"--memory=8G"]).json();
        let error = forecast["memory_bytes"].as_f64().unwrap() / measured;
        assert!((0.5..2.0).contains(&error), "{line}: {forecast}");
    }
}
