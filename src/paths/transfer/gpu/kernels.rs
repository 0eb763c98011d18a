//! The code that runs on the card. It knows nothing of paths: tables say what to add.
//!
//! Every launch adds one to `receipts`, as a launch that fails leaves no other trace.

use cubecl::prelude::*;

use super::shape::{CUBE_THREADS, Shape, TILE_SIDE, VECTOR_WORDS};

/// A strip's record: its first source tile, what to add to its tiles' places, its height in tiles,
/// and where its group's part of the table starts.
pub const STRIP_WORDS: usize = 4;
/// A record of tiles to multiply: the first of each layer, their number, and where the kinds of
/// their rows, the kinds of their columns and the weights of those kinds start.
pub const PRODUCT_WORDS: usize = 6;
/// The number of kinds of pattern.
pub const KINDS: usize = 16;
/// The words of a weight.
pub const PLUS: u32 = 1;
pub const MINUS: u32 = 2;

type Words = Vector<u32, Const<VECTOR_WORDS>>;

/// Makes one tile in each cube: the cube's row says which strip, and its column which tile.
/// `modulus` is in every lane.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn gather(
    source: &Array<Words>,
    target: &mut Array<Words>,
    table: &Array<u32>,
    receipts: &mut Array<u32>,
    records: u32,
    modulus: u32,
    #[comptime] shape: Shape,
    #[comptime] turns: bool,
) {
    let side = comptime![TILE_SIDE as u32];
    let row_vectors = comptime![(shape.row_words() / VECTOR_WORDS) as u32];
    let tile_vectors = comptime![shape.tile_words() / VECTOR_WORDS];
    let rows_at_once = comptime![CUBE_THREADS as u32 / row_vectors];
    let mut square =
        SharedMemory::<u32>::new(comptime![if turns { shape.tile_words() } else { 1 }]);
    sign(receipts);

    let record = records + CUBE_POS_Y * comptime![STRIP_WORDS as u32];
    let height = table[(record + 2) as usize];
    if CUBE_POS_X < height {
        let (column, top) = (UNIT_POS % row_vectors, UNIT_POS / row_vectors);
        let part = table[(record + 3) as usize];
        let from = table[record as usize] as usize * tile_vectors + column as usize;
        let place = table[(record + 1) as usize] + table[(part + CUBE_POS_X) as usize];
        let to = place as usize * tile_vectors + UNIT_POS as usize;
        let starts = part + height + CUBE_POS_X * side;

        #[unroll]
        for pass in 0..side / rows_at_once {
            let row = top + pass * rows_at_once;
            let first = part + table[(starts + row) as usize];
            let end = part + table[(starts + row + 1) as usize];
            let mut sum = Words::new(0u32);
            for at in first..end {
                let term = table[at as usize];
                let value = source[from + ((term >> 1) * row_vectors) as usize];
                sum = add(sum, value, term, modulus, shape);
            }
            if turns {
                #[unroll]
                for word in 0..VECTOR_WORDS {
                    square[skewed(row, column * 4 + word as u32, shape)] = sum[word];
                }
            } else {
                target[to + (pass * rows_at_once * row_vectors) as usize] = sum;
            }
        }
        if turns {
            sync_cube();
            #[unroll]
            for pass in 0..side / rows_at_once {
                let row = top + pass * rows_at_once;
                let mut turned = Words::new(0u32);
                #[unroll]
                for word in 0..VECTOR_WORDS {
                    turned[word] = turned_word(&square, row, column * 4 + word as u32, shape);
                }
                target[to + (pass * rows_at_once * row_vectors) as usize] = turned;
            }
        }
    }
}

/// `a + b` if `term` is even, and `a − b` if it is odd, in every lane.
#[cube]
fn add(a: Words, b: Words, term: u32, modulus: u32, #[comptime] shape: Shape) -> Words {
    let negate = select(term & 1 == 1, 0xffff_ffffu32, 0u32);
    let sum = a + (b ^ Words::new(negate)) + Words::new((modulus + 1) & negate);
    if comptime![shape.lanes == 1] {
        sum.min(sum - Words::new(modulus))
    } else {
        // A lane's top bit tells whether it has reached the modulus.
        let reached = ((sum + Words::new(0x8000_8000u32 - modulus)) >> Words::new(15u32))
            & Words::new(0x1_0001u32);
        sum - reached * Words::new(modulus & 0xffff)
    }
}

/// Where a tile's word lies in shared memory. Both rows and columns spread over its banks.
#[cube]
fn skewed(row: u32, word: u32, #[comptime] shape: Shape) -> usize {
    let row_words = comptime![shape.row_words() as u32];
    (row * row_words + (word ^ (row % 32))) as usize
}

/// A word of the transpose of `square`.
#[cube]
fn turned_word(square: &SharedMemory<u32>, row: u32, word: u32, #[comptime] shape: Shape) -> u32 {
    if comptime![shape.lanes == 1] {
        square[skewed(word, row, shape)]
    } else {
        let low = lane(square[skewed(2 * word, row / 2, shape)], row % 2, shape);
        low | (lane(square[skewed(2 * word + 1, row / 2, shape)], row % 2, shape) << 16)
    }
}

#[cube]
fn lane(word: u32, index: u32, #[comptime] shape: Shape) -> u32 {
    (word >> (index * comptime![shape.lane_bits()]))
        & comptime![u32::MAX >> (32 - shape.lane_bits())]
}

#[cube]
pub fn sign(receipts: &mut Array<u32>) {
    if UNIT_POS == 0 && CUBE_POS_X == CUBE_COUNT_X - 1 && CUBE_POS_Y == CUBE_COUNT_Y - 1 {
        receipts[0] += 1;
    }
}

/// Leaves each thread's share of a weighted dot product in `sums`. The table starts with the
/// `count` records.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn multiply(
    upper: &Array<u32>,
    lower: &Array<u32>,
    table: &Array<u32>,
    sums: &mut Array<u32>,
    receipts: &mut Array<u32>,
    count: u32,
    modulus: u32,
    #[comptime] shape: Shape,
) {
    let (lanes, row_words) = (comptime![shape.lanes as u32], comptime![shape.row_words() as u32]);
    let tile_words = comptime![shape.tile_words()];
    // A product's halves are summed apart, so that neither sum can overflow.
    let mut low = 0u64;
    let mut high = 0u64;
    for index in range_stepped(CUBE_POS_X, count, CUBE_COUNT_X) {
        let record = index as usize * PRODUCT_WORDS;
        let above = table[record] as usize * tile_words;
        let below = table[record + 1] as usize * tile_words;
        let (words, row_kinds) = (table[record + 2] * tile_words as u32, table[record + 3]);
        let column_kinds = table[record + 4] + UNIT_POS % row_words * lanes;
        let weights = table[record + 5];
        for word in range_stepped(UNIT_POS, words, CUBE_DIM) {
            let (a, b) = (upper[above + word as usize], lower[below + word as usize]);
            let row =
                weights + table[(row_kinds + word / row_words) as usize] * comptime![KINDS as u32];
            #[unroll]
            for index in 0..lanes {
                let weight = table[(row + table[(column_kinds + index) as usize]) as usize];
                let value = lane(a, index, shape);
                let weighted =
                    select(weight == PLUS, value, select(weight == MINUS, modulus - value, 0u32));
                let product = weighted as u64 * lane(b, index, shape) as u64;
                low += product & 0xffff_ffffu64;
                high += product >> 32;
            }
        }
    }
    let wide = modulus as u64;
    sums[ABSOLUTE_POS] = ((((high % wide) << 32) + low % wide) % wide) as u32;
    sign(receipts);
}

/// Copies out single residues. The table gives each one's tile, and its place there.
#[cube(launch_unchecked, address_type = "dynamic")]
pub fn pick(
    layer: &Array<u32>,
    table: &Array<u32>,
    picked: &mut Array<u32>,
    receipts: &mut Array<u32>,
    count: u32,
    #[comptime] shape: Shape,
) {
    let lanes = comptime![shape.lanes as u32];
    for index in range_stepped(CUBE_POS_X * CUBE_DIM + UNIT_POS, count, CUBE_COUNT_X * CUBE_DIM) {
        let (tile, place) = (table[2 * index as usize], table[2 * index as usize + 1]);
        let word = layer[tile as usize * comptime![shape.tile_words()] + (place / lanes) as usize];
        picked[index as usize] = lane(word, place % lanes, shape);
    }
    sign(receipts);
}
