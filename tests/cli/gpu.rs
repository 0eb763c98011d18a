//! `--device`. With the `gpu` feature these need a Vulkan device, if only a software one.

use crate::binary::run;

#[test]
fn what_cannot_run_on_a_gpu_is_refused() {
    for line in [
        "queens 8",
        "rooks 4",
        "paths 3x3x3",
        "cycles 6 --moves knight",
        "paths 5 --method dfs",
        "paths 5 --unique --method frontier",
        "paths 5 --list",
        "paths 5 --limit 1",
        "paths 5 --sample 1",
        "paths 5 --show",
        "paths 5 --estimate",
        "pieces 4 K=2",
        "sequence A000170 --to 6",
        "compare 4",
        "verify",
    ] {
        run(line, &[&"--device", &"gpu"]).assert_fails(2, "--device");
    }
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_a_gpu_says_how_to_get_one() {
    run("paths 6 --device gpu", &[]).assert_fails(2, "--features gpu");
}

#[cfg(feature = "gpu")]
mod on_a_card {
    use gridcount::board::Board;
    use gridcount::paths::Cycles;
    use gridcount::run::{Question, Runner, Settings, Shard};

    use std::fs;

    use tempfile::TempDir;

    use crate::binary::{Reply, command, run};

    fn on_card(line: &str) -> Reply {
        run(line, &[&"--device", &"vulkan"])
    }

    #[test]
    fn counts_are_the_processors() {
        for line in [
            "paths 9 --double-check",
            "cycles 10 --unique",
            "paths 7x8 --undirected --unique --double-check",
            "paths 6x9 --start 2,3 --end 0,0",
            "paths 5x6 --by-start",
            "paths 8 --mod 1",
            "paths 8 --mod 2147483648",
            "paths 10 --mod 1000000000000 --double-check",
            "sequence A120443 --to 7",
            "cycles 8 --method corner --double-check",
            "cycles 7x6 --method corner --any-length",
            "paths 7 --method corner --start 0,0 --end 6,6 --mod 1",
            "paths 8 --method corner --unique",
        ] {
            assert_eq!(on_card(line).text(), run(line, &[]).text(), "{line}");
        }
    }

    #[test]
    fn the_card_is_named() {
        assert!(on_card("paths 4 --json").json()["gpu"].as_str().unwrap().ends_with("(Vulkan)"));
        assert!(on_card("paths 12 --dry-run").text().contains("GPU memory: "));
    }

    #[test]
    fn shards_of_both_devices_merge() {
        let folder = TempDir::new().unwrap();
        for line in ["paths 10", "paths 8 --method corner"] {
            let shard = |index| format!("{line} --shard {index}/2");
            let file = folder.path().join("shards");
            fs::write(&file, on_card(&shard(0)).out + &run(&shard(1), &[]).out).unwrap();
            assert_eq!(run("merge", &[&file]).text(), run(line, &[]).text(), "{line}");
        }
        on_card("paths 10 --shard 0/2 --mod 1000000000000").assert_fails(2, "--mod");
    }

    #[test]
    fn only_long_counts_have_shards_of_the_cards_own() {
        let shard = Shard::new(0, 4).ok();
        let runner = Runner::new(Settings { shard, ..Settings::default() }).unwrap();
        for (side, is_alike) in [(20, true), (28, false)] {
            let line = format!("cycles {side} --shard 0/4 --dry-run --json");
            let mut assumed = command(&line, &[&"--device", &"gpu"]);
            let card = Reply::from(assumed.output().unwrap()).json();
            assert_eq!(card["method"], "corner");
            // The processor's dry run would time a trial, which is slow in an unoptimised build.
            let plan = Cycles::new(Board::rectangle(side, side)).plan(&runner).unwrap();
            assert_eq!(card["work_items"] == plan.items.count(), is_alike);
        }
    }

    #[test]
    fn too_little_memory_is_refused() {
        on_card("paths 24 --memory 500MB").assert_fails(3, "--device cpu");
        on_card("paths 18 --method transfer --memory 500MB").assert_fails(3, "--device cpu");
    }

    #[test]
    fn a_missing_card_is_not_replaced_by_the_processor() {
        let mut hidden = command("paths 6 --device gpu", &[]);
        hidden.env("CUDA_VISIBLE_DEVICES", "").env("VK_ICD_FILENAMES", "none.json");
        Reply::from(hidden.output().unwrap()).assert_fails(1, "no GPU was found");
        assert!(Reply::from(hidden.arg("--dry-run").output().unwrap()).text().contains("assumed"));
    }
}
