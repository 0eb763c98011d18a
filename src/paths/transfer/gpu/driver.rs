//! The calls into CubeCL, the same for CUDA and Vulkan.

use cubecl::bytes::Bytes;
use cubecl::prelude::*;
use cubecl::server::{Handle, ServerError};

use super::corner::kernels::{self as corner, Rows, RowsLaunch};
use super::corner::{self as corner_plan, PRODUCT_CUBES, Products};
use super::kernels::{gather, multiply, pick};
use super::shape::{CUBE_THREADS, Shape, VECTOR_WORDS};
use super::table::Launch;

/// Larger buffers get memory of their own, as CubeCL's shared pages are up to a quarter of the card.
pub const SHARED_BUFFER_BYTES: usize = 1 << 18;
/// The cubes of a launch that loops over its work.
pub const LOOPING_CUBES: usize = 1024;

/// The most cubes along one side of a launch that every card takes.
pub const MAX_CUBES: usize = 65_535;

/// The residues of a row sweep.
#[derive(Clone, Copy)]
pub struct Residues {
    pub shape: Shape,
    pub modulus: u32,
}

/// A buffer, and where a vector of the corner transfer matrix lies in it.
type Placed<'a> = (&'a Handle, Rows);

/// A kernel, and the buffers that it works on.
pub enum Work<'a> {
    Gather {
        source: &'a Handle,
        target: &'a Handle,
        launch: Launch,
        turns: bool,
        residues: Residues,
    },
    Multiply {
        layers: [&'a Handle; 2],
        sums: &'a Handle,
        count: u32,
        residues: Residues,
    },
    Pick {
        layer: &'a Handle,
        picked: &'a Handle,
        count: u32,
        shape: Shape,
    },
    AddUp {
        source: Placed<'a>,
        target: Placed<'a>,
        terms: &'a Handle,
        launch: corner_plan::Launch,
        modulus: Option<u32>,
    },
    CopyLane {
        source: Placed<'a>,
        target: Placed<'a>,
        rows: usize,
        lane: usize,
    },
    Meet {
        halves: [Placed<'a>; 2],
        sums: &'a Handle,
        products: Products,
        used: usize,
        negative: u32,
    },
}

/// A card's driver. Calls are queued, and may panic.
pub trait Driver: Send {
    /// A buffer of `bytes`, which holds `words` if there are any.
    fn allocate(&self, bytes: usize, words: Option<Vec<u32>>) -> Result<Handle, ServerError>;
    /// The bytes in live buffers, and those taken from the card.
    fn usage(&self) -> Result<(u64, u64), ServerError>;
    /// Gives unused buffers back to the card.
    fn release(&self) -> Result<(), ServerError>;
    fn read(&self, buffers: Vec<Handle>) -> Result<Vec<Bytes>, ServerError>;
    fn launch(&self, work: Work, table: &Handle, receipts: &Handle);
    fn wait(&self) -> Result<(), ServerError>;
}

impl<R: Runtime> Driver for ComputeClient<R> {
    fn allocate(&self, bytes: usize, words: Option<Vec<u32>>) -> Result<Handle, ServerError> {
        let make = |words: Option<Vec<u32>>| match words {
            Some(words) => self.create(Bytes::from_elems(words)),
            None => self.empty(bytes),
        };
        if bytes <= SHARED_BUFFER_BYTES {
            return Ok(make(words));
        }
        let buffer = self.memory_persistent_allocation(words, make)?;
        // A handle is given out even if there is no memory behind it.
        self.get_resource(buffer.clone()).map(|_| buffer)
    }

    fn usage(&self) -> Result<(u64, u64), ServerError> {
        self.memory_usage().map(|usage| (usage.bytes_in_use, usage.bytes_reserved))
    }

    fn release(&self) -> Result<(), ServerError> {
        self.wait()?;
        self.memory_cleanup();
        self.flush()?;
        self.wait()
    }

    fn read(&self, buffers: Vec<Handle>) -> Result<Vec<Bytes>, ServerError> {
        cubecl::future::block_on(self.read_async(buffers))
    }

    fn wait(&self) -> Result<(), ServerError> {
        cubecl::future::block_on(self.sync())
    }

    fn launch(&self, work: Work, table: &Handle, receipts: &Handle) {
        let layers = match work {
            Work::Gather { source, target, .. } => [source, target],
            Work::Multiply { layers, .. } => layers,
            Work::Pick { layer, .. } => [layer; 2],
            Work::AddUp { source, target, .. } | Work::CopyLane { source, target, .. } => {
                [source.0, target.0]
            }
            Work::Meet { halves, .. } => halves.map(|half| half.0),
        };
        // 32-bit indices would wrap without a word.
        let is_wide = layers.iter().any(|layer| layer.size() / 4 > u32::MAX.into());
        let address = if is_wide { AddressType::U64 } else { AddressType::U32 };
        let looping = CubeCount::new_1d(LOOPING_CUBES as u32);
        let cube = CubeDim::new_1d(CUBE_THREADS as u32);
        // SAFETY: each array's length is its buffer's. The kernels index only by their tables, which
        // are made from the layouts that the buffers were sized for.
        unsafe {
            let array = |buffer: &Handle, words: usize| {
                ArrayArg::from_raw_parts(buffer.clone(), buffer.size() as usize / 4 / words)
            };
            let (table, receipts) = (array(table, 1), array(receipts, 1));
            let rows = |(_, rows): Placed| RowsLaunch::new(rows.first, rows.word_step, rows.words);
            match work {
                Work::Gather {
                    source,
                    target,
                    launch,
                    turns,
                    residues: Residues { shape, modulus },
                } => gather::launch_unchecked(
                    self,
                    CubeCount::new_2d(launch.height.max(1), launch.strips),
                    cube,
                    address,
                    array(source, VECTOR_WORDS),
                    array(target, VECTOR_WORDS),
                    table,
                    receipts,
                    launch.records,
                    shape.splat(modulus),
                    shape,
                    turns,
                ),
                Work::Multiply {
                    layers: [upper, lower],
                    sums,
                    count,
                    residues: Residues { shape, modulus },
                } => multiply::launch_unchecked(
                    self,
                    looping,
                    cube,
                    address,
                    array(upper, 1),
                    array(lower, 1),
                    table,
                    array(sums, 1),
                    receipts,
                    count,
                    modulus,
                    shape,
                ),
                Work::Pick { layer, picked, count, shape } => pick::launch_unchecked(
                    self,
                    looping,
                    cube,
                    address,
                    array(layer, 1),
                    table,
                    array(picked, 1),
                    receipts,
                    count,
                    shape,
                ),
                Work::AddUp { source, target, terms, launch, modulus } => {
                    let height = launch.cubes.div_ceil(MAX_CUBES as u32).max(1);
                    corner::add_up::launch_unchecked(
                        self,
                        CubeCount::new_2d(launch.cubes.div_ceil(height).max(1), height),
                        cube,
                        address,
                        array(source.0, VECTOR_WORDS),
                        array(target.0, VECTOR_WORDS),
                        table,
                        array(terms, VECTOR_WORDS),
                        receipts,
                        rows(source),
                        rows(target),
                        launch.groups,
                        launch.cubes,
                        launch.line as u32,
                        modulus.unwrap_or(0),
                        modulus.map_or(0, |modulus| ((1 << 60) / u64::from(modulus)) as i32),
                        modulus.is_some(),
                    )
                }
                Work::CopyLane { source, target, rows: count, lane } => {
                    let cubes = count.div_ceil(CUBE_THREADS).clamp(1, LOOPING_CUBES);
                    corner::copy_lane::launch_unchecked(
                        self,
                        CubeCount::new_2d(cubes as u32, source.1.words),
                        cube,
                        address,
                        array(source.0, 1),
                        array(target.0, 1),
                        receipts,
                        rows(source),
                        rows(target),
                        count as u32,
                        lane as u32,
                    )
                }
                Work::Meet { halves: [upper, lower], sums, products, used, negative } => {
                    corner::multiply::launch_unchecked(
                        self,
                        CubeCount::new_2d(upper.1.words + lower.1.words - 1, PRODUCT_CUBES as u32),
                        cube,
                        address,
                        array(upper.0, 1),
                        array(lower.0, 1),
                        table,
                        array(sums, 2),
                        receipts,
                        rows(upper),
                        rows(lower),
                        products.first,
                        products.count as u32,
                        used as u32,
                        negative,
                    )
                }
            }
        }
    }
}
