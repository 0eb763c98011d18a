//! The code that runs on the card. Tables say what to add.
//!
//! A *row* holds one word of one state in each lane. A number's words are its digits in base 2^32,
//! each signed, so that a sum of multiples needs one multiply-add for each term and one carry.
//!
//! ```text
//! for each word, from the lowest:
//!     copy that word of the piece's inputs into shared memory
//!     for each of the piece's sums:
//!         total = its carry + Σ factor × input
//!         store the low word of the total, and keep the rest as the carry
//! raise a flag if a carry is left over
//! ```

use cubecl::prelude::*;

use crate::paths::transfer::corner::parts::GPU_LANES;
use crate::paths::transfer::gpu::kernels::sign;
use crate::paths::transfer::gpu::shape::{CUBE_THREADS, VECTOR_WORDS};

/// The threads that share a row.
pub const ROW_THREADS: usize = GPU_LANES / VECTOR_WORDS;
pub const ROW_BYTES: usize = 4 * GPU_LANES;
/// The most inputs that a cube holds, and the most sums that it makes. They take 27 KB of shared
/// memory, of the 32 KB that a Vulkan device may have.
pub const CUBE_INPUTS: usize = 192;
pub const CUBE_SUMS: usize = 128;
/// A cube's threads work in teams, a row to each.
const TEAMS: u32 = (CUBE_THREADS / ROW_THREADS) as u32;
const LOADS: usize = CUBE_INPUTS / TEAMS as usize;
const ROUNDS: usize = CUBE_SUMS / TEAMS as usize;
/// A term is its factor in these high bits, and its input's place in shared memory in the rest.
pub const FACTOR_BITS: u32 = 16;
/// The factors of a sum add up to at most 2 to this power, so that [`reduced`] can take it.
pub const MOST_GROWTH_BITS: u32 = 24;
/// A row's entry is its rank in these low bits, and its run in the rest.
pub const RANK_BITS: u32 = 20;
/// The vectors that a pass can read, and those that it can write.
pub const PORTS: usize = 4;

/// A group: its first cube, its frames, the number of its calls, and their ports.
pub const GROUP_WORDS: usize = 4;
/// Frames: their first piece, the number of pieces, the frames in a cube, the frames in a call, and
/// the runs of their inputs and of their outputs.
pub const FRAMES_WORDS: usize = 6;
/// A piece: the number of its inputs and of its sums, and its list. That has an entry for each
/// input, then each sum's first vector of terms and its entry, and then where the terms end.
pub const PIECE_WORDS: usize = 3;
/// A run: its port, its first row there, and the rows from one rank, and one frame, to the next.
pub const RUN_WORDS: usize = 4;
/// A port: its first row, and the rows from one call to the next.
pub const PORT_WORDS: usize = 2;
/// A product: its row in each half, and its weight plus [`MOST_WEIGHT`]. On Vulkan, CubeCL would
/// lose the sign of an unsigned word that is cast to a signed one and then widened.
pub const PRODUCT_WORDS: usize = 3;
pub const MOST_WEIGHT: i64 = 8;

type Digits = Vector<i32, Const<VECTOR_WORDS>>;
type Totals = Vector<i64, Const<VECTOR_WORDS>>;
type Words = Vector<u32, Const<VECTOR_WORDS>>;

/// Where the rows of some vectors lie in their buffer.
#[derive(CubeLaunch, CubeType, Clone, Copy)]
pub struct Rows {
    pub first: u32,
    /// The rows from one word to the next.
    pub word_step: u32,
    pub words: u32,
}

#[cube]
impl Rows {
    fn at(&self, row: u32, word: u32) -> usize {
        (self.first + row) as usize + word as usize * self.word_step as usize
    }
}

/// Runs a pass, a piece of a few frames in each cube. The table lists each cube's group from
/// `groups`. With `is_modular`, a number is one word, and `modulus` is over 2^30 and at most 2^31.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn add_up(
    source: &Array<Digits>,
    target: &mut Array<Digits>,
    table: &Array<u32>,
    terms: &Array<Digits>,
    receipts: &mut Array<u32>,
    from: Rows,
    to: Rows,
    groups: u32,
    cubes: u32,
    flag: u32,
    modulus: u32,
    reciprocal: i32,
    #[comptime] is_modular: bool,
) {
    let width = comptime![ROW_THREADS as u32];
    let mut held = SharedMemory::<Digits>::new(comptime![CUBE_INPUTS * ROW_THREADS]);
    let mut input_rows = SharedMemory::<u32>::new(CUBE_INPUTS);
    // Each sum's row, its range of terms, and where its frame starts in `held`.
    let mut tasks = SharedMemory::<Words>::new(CUBE_SUMS);
    sign(receipts);

    let cube = CUBE_POS_Y * CUBE_COUNT_X + CUBE_POS_X;
    if cube < cubes {
        let group = table[(groups + cube) as usize] as usize;
        let (frames, ports) = (table[group + 1] as usize, table[group + 3]);
        let (pieces, most_copies, count) =
            (table[frames + 1], table[frames + 2], table[frames + 3]);
        let index = cube - table[group];
        let first_frame = index / pieces * most_copies;
        let copies = most_copies.min(table[group + 2] * count - first_frame);
        let piece = (table[frames] + index % pieces * comptime![PIECE_WORDS as u32]) as usize;
        let (own_inputs, list) = (table[piece], table[piece + 2]);
        let (inputs, sums) = (copies * own_inputs, copies * table[piece + 1]);
        for input in range_stepped(UNIT_POS, inputs, CUBE_DIM) {
            let (entry, frame) = (table[(list + input % own_inputs) as usize], input / own_inputs);
            input_rows[input as usize] =
                row_of(table, entry, table[frames + 4], ports, first_frame + frame, count);
        }
        for sum in range_stepped(UNIT_POS, sums, CUBE_DIM) {
            let (at, frame) = ((list + own_inputs + sum / copies * 2) as usize, sum % copies);
            let outputs = ports + comptime![(PORTS * PORT_WORDS) as u32];
            let mut task = Words::new(0u32);
            task[0] = row_of(
                table,
                table[at + 1],
                table[frames + 5],
                outputs,
                first_frame + frame,
                count,
            );
            task[1] = table[at];
            task[2] = table[at + 2];
            task[3] = frame * own_inputs * width;
            tasks[sum as usize] = task;
        }
        sync_cube();

        let (team, member) = (UNIT_POS / width, UNIT_POS % width);
        let mut carries = Array::<Digits>::new(ROUNDS);
        #[unroll]
        for round in 0..ROUNDS {
            carries[round] = Digits::new(0i32);
        }
        for word in 0..from.words {
            hold(source, &input_rows, &mut held, &from, word, inputs);
            sync_cube();
            #[unroll]
            for round in 0..ROUNDS {
                let sum = dealt(team, round as u32);
                if sum < sums {
                    let task = tasks[sum as usize];
                    let start = task[3] + member;
                    let mut total = Totals::cast_from(carries[round]);
                    for at in task[1]..task[2] {
                        let some = terms[at as usize];
                        #[unroll]
                        for index in 0..VECTOR_WORDS {
                            let term = some[index];
                            let value = held[(start + (term & 0xffff) as u32) as usize];
                            let factor = (term >> comptime![32 - FACTOR_BITS as i32]) as i64;
                            total += Totals::cast_from(value) * Totals::new(factor);
                        }
                    }
                    let place = to.at(task[0], word) * ROW_THREADS + member as usize;
                    if is_modular {
                        target[place] = reduced(total, modulus, reciprocal);
                    } else {
                        target[place] = Digits::cast_from(total);
                        let rounded = total + Totals::new(0x8000_0000i64);
                        carries[round] = Digits::cast_from(rounded >> Totals::new(32i64));
                    }
                }
            }
            sync_cube();
        }

        #[unroll]
        for round in 0..ROUNDS {
            let sum = dealt(team, round as u32);
            if sum < sums {
                let mut carry = carries[round];
                for word in from.words..to.words {
                    target[to.at(tasks[sum as usize][0], word) * ROW_THREADS + member as usize] =
                        carry;
                    carry = Digits::new(0i32);
                }
                if (carry[0] | carry[1] | carry[2] | carry[3]) != 0 {
                    receipts[1 + flag as usize] = 1;
                }
            }
        }
    }
}

/// Copies one word of the inputs into `held`. All the reads come first, so that they overlap.
#[cube]
fn hold(
    source: &Array<Digits>,
    input_rows: &SharedMemory<u32>,
    held: &mut SharedMemory<Digits>,
    from: &Rows,
    word: u32,
    inputs: u32,
) {
    let width = comptime![ROW_THREADS as u32];
    let mut read = Array::<Digits>::new(LOADS);
    #[unroll]
    for load in 0..LOADS {
        let input = UNIT_POS / width + load as u32 * TEAMS;
        read[load] = Digits::new(0i32);
        if input < inputs {
            let row = from.at(input_rows[input as usize], word);
            read[load] = source[row * ROW_THREADS + (UNIT_POS % width) as usize];
        }
    }
    #[unroll]
    for load in 0..LOADS {
        if UNIT_POS / width + load as u32 * TEAMS < inputs {
            held[UNIT_POS as usize + load * CUBE_THREADS] = read[load];
        }
    }
}

/// The sum that a team takes in a round. The longest come first, so every other round goes backwards.
#[cube]
fn dealt(team: u32, round: u32) -> u32 {
    round * TEAMS + select(round & 1 == 0, team, TEAMS - 1 - team)
}

/// The row of an entry in a frame. Frames are numbered through all the calls, `count` to each.
#[cube]
fn row_of(table: &Array<u32>, entry: u32, runs: u32, ports: u32, frame: u32, count: u32) -> u32 {
    let run = (runs + (entry >> RANK_BITS) * comptime![RUN_WORDS as u32]) as usize;
    let port = (ports + table[run] * comptime![PORT_WORDS as u32]) as usize;
    let rank = entry & comptime![(1u32 << RANK_BITS) - 1];
    let within = table[run + 1] + rank * table[run + 2] + frame % count * table[run + 3];
    table[port] + frame / count * table[port + 1] + within
}

/// `total`, which is under 2^55 in size, less a multiple of `modulus` that leaves under 0.6 of one.
/// `reciprocal` is 2^60 / `modulus`.
#[cube]
fn reduced(total: Totals, modulus: u32, reciprocal: i32) -> Digits {
    let high = Totals::cast_from(Digits::cast_from(total >> Totals::new(24i64)));
    let scaled = high * Totals::new(reciprocal as i64) + Totals::new(0x8_0000_0000i64);
    let quotient = Words::cast_from(scaled >> Totals::new(36i64));
    Digits::cast_from(Words::cast_from(total) - quotient * Words::new(modulus))
}

/// Copies one lane of `count` rows, or all of them for lane 0. The cube's row says which word.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn copy_lane(
    source: &Array<i32>,
    target: &mut Array<i32>,
    receipts: &mut Array<u32>,
    from: Rows,
    to: Rows,
    count: u32,
    lane: u32,
) {
    let lanes = comptime![GPU_LANES as u32];
    let (own, teams) = (UNIT_POS % lanes, CUBE_DIM / lanes);
    if lane == 0 || own == lane {
        for row in range_stepped(CUBE_POS_X * teams + UNIT_POS / lanes, count, CUBE_COUNT_X * teams)
        {
            target[to.at(row, CUBE_POS_Y) * GPU_LANES + own as usize] =
                source[from.at(row, CUBE_POS_Y) * GPU_LANES + own as usize];
        }
    }
    sign(receipts);
}

/// Leaves each cube's share of a weighted dot product in `sums`, as the sum of the products' low
/// words and that of their high ones. The cube's column is the sum of the two words' places. The
/// first `used` lanes count, and those with a bit in `negative` count against.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn multiply(
    upper: &Array<i32>,
    lower: &Array<i32>,
    table: &Array<u32>,
    sums: &mut Array<i64>,
    receipts: &mut Array<u32>,
    above: Rows,
    below: Rows,
    products: u32,
    count: u32,
    used: u32,
    negative: u32,
) {
    let lanes = comptime![GPU_LANES as u32];
    let (lane, teams) = (UNIT_POS % lanes, CUBE_DIM / lanes);
    let first_word = (CUBE_POS_X + 1).max(below.words) - below.words;
    let mut low = 0i64;
    let mut high = 0i64;
    for index in range_stepped(CUBE_POS_Y * teams + UNIT_POS / lanes, count, CUBE_COUNT_Y * teams) {
        let record = products as usize + index as usize * PRODUCT_WORDS;
        let weight = table[record + 2] as i64 - MOST_WEIGHT;
        for word in first_word..(CUBE_POS_X + 1).min(above.words) {
            let a = upper[above.at(table[record], word) * GPU_LANES + lane as usize];
            let b =
                lower[below.at(table[record + 1], CUBE_POS_X - word) * GPU_LANES + lane as usize];
            let product = a as i64 * b as i64;
            low += (product & 0xffff_ffffi64) * weight;
            high += (product >> 32) * weight;
        }
    }
    let own = select(lane < used, 1 - 2 * ((negative >> lane) & 1) as i64, 0i64);
    let mut shares = SharedMemory::<i64>::new(comptime![2 * CUBE_THREADS]);
    shares[2 * UNIT_POS as usize] = own * low;
    shares[2 * UNIT_POS as usize + 1] = own * high;
    sync_cube();
    if UNIT_POS < 2 {
        let mut total = 0i64;
        for thread in 0..CUBE_DIM {
            total += shares[(2 * thread + UNIT_POS) as usize];
        }
        sums[(2 * (CUBE_POS_X * CUBE_COUNT_Y + CUBE_POS_Y) + UNIT_POS) as usize] = total;
    }
    sign(receipts);
}
