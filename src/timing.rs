//! The measured time of each method's basic steps, in seconds on one core. Forecasts, and so the
//! choice of method, rest on these.
//!
//! To recalibrate one, count a board that takes some seconds with `--threads 1`, and scale it by the
//! ratio of that time to the one from `--dry-run`. They are constants, not measured as a count
//! starts, so that every machine picks the same method for a shard, and the same samples for a seed.
//! For `corner`, compare with `Plan::seconds`, as `--dry-run` corrects its time by a trial.

/// For the system to hand over a byte of fresh memory, in a virtual machine.
pub const FIRST_TOUCH: f64 = 1e-9;

/// To take one state of a sample through a step of a sweep.
pub const SURVEY_STATE: f64 = 100e-9;

// Paths and cycles.
pub const DFS_NODE: f64 = 7e-9;
/// For each step of the path.
pub const CLUE_NODE: f64 = 25e-9;
/// A branch of the search for a Zip puzzle's path, for each word of a mask.
pub const CHECKPOINT_NODE: f64 = 150e-9;
pub const SUBSET_ARRIVAL: f64 = 14e-9;

// The transfer matrix. For each byte of a layer and half a row, in cache and out of it:
pub const TRANSFER_CACHED_BYTE: f64 = 0.13e-9;
pub const TRANSFER_BYTE: f64 = 0.25e-9;
/// To set up half a row, however small.
pub const TRANSFER_STEP: f64 = 1e-6;
/// For each state and pair of limbs where two sweeps meet.
pub const TRANSFER_PRODUCT: f64 = 1.3e-9;
/// To trace and compile one addition.
pub const TRANSFER_COMPILE: f64 = 30e-9;
/// Multiplying numbers of w words takes this times w to the power of 1.5.
pub const RECURRENCE_PRODUCT: f64 = 8e-9;
/// To launch half a row on a GPU.
#[cfg(feature = "gpu")]
pub const GPU_STEP: f64 = 100e-6;
/// To make one word of a GPU's tables.
#[cfg(feature = "gpu")]
pub const GPU_COMPILE: f64 = 20e-9;

// The corner transfer matrix, for one limb of all lanes.
pub const CORNER_SUM: f64 = 0.6e-9;
/// To copy a state between stages, in a vector that fits the second cache and in a far larger one.
pub const CORNER_COPY: [f64; 2] = [1.6e-9, 7e-9];
pub const CORNER_PRODUCT: f64 = 3e-9;
/// To compile half a line for one class.
pub const CORNER_STAGE: f64 = 150e-6;
/// The bytes of a card's bandwidth that do a second of that work, on four times the lanes.
/// This and the next are estimates: neither has been measured on a card.
#[cfg(feature = "gpu")]
pub const GPU_CORNER_BYTES: f64 = 100e9;
#[cfg(feature = "gpu")]
pub const GPU_CORNER_LAUNCH: f64 = 20e-6;

// Strips.
/// To write out one state and its moves.
pub const STRIP_STATE: f64 = 100e-9;
/// To add or settle one row of eight lanes.
pub const STRIP_ROW: f64 = 2e-9;
/// For each pair of a recurrence's coefficients, to find it modulo one prime.
pub const STRIP_TERM_PAIR: f64 = 8e-9;

// The frontier method. These pick its order, which a layer saved by release 0.1.0 does not name.
/// To set up a step, however small.
pub const FRONTIER_STEP: f64 = 1e-6;
/// For each state before a step and each edge that the step may take.
pub const FRONTIER_CHOICE: f64 = 4.5e-9;
/// The same for each shape. Only a surveyed forecast knows their number.
pub const FRONTIER_SHAPE_CHOICE: f64 = 10e-9;
pub const FRONTIER_NEW_STATE: f64 = 10e-9;
/// To move one byte of a long count.
pub const FRONTIER_COUNT_BYTE: f64 = 0.5e-9;
/// To make and judge an order, for each vertex and each end of an edge.
pub const ORDER_PART: f64 = 12e-9;
pub const BEAM_EDGE: f64 = 4e-9;
pub const BEAM_EXTENSION: f64 = 25e-9;
pub const BEAM_PREFIX: f64 = 120e-9;
pub const BEAM_COPIED_VERTEX: f64 = 0.15e-9;

// Queens, with 512-bit vectors.
pub const QUEENS_NODE: f64 = 25e-9;
/// To find, sort and index one placement.
pub const SPLIT_PLACEMENT: f64 = 25e-9;
/// One queen of a probe against one stripe of the sieve.
pub const SPLIT_STRIPE: f64 = 0.7e-9;
/// To add up one lane, or one product.
pub const SPLIT_SUM: f64 = 0.4e-9;
/// To look at a group, even an empty one. On sparse boards this is most of the time.
pub const SPLIT_GROUP: f64 = 2e-9;
/// To start on a choice of three sets.
pub const SPLIT_PASS: f64 = 30e-9;
pub const TWO_COLOURS_STRIPE: f64 = 0.9e-9;
pub const TWO_COLOURS_COMPARISON: f64 = 10e-9;

// Pieces.
pub const PAIRS_STEP: f64 = 3e-9;
pub const TRIPLES_CELL: f64 = 150e-9;
pub const TRIPLES_LOOKUP: f64 = 2e-9;
pub const PIECES_NODE: f64 = 2.5e-9;
/// With a table in the cache, and with a larger one.
pub const PIECES_WORD: [f64; 2] = [0.2e-9, 0.7e-9];
pub const PIECES_TABLE_BYTE: f64 = 0.5e-9;
pub const PIECES_STRIDE: f64 = 3e-6;
pub const PIECES_SHAPE: f64 = 100e-9;
pub const PIECES_STATE: f64 = 4e-9;
pub const PIECES_COUNT_BYTE: f64 = 0.9e-9;
/// To keep a byte of a layer for sampling.
pub const PIECES_KEPT_BYTE: f64 = 1e-9;
/// To look at one cell of one window, and to set up the sweep of one.
pub const CLUSTERS_LOOK: f64 = 3e-9;
pub const CLUSTERS_CELL: f64 = 1e-6;
pub const REJECTION_CELL: f64 = 6e-9;

// Rooks.
/// To plan one more method, for each edge.
pub const ROOKS_PLANNING_EDGE: f64 = 100e-9;
/// For each path from a starting vertex, leaving out the longest paths.
pub const WALKS_PATH: f64 = 0.8e-9;
/// More for each path that is at least two edges short of the limit.
pub const WALKS_BRANCH: f64 = 6e-9;
pub const CLASSES_STEP: f64 = 1e-6;
/// One step of the search for an order, such as a look at one edge.
pub const SUBSETS_ORDER_STEP: f64 = 2e-9;
/// For each entry of a table in the first cache, in the second, and in memory.
pub const SUBSETS_ENTRY: [f64; 3] = [0.7e-9, 1.0e-9, 3.2e-9];
pub const SUBSETS_VERTEX: f64 = 10e-9;
/// For each pair of points in an interpolation.
pub const SUBSETS_POINT_PAIR: f64 = 1.5e-9;
/// To make a move and look up its state, in and out of the caches.
pub const CLASSES_MOVE: [f64; 2] = [20e-9, 40e-9];

// Big integers, by their 64-bit words.
/// Mostly the time that the system takes to hand out fresh memory.
pub const STORE_WORD: f64 = 9e-9;

/// To multiply two, and add the product to a third.
pub fn multiply(words: f64, other_words: f64) -> f64 {
    25e-9 + 0.5e-9 * words * (other_words + 1.0)
}

/// To multiply one by a fraction of short numbers.
pub fn scale(words: f64) -> f64 {
    30e-9 + 4e-9 * words
}

/// To take one more residue into one.
pub fn include_residue(words: f64) -> f64 {
    150e-9 + 5e-9 * words
}
