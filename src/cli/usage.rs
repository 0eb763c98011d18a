//! What a count will cost (`--dry-run`) and what it did cost (`--stats`).

use gridcount::run::{Bytes, GpuForecast, Plan, Seconds, Stats};
use serde_json::{Value, json};

use super::console::plural;

/// Figures, as lines for people and as JSON.
pub struct Figures {
    pub lines: Vec<String>,
    pub json: Value,
}

pub fn forecast(
    plan: &Plan,
    bytes: f64,
    gpu: Option<&GpuForecast>,
    seconds: f64,
    threads: usize,
) -> Figures {
    let mut figures = Figures {
        lines: vec![
            format!("method: {}", plan.method),
            format!("memory: {}", Bytes(bytes)),
            format!("time: {} on {}", Seconds(seconds), plural(threads, "thread")),
            format!("work items: {}", plan.items.count()),
            format!("useful shards: {}", plan.useful_shards),
        ],
        json: json!({
            "dry_run": true,
            "method": plan.method,
            "threads": threads,
            "memory_bytes": bytes as u64,
            "seconds": seconds,
            "work_items": plan.items.count(),
            "useful_shards": plan.useful_shards,
        }),
    };
    if let Some(GpuForecast { name, bytes, .. }) = gpu {
        figures.lines.push(format!("GPU memory: {} on {name}", Bytes(*bytes)));
        figures.json["gpu"] = name.as_str().into();
        figures.json["gpu_memory_bytes"] = (*bytes as u64).into();
    }
    figures
}

pub fn statistics(stats: &Stats) -> Figures {
    let mut times = stats.item_seconds.clone();
    times.sort_by(f64::total_cmp);
    let [shortest, median, longest] = [0, times.len() / 2, times.len().saturating_sub(1)]
        .map(|rank| times.get(rank).copied().unwrap_or(0.0));
    let peak = peak_memory();
    let mut lines: Vec<_> =
        peak.iter().map(|&bytes| format!("peak memory: {}", Bytes(bytes as f64))).collect();
    lines.push(format!("nodes or states: {}", stats.visited));
    lines.push(format!(
        "work items: {} (shortest {}, median {}, longest {})",
        times.len(),
        Seconds(shortest),
        Seconds(median),
        Seconds(longest)
    ));
    let item_seconds = json!({
        "shortest": shortest,
        "median": median,
        "longest": longest,
        "total": times.iter().sum::<f64>(),
        "each": stats.item_seconds,
        "spans": stats.item_spans,
    });
    let json = json!({ "peak_memory_bytes": peak, "visited": stats.visited, "work_items": times.len(), "item_seconds": item_seconds });
    Figures { lines, json: json!({ "stats": json }) }
}

/// The most memory that the process has held, where the system tells.
pub fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * kibibytes.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}
