//! Compiles stages for the card. A stage is one or more *passes* through its main memory, in each
//! of which an output is a sum of multiples of inputs.
//!
//! A vector lies in the order of its layout: by block, by left rank and by right rank. So a frame's
//! states are a few *runs* of evenly spaced rows.

use std::sync::{Arc, Mutex};

use super::kernels::{
    CUBE_INPUTS, CUBE_SUMS, FACTOR_BITS, FRAMES_WORDS, MOST_GROWTH_BITS, PIECE_WORDS, RANK_BITS,
    ROW_THREADS, RUN_WORDS,
};
use super::pieces::{Sum, pieces};
use crate::paths::transfer::circuit::{Circuit, Term};
use crate::paths::transfer::corner::parts::{
    Coder, Crossing, FrameShape, Half, Memo, Port, blocks,
};
use crate::paths::transfer::cut::{LEFT, RIGHT};
use crate::paths::transfer::gpu::shape::VECTOR_WORDS;
use crate::paths::transfer::gpu::stages::{self, flatten};
use crate::paths::transfer::layout::Layout;
use crate::paths::transfer::rule::{CellRule, Role};

/// A list of words for the card, which any thread may add to.
#[derive(Default)]
pub struct Table(Mutex<Vec<u32>>);

impl Table {
    /// Appends `words`, and returns where they start.
    pub fn push(&self, words: &[u32]) -> u32 {
        let mut all = self.0.lock().unwrap();
        all.extend_from_slice(words);
        u32::try_from(all.len()).expect("tables are far smaller than vectors") - words.len() as u32
    }

    pub fn into_words(self) -> Vec<u32> {
        self.0.into_inner().unwrap()
    }
}

/// A pass's frames that have the same sums.
pub struct Frames {
    pub record: u32,
    count: usize,
    matrix: Matrix,
}

impl Frames {
    /// The cubes that do them for so many calls.
    pub fn cubes(&self, calls: usize) -> usize {
        (calls * self.count).div_ceil(self.matrix.copies) * self.matrix.pieces
    }
}

#[derive(Default)]
pub struct Pass {
    pub frames: Vec<Frames>,
    /// The rows of each vector that it reads, and of each that it writes.
    pub ports: [Vec<usize>; 2],
}

pub struct Stage {
    pub passes: Vec<Pass>,
    /// That of the first output.
    pub layout: Arc<Layout>,
}

/// A frame's sums in one pass, as the table has them.
#[derive(Clone, Copy)]
struct Matrix {
    record: u32,
    pieces: usize,
    /// The frames that one cube does.
    copies: usize,
    outputs: usize,
}

/// Evenly spaced rows of a port.
#[derive(Clone, Copy)]
struct Run {
    len: usize,
    record: [usize; RUN_WORDS],
}

impl Run {
    /// The run of frames that lie one after another from `start`.
    fn packed(port: usize, start: usize, len: usize) -> Self {
        Self { len, record: [port, start, 1, len] }
    }
}

/// The lengths of the runs of a frame's inputs, and of its outputs.
type Lengths = [Vec<usize>; 2];

/// Makes the card's stages. Frames of one shape share their sums.
#[derive(Default)]
pub struct Passes {
    pub table: Table,
    pub terms: Table,
    known: Memo<(FrameShape, Lengths), Vec<Matrix>>,
}

/// The most cells in a pass along a line with these rules, and the most along a side of a quarter
/// that is one pass. Sums grow exponentially with both, and faster where ends may lie. These keep
/// every sum within [`CUBE_INPUTS`].
pub fn most_cells(rules: &[CellRule]) -> [usize; 2] {
    let has_ends = rules.iter().any(|rule| matches!(rule.role, Role::MayEnd(_)));
    let fills = rules.iter().all(|rule| rule.walks.fills());
    match (has_ends, fills) {
        (false, true) => [7, 5],
        (false, false) => [5, 5],
        (true, _) => [4, 4],
    }
}

impl Coder for Passes {
    type Stage = Stage;

    fn stage(&self, crossing: &Crossing) -> Stage {
        let cells = crossing.rules.len() - 1;
        let count = cells.div_ceil(most_cells(crossing.rules)[0]);
        let mut passes: Vec<Pass> = (0..count).map(|_| Pass::default()).collect();
        // The rows so far between each two passes.
        let mut between = vec![0; count - 1];
        let ports = [crossing.inputs, crossing.outputs];
        let starts =
            ports.map(|ports| Vec::from_iter(ports.iter().map(|port| block_starts(&port.layout))));
        for (class, frames, shape) in crossing.frames() {
            let [mut before, last] =
                [0, 1].map(|end| runs(ports[end], &starts[end], crossing.carried, class));
            let lengths = [&before, &last].map(|runs| runs.iter().map(|run| run.len).collect());
            let key = (shape, lengths);
            let matrices = self
                .known
                .get(&key, || self.matrices(&key.0.circuit(crossing.free), cells, count, &key.1));
            for (index, (pass, matrix)) in passes.iter_mut().zip(matrices).enumerate() {
                let after = between.get_mut(index).map_or(last.clone(), |rows| {
                    let start = std::mem::replace(rows, *rows + frames * matrix.outputs);
                    vec![Run::packed(0, start, matrix.outputs)]
                });
                pass.frames.push(self.frames(matrix, frames, [&before, &after]));
                before = after;
            }
        }
        let [first, last] = ports.map(|ports| Vec::from_iter(ports.iter().map(states)));
        let sizes: Vec<_> = [first]
            .into_iter()
            .chain(between.iter().map(|&rows| vec![rows]))
            .chain([last])
            .collect();
        for (pass, ports) in passes.iter_mut().zip(sizes.array_windows()) {
            pass.ports = ports.clone();
        }
        Stage { passes, layout: crossing.outputs[0].layout.clone() }
    }

    /// It depends only on the level, so that all the quarters of a level run in step.
    fn is_small(&self, half: &Half, level: usize, _: [usize; 2]) -> bool {
        let lines = [&half.columns[half.left + level], &half.rows[level]];
        let inside = half.columns[half.left + level..].iter().chain(&half.rows[level..]);
        let most = inside.map(|line| most_cells(&line.rules)[1]).min().unwrap_or(0);
        lines.iter().all(|line| line.cells.len() <= most)
    }

    fn flat(&self, circuit: &Circuit, growth_bits: u32, output: &Port) -> Option<Stage> {
        assert!(growth_bits <= MOST_GROWTH_BITS, "a small quarter has few solutions");
        let ports = [circuit.zero as usize, states(output)].map(|rows| vec![rows]);
        let [before, after] = ports.each_ref().map(|rows| [Run::packed(0, 0, rows[0])]);
        let frames = self.frames(self.matrix(&expanded(circuit), &ports), 1, [&before, &after]);
        Some(Stage {
            passes: vec![Pass { frames: vec![frames], ports }],
            layout: output.layout.clone(),
        })
    }
}

impl Passes {
    fn frames(&self, matrix: Matrix, count: usize, runs: [&[Run]; 2]) -> Frames {
        let [inputs, outputs] = runs.map(|runs| {
            let words = runs.iter().flat_map(|run| run.record.map(|word| word as u32));
            self.table.push(&words.collect::<Vec<_>>())
        });
        let [pieces, copies] = [matrix.pieces as u32, matrix.copies as u32];
        let record: [_; FRAMES_WORDS] =
            [matrix.record, pieces, copies, count as u32, inputs, outputs];
        Frames { record: self.table.push(&record), count, matrix }
    }

    /// The circuit of a line of so many `cells`, in `count` passes.
    fn matrices(
        &self,
        circuit: &Circuit,
        cells: usize,
        count: usize,
        [first, last]: &Lengths,
    ) -> Vec<Matrix> {
        let mut before = first.clone();
        let matrix = |(index, stage): (usize, stages::Stage)| {
            let rows = 0..stage.ends.len() as u32;
            let sums: Vec<Sum> = rows.map(|row| collected(stage.row(row))).collect();
            let after = if index + 1 == count { last.clone() } else { vec![sums.len()] };
            self.matrix(&sums, &[std::mem::replace(&mut before, after.clone()), after])
        };
        flatten(circuit, cells, count).into_iter().enumerate().map(matrix).collect()
    }

    fn matrix(&self, sums: &[Sum], lengths: &Lengths) -> Matrix {
        let [input_entries, output_entries] = lengths.each_ref().map(|lengths| entries(lengths));
        debug_assert_eq!(sums.len(), output_entries.len());
        let pieces = pieces(sums, input_entries.len());
        let mut records = Vec::new();
        for piece in &pieces {
            let (mut terms, mut ends) = (Vec::new(), Vec::new());
            for &sum in &piece.sums {
                for &(input, factor) in &sums[sum as usize] {
                    let place = piece.inputs.binary_search(&input).expect("the piece holds it");
                    terms.extend(parts(factor).map(|part| {
                        (part << (32 - FACTOR_BITS)) as u32 | (place * ROW_THREADS) as u32
                    }));
                }
                terms.resize(terms.len().next_multiple_of(VECTOR_WORDS), 0);
                ends.push(terms.len() as u32);
            }
            let (first, vector) = (self.terms.push(&terms), VECTOR_WORDS as u32);
            let mut list: Vec<u32> =
                piece.inputs.iter().map(|&input| input_entries[input as usize]).collect();
            list.push(first / vector);
            for (&sum, end) in piece.sums.iter().zip(ends) {
                list.extend([output_entries[sum as usize], (first + end) / vector]);
            }
            let record: [_; PIECE_WORDS] =
                [piece.inputs.len() as u32, piece.sums.len() as u32, self.table.push(&list)];
            records.extend(record);
        }
        let copies = pieces.iter().map(|piece| {
            (CUBE_INPUTS / piece.inputs.len().max(1)).min(CUBE_SUMS / piece.sums.len())
        });
        Matrix {
            record: self.table.push(&records),
            pieces: pieces.len(),
            copies: copies.min().unwrap_or(1),
            outputs: sums.len(),
        }
    }
}

fn states(port: &Port) -> usize {
    port.layout.states() as usize
}

/// The first row of each block.
pub fn block_starts(layout: &Layout) -> Vec<usize> {
    starts(layout.blocks.iter().map(|block| layout.size(block).iter().product()))
}

/// Where each of some lengths starts if they are laid end to end, and where the last one ends.
pub fn starts(lengths: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut end = 0;
    let ends = lengths.into_iter().map(|len| {
        end += len;
        end
    });
    [0].into_iter().chain(ends).collect()
}

/// The states of `ports` in the frames that carry patterns of `class`.
fn runs(ports: &[Port], starts: &[Vec<usize>], carried: Option<usize>, class: usize) -> Vec<Run> {
    let mut runs = Vec::new();
    for (index, (port, starts)) in ports.iter().zip(starts).enumerate() {
        let Some(side) = carried else {
            runs.push(Run::packed(index, 0, states(port)));
            continue;
        };
        runs.extend(blocks(&port.layout, carried, class).map(|block| {
            let size = port.layout.size(&port.layout.blocks[block]);
            match side {
                LEFT => Run::packed(index, starts[block], size[RIGHT]),
                _ => Run { len: size[LEFT], record: [index, starts[block], size[RIGHT], 1] },
            }
        }));
    }
    runs
}

/// The run and the rank of each row, in one word.
fn entries(lengths: &[usize]) -> Vec<u32> {
    assert!(
        lengths.len() >> (32 - RANK_BITS) == 0 && lengths.iter().all(|len| len >> RANK_BITS == 0)
    );
    let ranks =
        |(run, &len): (u32, &usize)| (0..len as u32).map(move |rank| run << RANK_BITS | rank);
    (0..).zip(lengths).flat_map(ranks).collect()
}

/// Factors that fit a term and add up to `factor`.
fn parts(mut factor: i32) -> impl Iterator<Item = i32> {
    let most = (1 << (FACTOR_BITS - 1)) - 1;
    std::iter::from_fn(move || {
        let part = factor.clamp(-most, most);
        factor -= part;
        (part != 0).then_some(part)
    })
}

/// The sum of `terms`, with each input once.
fn collected(terms: &[Term]) -> Sum {
    let mut terms = terms.to_vec();
    terms.sort_unstable();
    let factor = |same: &[Term]| same.iter().map(|&term| 1 - 2 * (term as i32 & 1)).sum();
    let sum = terms.chunk_by(|a, b| a >> 1 == b >> 1).map(|same| (same[0] >> 1, factor(same)));
    sum.filter(|&(_, factor)| factor != 0).collect()
}

/// A small circuit's outputs as sums of its inputs.
fn expanded(circuit: &Circuit) -> Vec<Sum> {
    let mut sums = vec![Sum::new(); circuit.outputs.len()];
    for input in 0..circuit.zero {
        let mut values: Vec<i32> =
            (0..=circuit.zero).map(|value| (value == input).into()).collect();
        for &(first, second) in &circuit.sums {
            let sign = 1 - 2 * (second as i32 & 1);
            values.push(values[first as usize] + sign * values[second as usize >> 1]);
        }
        let factors = circuit.outputs.iter().map(|&value| values[value as usize]);
        let terms = sums.iter_mut().zip(factors).filter(|&(_, factor)| factor != 0);
        terms.for_each(|(sum, factor)| sum.push((input, factor)));
    }
    sums
}
