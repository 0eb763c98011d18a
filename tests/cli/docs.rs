//! The examples in the README and the manual print what they show.
//!
//! In a `console` block, a line after `$ ` is a command, and the lines up to the next are its
//! standard output. `cat FILE` makes the file that it shows.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::binary::Reply;

/// Runs the examples of one page in a folder of their own, and returns their number.
fn run_examples(page: &Path) -> usize {
    let (text, folder) = (fs::read_to_string(page).unwrap(), TempDir::new().unwrap());
    let binaries = Path::new(env!("CARGO_BIN_EXE_gridcount")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let mut count = 0;
    for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
        let example = format!("{example}\n");
        let (line, shown) = example.split_once('\n').unwrap();
        if let Some(file) = line.strip_prefix("cat ") {
            fs::write(folder.path().join(file), shown).unwrap();
            continue;
        }
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(&folder)
            .env("PATH", &search_path)
            .env("XDG_STATE_HOME", folder.path());
        let reply = Reply::from(shell.output().unwrap());
        assert!(
            reply.status == Some(0) && reply.out == shown,
            "{}: {line}: {reply:?}",
            page.display()
        );
        count += 1;
    }
    count
}

#[test]
fn the_examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(run_examples(&root.join("README.md")) > 0);
    let files = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| run_examples(&page)).sum::<usize>() > 0);
}
