//! One pass over a vector: a line of cells, or half of a long one.
//!
//! A stage copies its input into *frames* and runs a program in each. A short line has one frame.
//! Half a line has one for each pattern on the side that it carries, as in the row sweep, which
//! keeps frames in cache and programs small. The outputs stay where the programs leave them, and
//! the next stage finds them by [`Stage::addresses`].

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::compile::{Coder, WHOLE_LINE_CELLS};
use super::crossing::{Crossing, FrameShape, Port, blocks};
use super::half::{Half, Line};
use super::memo::Memo;
use crate::paths::transfer::circuit::Circuit;
use crate::paths::transfer::cpu::Program;
use crate::paths::transfer::cut::{LEFT, RIGHT};
use crate::paths::transfer::layout::Layout;
use crate::paths::transfer::rule::growth_bits;

/// A quarter is one program while that has at most this many inputs and this growth.
pub const FLAT_INPUTS: usize = 400;
const FLAT_GROWTH_BITS: u32 = 16;

/// The most bits that any program of `half` adds to a counter.
pub fn most_growth_bits(half: &Half) -> u32 {
    let longest = |line: &Line| {
        let cells = line.rules.len() - 1;
        if cells <= WHOLE_LINE_CELLS { cells } else { (line.middle + 1).max(cells - line.middle) }
    };
    let cells = half.columns.iter().chain(&half.rows).map(longest).max().unwrap_or(0);
    FLAT_GROWTH_BITS.max(growth_bits(cells as u32, &half.problem))
}

/// A program, and the most bits that it adds to a counter.
pub struct FrameProgram {
    pub program: Program,
    pub growth_bits: u32,
}

/// Makes the processor's stages. Frames of one shape share a program.
#[derive(Default)]
pub struct Programs(Memo<FrameShape, Arc<FrameProgram>>);

impl Coder for Programs {
    type Stage = Stage;

    fn stage(&self, crossing: &Crossing) -> Stage {
        let compile = |shape: FrameShape| {
            self.0.get(&shape, || {
                let program = Program::scheduled(&shape.circuit(crossing.free));
                Arc::new(FrameProgram { growth_bits: program.growth_bits(), program })
            })
        };
        let frames = crossing.frames().map(|(class, count, shape)| (class, count, compile(shape)));
        Stage::new(crossing.outputs, crossing.carried, frames)
    }

    fn is_small(&self, half: &Half, _: usize, states: [usize; 2]) -> bool {
        // Weights would overflow the coefficients that a circuit is simplified by.
        states[0].max(states[1]) <= FLAT_INPUTS && half.problem.empty_weight <= 1
    }

    fn flat(&self, circuit: &Circuit, growth_bits: u32, output: &Port) -> Option<Stage> {
        (growth_bits <= FLAT_GROWTH_BITS).then(|| {
            let code = Arc::new(FrameProgram { program: Program::scheduled(circuit), growth_bits });
            Stage::new(std::slice::from_ref(output), None, [(0, 1, code)].into_iter())
        })
    }
}

/// The frames that run one program.
pub struct Frames {
    pub code: Arc<FrameProgram>,
    /// The class of their carried patterns.
    class: usize,
    pub count: usize,
    /// The first slot of the first.
    pub start: usize,
}

/// Where a block of an output lies.
#[derive(Clone, Copy, Default)]
struct BlockAddress {
    /// Its frames.
    frames: u32,
    /// Its first place among their program's outputs.
    output: u32,
    /// The number of patterns on each side.
    size: [u32; 2],
}

struct Output {
    layout: Arc<Layout>,
    blocks: Vec<BlockAddress>,
    /// Its places among the program's outputs, if there is one frame.
    places: Range<usize>,
    /// Otherwise, its slots in order, if a whole line reads them.
    slots: OnceLock<Vec<u32>>,
}

/// A compiled [`Crossing`].
pub struct Stage {
    carried: Option<usize>,
    pub frames: Vec<Frames>,
    /// The slots of all the frames.
    pub slots: usize,
    outputs: Vec<Output>,
}

impl Stage {
    /// The stage of these `frames`, each given by its carried class, its count and its program.
    /// A program has the outputs of each port in turn.
    fn new(
        ports: &[Port],
        carried: Option<usize>,
        frames: impl Iterator<Item = (usize, usize, Arc<FrameProgram>)>,
    ) -> Self {
        let output = |Port { layout, .. }: &Port| Output {
            layout: layout.clone(),
            blocks: vec![BlockAddress::default(); layout.blocks.len()],
            places: 0..0,
            slots: OnceLock::new(),
        };
        let mut stage = Self {
            carried,
            frames: Vec::new(),
            slots: 0,
            outputs: ports.iter().map(output).collect(),
        };
        for (class, count, code) in frames {
            let mut place = 0;
            for Output { layout, blocks: addresses, places, .. } in &mut stage.outputs {
                places.start = place;
                for block in blocks(layout, carried, class) {
                    let size = layout.size(&layout.blocks[block]);
                    addresses[block] = BlockAddress {
                        frames: stage.frames.len() as u32,
                        output: place as u32,
                        size: size.map(|size| size as u32),
                    };
                    place += size[LEFT] * size[RIGHT] / count;
                }
                places.end = place;
            }
            debug_assert_eq!(place, code.program.outputs.len());
            let start = stage.slots;
            stage.slots += count * code.program.slots();
            stage.frames.push(Frames { code, class, count, start });
        }
        assert!(u32::try_from(stage.slots).is_ok(), "a vector this long would not fit in memory");
        stage
    }

    pub fn layout(&self, port: usize) -> &Layout {
        &self.outputs[port].layout
    }

    /// Appends the slots of the states in a block of an output, for these ranks on each side, by
    /// left rank and then right.
    #[inline]
    pub fn addresses(
        &self,
        port: usize,
        block: usize,
        [lefts, rights]: [Range<usize>; 2],
        slots: &mut Vec<u32>,
    ) {
        let BlockAddress { frames, output, size } = self.outputs[port].blocks[block];
        let Frames { code, start, .. } = &self.frames[frames as usize];
        let (outputs, stride) = (&code.program.outputs[output as usize..], code.program.slots());
        for left in lefts {
            match self.carried {
                None => {
                    slots.extend_from_slice(&outputs[left * size[RIGHT] as usize..][rights.clone()])
                }
                Some(LEFT) => {
                    let frame = (start + left * stride) as u32;
                    slots.extend(outputs[rights.clone()].iter().map(|slot| frame + slot));
                }
                Some(_) => {
                    let first = start + outputs[left] as usize;
                    slots.extend(rights.clone().map(|right| (first + right * stride) as u32));
                }
            }
        }
    }

    /// The slots of all the states of an output, in order.
    #[inline]
    pub fn all_slots(&self, port: usize) -> &[u32] {
        let Output { blocks, places, slots, .. } = &self.outputs[port];
        if self.carried.is_none() {
            return &self.frames[0].code.program.outputs[places.clone()];
        }
        slots.get_or_init(|| {
            let mut slots = Vec::new();
            for (block, address) in blocks.iter().enumerate() {
                self.addresses(port, block, address.size.map(|size| 0..size as usize), &mut slots);
            }
            slots
        })
    }

    /// Whether it is a whole line, in one frame.
    pub fn is_whole(&self) -> bool {
        self.carried.is_none()
    }

    /// Appends where each input of `frames` lies in an output of `source`, if this stage is half
    /// a line. The side that it carries is the one that `source` changed.
    pub fn reads<'a>(
        &self,
        frames: &Frames,
        source: &'a Self,
        port: usize,
        reads: &mut Vec<Read<'a>>,
    ) {
        debug_assert!(self.carried.is_some() && self.carried != source.carried);
        let Output { layout, blocks: addresses, .. } = &source.outputs[port];
        let changed = usize::from(self.carried == Some(LEFT));
        for block in blocks(layout, self.carried, frames.class) {
            let BlockAddress { frames: from, output, size } = addresses[block];
            let Frames { code, start, .. } = &source.frames[from as usize];
            // Only a first half, which carries the right side, can follow a whole line.
            let (stride, step) =
                if source.is_whole() { (0, frames.count) } else { (code.program.slots(), 0) };
            reads.extend((0..size[changed] as usize).map(|rank| Read {
                start: (start + rank * stride) as u32,
                by_frame: &code.program.outputs[output as usize + rank * step..],
            }));
        }
    }
}

/// Where the frames of one program find one of their inputs.
#[derive(Clone, Copy)]
pub struct Read<'a> {
    start: u32,
    by_frame: &'a [u32],
}

impl Read<'_> {
    #[inline(always)]
    pub fn slot(self, frame: usize) -> u32 {
        self.start + self.by_frame[frame]
    }
}
