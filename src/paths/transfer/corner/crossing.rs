//! What a [stage](super::stage) does: which states enter and leave each frame, and the circuit
//! between them. Frames of the same shape recur in many classes, and share one program.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::paths::transfer::circuit::Circuit;
use crate::paths::transfer::cut::{LEFT, RIGHT};
use crate::paths::transfer::layout::{Block, Layout};
use crate::paths::transfer::rule::{CellRule, PlacedEnds};
use crate::paths::transfer::side::{Pattern, Side};
use crate::paths::transfer::tracer::{Entry, Tracer, key};

/// A vector that enters or leaves a stage, and where its strands lie along the line.
#[derive(Clone)]
pub struct Port {
    pub layout: Arc<Layout>,
    /// The line's positions of the left side's first strand, and of the middle strand.
    pub positions: [usize; 2],
    /// The strand that tells this port from the others, at its position.
    pub branch: Pattern,
}

/// What a stage does, before it is compiled.
pub struct Crossing<'a> {
    pub rules: &'a [CellRule],
    /// The line's position of the first of `rules`.
    pub start: usize,
    pub free: [u8; 2],
    /// The parity of the blue strands before the line.
    pub odd_blue: bool,
    pub inputs: &'a [Port],
    pub outputs: &'a [Port],
    /// The side that does not change, if the stage is half a line.
    pub carried: Option<usize>,
}

/// The states of a frame that differ only in their pattern on one side, within its class.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Run {
    ends: PlacedEnds,
    /// The other strands.
    fixed: Pattern,
    side: Arc<Side>,
    class: usize,
    /// The position of the side's first strand.
    position: usize,
}

impl Run {
    fn patterns(&self) -> impl Iterator<Item = Pattern> {
        self.side
            .patterns(self.class)
            .iter()
            .map(|pattern| self.fixed | pattern << (2 * self.position))
    }
}

/// All that decides a frame's program. Positions count from the first rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FrameShape {
    rules: Vec<CellRule>,
    odd_blue: bool,
    inputs: Vec<Run>,
    outputs: Vec<Run>,
}

impl FrameShape {
    pub fn circuit(&self, free: [u8; 2]) -> Circuit {
        let mut entries = Vec::new();
        for run in &self.inputs {
            for pattern in run.patterns() {
                entries.push(Entry::new(run.ends, pattern as u8 & 3, pattern >> 2, entries.len()));
            }
        }
        let cells = self.rules.len() - 1;
        if cells == 0 {
            return Circuit::identity(entries.len());
        }
        let (mut outputs, mut count) = (HashMap::new(), 0);
        for run in &self.outputs {
            for pattern in run.patterns() {
                let (sent, held) = (pattern & ((1 << (2 * cells)) - 1), pattern >> (2 * cells));
                outputs.insert((sent, key(run.ends, held as u8)), count);
                count += 1;
            }
        }
        let (outputs, sizes) = (&outputs, [entries.len(), count]);
        let locate = |sent| move |key| outputs.get(&(sent, key)).copied();
        Tracer::new(&self.rules, free).trace(entries, self.odd_blue, sizes, locate)
    }
}

impl Crossing<'_> {
    /// The circuit of a whole line. Its inputs and outputs are those of each port in turn.
    pub fn circuit(&self) -> Circuit {
        self.shape(0).circuit(self.free)
    }

    /// Each class of carried patterns that has outputs, with the number and the shape of its frames.
    pub fn frames(&self) -> impl Iterator<Item = (usize, usize, FrameShape)> {
        let counts =
            self.carried.map_or(&[1][..], |side| &self.outputs[0].layout.sides[side].sizes);
        let all =
            counts.iter().enumerate().map(|(class, &count)| (class, count, self.shape(class)));
        all.filter(|(_, _, shape)| self.carried.is_none() || !shape.outputs.is_empty())
    }

    /// The frames that carry patterns of this class.
    fn shape(&self, class: usize) -> FrameShape {
        let runs = |ports: &[Port]| {
            let mut runs = Vec::new();
            for port in ports {
                for block in blocks(&port.layout, self.carried, class) {
                    self.add_runs(port, &port.layout.blocks[block], &mut runs);
                }
            }
            runs
        };
        let left = &self.inputs[0].layout.sides[LEFT];
        let is_carried_odd = self.carried == Some(LEFT) && left.classes[class].twist & 1 == 1;
        FrameShape {
            rules: self.rules.to_vec(),
            odd_blue: self.odd_blue != is_carried_odd,
            inputs: runs(self.inputs),
            outputs: runs(self.outputs),
        }
    }

    fn add_runs(&self, port: &Port, block: &Block, runs: &mut Vec<Run>) {
        let [left, middle] = port.positions;
        let fixed = port.branch | Pattern::from(block.middle) << (2 * middle);
        let run = |side: usize, fixed: Pattern| Run {
            ends: block.ends,
            fixed: fixed >> (2 * self.start),
            side: port.layout.sides[side].clone(),
            class: block.class[side],
            position: [left, middle + 1][side] - self.start,
        };
        match self.carried {
            Some(carried) => runs.push(run(1 - carried, fixed)),
            None => {
                let lefts = port.layout.sides[LEFT].patterns(block.class[LEFT]);
                runs.extend(lefts.iter().map(|pattern| run(RIGHT, fixed | pattern << (2 * left))));
            }
        }
    }
}

/// The indices of the blocks in the frames that carry `class`.
pub fn blocks(
    layout: &Layout,
    carried: Option<usize>,
    class: usize,
) -> impl Iterator<Item = usize> {
    let (some, all) = match carried {
        Some(carried) => (&layout.groups[carried][class].blocks[..], 0..0),
        None => (&[][..], 0..layout.blocks.len()),
    };
    some.iter().copied().chain(all)
}
