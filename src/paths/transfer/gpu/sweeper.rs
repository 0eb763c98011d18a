//! Sweeps on a card, modulo one number.

use std::io::{self, Read, Write};
use std::sync::Arc;

use bytemuck::cast_slice_mut;
use cubecl::server::Handle;
use num_bigint::BigUint;

use super::card::Card;
use super::driver::{LOOPING_CUBES, Residues, Work};
use super::products;
use super::queue::{Memory, Pool, Queue};
use super::shape::{CUBE_THREADS, Shape, TILE_SIDE, TileOrder};
use super::table::{Batches, GatherTable};
use crate::Result;
use crate::paths::transfer::cut::{Cut, LEFT, RIGHT};
use crate::paths::transfer::half_row::{HalfRowCache, Transition};
use crate::paths::transfer::layout::Layout;
use crate::paths::transfer::rows::{HalfRow, RowOrder};
use crate::paths::transfer::state::State;
use crate::paths::transfer::sweeper::Sweeper;
use crate::run::Context;

/// A layer is saved in pieces of this size, so the host need not hold it. CubeCL pins a page for
/// each class of sizes that it reads, 1.3 GB for 64 MB on an H100, so the size is that of `meet`'s sums.
const PIECE_BYTES: u64 = SUMS_BYTES as u64;
const SUMS_BYTES: usize = 4 * LOOPING_CUBES * CUBE_THREADS;

/// How a sweep may use the card's memory.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub budget: f64,
    /// The tiles of the largest layer before a step on each side. Buffers of one size are reused.
    pub layer_tiles: [usize; 2],
    pub scratch_tiles: usize,
    /// The number of steps whose tables stay on the card.
    pub kept_steps: usize,
}

/// What one pass leaves on the card for the next.
pub struct Resources {
    memory: Memory,
    shape: Shape,
    allowance: Allowance,
    steps: HalfRowCache<(Handle, Batches)>,
    /// Buffers of layers, by the side that changes next.
    buffers: [Pool; 2],
    scratch: Pool,
}

/// The counts on one cut. A step leaves them as they are, so a clone shares them.
#[derive(Clone)]
pub struct Layer {
    layout: Arc<Layout>,
    /// The side that the next step changes.
    side: usize,
    tiles: Arc<Handle>,
}

impl Resources {
    pub fn new(card: &'static Card, shape: Shape, allowance: Allowance) -> Self {
        let steps = HalfRowCache::new(TILE_SIDE, allowance.kept_steps);
        let memory = Memory { card, budget: allowance.budget };
        Self {
            memory,
            shape,
            allowance,
            steps,
            buffers: Default::default(),
            scratch: Pool::default(),
        }
    }

    /// A free buffer for a layer of `tiles` before a step on `side`.
    fn buffer(&mut self, side: usize, tiles: usize) -> Result<Arc<Handle>> {
        let bytes = tiles.max(self.allowance.layer_tiles[side]) * self.shape.tile_bytes();
        self.buffers[side].take(bytes, self.memory)
    }

    /// The two buffers for the rows between stages.
    fn scratch(&mut self, tiles: usize) -> Result<[Arc<Handle>; 2]> {
        let mut take = || self.scratch.take(tiles * self.shape.tile_bytes(), self.memory);
        Ok([take()?, take()?])
    }
}

pub struct GpuSweeper<'a> {
    resources: &'a mut Resources,
    residues: Residues,
    queue: Queue,
    context: &'a Context<'a>,
}

impl<'a> GpuSweeper<'a> {
    pub fn new(
        resources: &'a mut Resources,
        modulus: u64,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        assert!((2..=1 << (resources.shape.lane_bits() - 1)).contains(&modulus));
        let residues = Residues { shape: resources.shape, modulus: modulus as u32 };
        Ok(Self { queue: Queue::new(resources.memory, 0)?, resources, residues, context })
    }

    fn download(&self, buffer: Handle) -> Result<Vec<u32>> {
        Ok(self.queue.download(buffer)?.0)
    }

    fn residue(&self, terms: impl Iterator<Item = u32>) -> BigUint {
        (terms.map(u64::from).sum::<u64>() % u64::from(self.residues.modulus)).into()
    }
}

impl Sweeper for GpuSweeper<'_> {
    type Layer = Layer;

    fn label(&self) -> String {
        let Residues { shape, modulus } = self.residues;
        format!("modulo {modulus}, gpu u{}le in tiles of {TILE_SIDE}", shape.lane_bits())
    }

    fn start(&mut self, order: &RowOrder) -> Result<Layer> {
        let layout = Arc::new(self.resources.steps.layouts.of(&order.cut_below(0)));
        let mut words = vec![0; layout.tiles() as usize * self.resources.shape.tile_words()];
        words[0] = 1;
        Ok(Layer { layout, side: LEFT, tiles: Arc::new(self.resources.memory.upload(words)?) })
    }

    fn cross_half(&mut self, layer: Layer, half_row: HalfRow) -> Result<Layer> {
        let (memory, scratch_tiles) =
            (self.resources.memory, self.resources.allowance.scratch_tiles);
        let compile = |transition: Transition| {
            let GatherTable { words, batches } = GatherTable::new(&transition, scratch_tiles)?;
            Ok((memory.upload(words)?, batches))
        };
        let step = self.resources.steps.step(half_row, &layer.layout, compile)?;
        let ((table, batches), side) = (&step.code, 1 - step.side);
        let tiles = self.resources.buffer(side, step.after.tiles() as usize)?;
        let scratch = self.resources.scratch(batches.scratch_tiles)?;

        // The queue is kept short, so that progress is true and a cancelled count stops.
        memory.card.call(|driver| driver.wait())?;
        self.context.check_cancelled()?;
        self.context.visited(step.after.states() as u64);
        for stages in &batches.launches {
            for (stage, &launch) in stages.iter().enumerate() {
                let turns = stage + 1 == stages.len();
                let source = if stage == 0 { &layer.tiles } else { &scratch[1 - stage % 2] };
                let target = if turns { &tiles } else { &scratch[stage % 2] };
                self.queue.launch(
                    Work::Gather { source, target, launch, turns, residues: self.residues },
                    table,
                )?;
            }
        }
        Ok(Layer { layout: step.after.clone(), side, tiles })
    }

    fn meet(&mut self, order: &RowOrder, layers: [&Layer; 2]) -> Result<BigUint> {
        let (words, count) = products::table(&order.problem, layers.map(|layer| &*layer.layout));
        let table = self.resources.memory.upload(words)?;
        let sums = self.resources.memory.empty(SUMS_BYTES)?;
        self.queue.launch(
            Work::Multiply {
                layers: layers.map(|layer| &*layer.tiles),
                sums: &sums,
                count,
                residues: self.residues,
            },
            &table,
        )?;
        Ok(self.residue(self.download(sums)?.into_iter()))
    }

    fn sum(&mut self, layer: &Layer, states: impl Iterator<Item = State>) -> Result<BigUint> {
        let (order, side) = (TileOrder::new(&layer.layout, 1 - layer.side), TILE_SIDE);
        let address = |state: State| {
            let (block, ranks) = state.locate(&layer.layout)?;
            let place = ranks[layer.side] % side * side + ranks[RIGHT - layer.side] % side;
            Some((
                [order.tile(block, ranks.map(|rank| rank / side)) as u32, place as u32],
                state.negative,
            ))
        };
        let (addresses, signs): (Vec<_>, Vec<_>) = states.filter_map(address).unzip();
        let table = self.resources.memory.upload(addresses.into_flattened())?;
        let picked = self.resources.memory.empty(4 * signs.len())?;
        self.queue.launch(
            Work::Pick {
                layer: &layer.tiles,
                picked: &picked,
                count: signs.len() as u32,
                shape: self.residues.shape,
            },
            &table,
        )?;
        let signed =
            |(value, negative)| if negative { self.residues.modulus - value } else { value };
        Ok(self.residue(self.download(picked)?.into_iter().zip(signs).map(signed)))
    }

    fn bytes(&self, layer: &Layer) -> usize {
        layer.layout.tiles() as usize * self.resources.shape.tile_bytes()
    }

    fn write(&self, layer: &Layer, file: &mut dyn Write) -> io::Result<()> {
        let (bytes, size) = (self.bytes(layer) as u64, layer.tiles.size());
        (0..bytes).step_by(PIECE_BYTES as usize).try_for_each(|start| {
            let piece = Handle::clone(&layer.tiles)
                .offset_start(start)
                .offset_end(size - bytes.min(start + PIECE_BYTES));
            file.write_all(bytemuck::cast_slice(&self.download(piece).map_err(io::Error::other)?))
        })
    }

    fn read(&mut self, cut: &Cut, file: &mut dyn Read) -> io::Result<Layer> {
        let layout = Arc::new(self.resources.steps.layouts.of(cut));
        let runner = self.context.runner();
        let length = layout.tiles() as usize * self.resources.shape.tile_words();
        // CubeCL copies what it uploads.
        runner.require_memory("a saved layer", 8.0 * length as f64).map_err(io::Error::other)?;
        let mut words = vec![0; length];
        file.read_exact(cast_slice_mut(&mut words))?;
        let tiles = Arc::new(self.resources.memory.upload(words).map_err(io::Error::other)?);
        Ok(Layer { layout, side: LEFT, tiles })
    }
}
