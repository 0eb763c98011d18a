//! `merge`: the total of a set of shards.

use std::io::Read;
use std::path::Path;
use std::time::Instant;

use gridcount::Error;
use gridcount::run::{ShardResult, joined, merge};
use serde_json::json;

use super::answer::{Answer, summary, with_modulus};
use super::args::{MergeArgs, OutputArgs};
use super::boards;
use super::console::{self, plural};
use super::failure::Result;

const MAX_FILE_BYTES: u64 = 1 << 30;

pub fn run(args: &MergeArgs, output: OutputArgs) -> Result<()> {
    let started = Instant::now();
    let (mut shards, mut faults) = (Vec::new(), Vec::new());
    for path in &args.files {
        match read(path) {
            Ok(results) => {
                shards.extend(results.into_iter().map(|result| (boards::name(path), result)))
            }
            Err(error) => faults.push(error.to_string()),
        }
    }
    let merged = merge(&shards);
    if !faults.is_empty() {
        faults.extend(merged.err().filter(|_| !shards.is_empty()).map(|error| error.to_string()));
        return Err(Error::Input(faults.join("; ")).into());
    }
    let merged = merged?;
    let problem = with_modulus(&merged.problem, merged.modulus.as_ref());
    if !output.quiet {
        console::tell(format_args!(
            "{}: {}, {}",
            summary(&problem),
            merged.method,
            plural(shards.len(), "shard")
        ));
    }
    let answer = Answer::new(&problem, &merged.counts);
    if !output.json {
        return console::print(answer.lines().join("\n"));
    }
    let seconds = started.elapsed().as_secs_f64();
    let how = json!({ "method": merged.method, "threads": 1, "seconds": seconds, "resumed": false, "shards": shards.len() });
    console::print(joined([answer.json(), how, problem]))
}

fn read(path: &Path) -> gridcount::Result<Vec<ShardResult>> {
    let (name, mut bytes) = (boards::name(path), Vec::new());
    let read = boards::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| Error::Input(format!("cannot read {name}: {error}")))?;
    ShardResult::parse_all(&name, &bytes)
}
