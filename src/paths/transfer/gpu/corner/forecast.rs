//! What a corner count will cost on a card.

use super::kernels::ROW_BYTES;
use super::passes::most_cells;
use crate::paths::transfer::corner::Choice;
use crate::paths::transfer::corner::parts::{Half, line_bits, state_bits, states};
use crate::paths::transfer::gpu::find::Specs;
use crate::paths::transfer::gpu::{HOST_DRIVER_BYTES, STARTING_SECONDS};
use crate::paths::transfer::half_row::Layouts;
use crate::run::{Forecast, GpuForecast};
use crate::timing::{GPU_CORNER_BYTES, GPU_CORNER_LAUNCH};

/// The vectors of the left quarters that are held at once, for each half.
const KEPT_VECTORS: f64 = 5.0;
/// The tables on the card, and the host's memory to make them, beside the processor's programs.
const TABLE_SHARE: [f64; 2] = [0.5, 2.0];

pub struct Need {
    pub gpu: GpuForecast,
    pub host: Forecast,
    pub largest_buffer: f64,
}

impl Need {
    pub fn new(choice: &Choice, is_exact: bool, specs: &Specs) -> Self {
        let (seam, mut layouts) = (&choice.seam, Layouts::new(1));
        let (mut kept, mut between) = (0f64, 0f64);
        for &class in seam.work[seam.left()].keys() {
            for half in &seam.halves[seam.right_halves(class)] {
                let row_bytes = ROW_BYTES as f64 * if is_exact { words(half) } else { 1.0 };
                let [before, after] = [&half.columns[half.left], &half.rows[0]]
                    .map(|line| states(half, line, class, &mut layouts) as f64 * row_bytes);
                // A column has three outputs. A hook has four, each a third as long.
                let levels = half.hooks().saturating_sub(most_cells(&half.rows[0].rules)[1]);
                kept = kept.max(3.0 * before).max(after);
                between = between.max(before.max(after) * (4.0f64 / 3.0).powi(levels as i32));
            }
        }
        let load = &choice.load;
        let [tables, compiling] = TABLE_SHARE.map(|share| share * load.shared_bytes);
        let halves = seam.whole_halves.len() as f64;
        let launches = load.meetings * halves * 4.0 * seam.halves[0].hooks() as f64;
        let gpu = GpuForecast {
            name: specs.name.clone(),
            bytes: tables + halves * KEPT_VECTORS * kept + 2.0 * between,
            seconds: STARTING_SECONDS
                + launches * GPU_CORNER_LAUNCH
                + load.seconds * GPU_CORNER_BYTES / specs.bytes_per_second,
        };
        let shared = if specs.shares_memory { gpu.bytes } else { 0.0 };
        let host = Forecast {
            bytes: HOST_DRIVER_BYTES + compiling + shared,
            core_seconds: load.compile_seconds,
        };
        Self { gpu, host, largest_buffer: kept.max(between) }
    }
}

/// The words of the largest count in a half.
fn words(half: &Half) -> f64 {
    let problem = &half.problem;
    let swept = half.columns.iter().chain(&half.rows).map(|line| line_bits(problem, line)).sum();
    (state_bits(problem, swept, problem.board.cols()) / 32.0).ceil().max(1.0)
}
