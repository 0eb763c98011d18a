//! Runs a schedule on the card, in as many words as the counts need.
//!
//! Every line starts with one word. When the card reports a carry that did not fit, that line and
//! all after it get one more, and the spoilt work is done again. That soon stops happening.

use std::sync::Arc;

use cubecl::server::Handle;
use num_bigint::BigInt;

use super::kernels::{ROW_BYTES, Rows};
use super::schedule::{Launch, Schedule, lines};
use crate::paths::transfer::corner::parts::{
    GPU_LANES, Item, ItemList, Lanes, Place, Seam, count_item, needs_red, sign_of,
};
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::gpu::driver::Work;
use crate::paths::transfer::gpu::queue::{Memory, Pool, Queue};
use crate::paths::transfer::rule::Strand;
use crate::paths::transfer::side::Pattern;
use crate::run::Context;
use crate::{Error, Result};

/// The cubes that share each word of a dot product.
pub const PRODUCT_CUBES: usize = 256;

pub struct CardLanes {
    seam: Arc<Seam>,
    schedule: Arc<Schedule>,
    memory: Memory,
    queue: Queue,
    table: Handle,
    terms: Handle,
    /// A multiple of the modulus, if there is one, over 2^30 and at most 2^31.
    modulus: Option<u32>,
    /// The words of a number after each line.
    words: Vec<usize>,
    /// For the vectors that are kept and for those between launches: buffers, and the most rows.
    pools: [(Pool, usize); 2],
}

/// Why an item was given up.
pub enum Stop {
    /// A left quarter overflowed. It now has another word, and the item must start again.
    Spoilt,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Some vectors on the card, word by word from the lowest.
#[derive(Clone)]
pub struct Vectors {
    buffer: Arc<Handle>,
    rows: usize,
    words: usize,
    /// The first row of the vector for each strand.
    starts: [usize; 3],
}

impl Vectors {
    /// The buffer, and where the vector for `strand` lies there.
    fn of(&self, strand: Strand) -> (&Handle, Rows) {
        let numbers = [self.starts[usize::from(strand)], self.rows, self.words];
        let [first, word_step, words] = numbers.map(|number| number as u32);
        (&self.buffer, Rows { first, word_step, words })
    }
}

impl CardLanes {
    pub fn new(
        seam: &Arc<Seam>,
        modulus: Option<u64>,
        memory: Memory,
        context: &Context,
    ) -> Result<Self> {
        let (schedule, [table, terms]) = Schedule::new(seam, context)?;
        Ok(Self {
            seam: seam.clone(),
            pools: schedule.most_rows().map(|rows| (Pool::default(), rows)),
            schedule: Arc::new(schedule),
            memory,
            queue: Queue::new(memory, lines(seam))?,
            table: memory.upload(table)?,
            terms: memory.upload(terms)?,
            modulus: modulus.map(|modulus| ((1 << 31) / modulus * modulus) as u32),
            words: vec![1; lines(seam)],
        })
    }

    pub fn count(&mut self, list: &ItemList, item: Item, context: &Context) -> Result<BigInt> {
        loop {
            match count_item(self, list, item, context) {
                Ok(count) => return Ok(count),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Spoilt) => {}
            }
        }
    }

    fn vectors(&mut self, rows: usize, words: usize, is_kept: bool) -> Result<Vectors> {
        let (pool, most_rows) = &mut self.pools[usize::from(!is_kept)];
        assert!(rows <= *most_rows && u32::try_from(*most_rows).is_ok());
        let buffer = pool.take((*most_rows).max(1) * words * ROW_BYTES, self.memory)?;
        Ok(Vectors { buffer, rows, words, starts: [0; 3] })
    }

    fn run(
        &mut self,
        launches: &[Launch],
        (vectors, mut strand): (&Vectors, Strand),
    ) -> Result<Vectors> {
        let mut before = vectors.clone();
        for (index, &launch) in launches.iter().enumerate() {
            let after =
                self.vectors(launch.rows, self.words[launch.line], index + 1 == launches.len())?;
            let (source, target) = (before.of(std::mem::take(&mut strand)), after.of(0));
            let work =
                Work::AddUp { source, target, terms: &self.terms, launch, modulus: self.modulus };
            self.queue.launch(work, &self.table)?;
            before = after;
        }
        Ok(before)
    }

    /// Gives `line` another word, and lowers the flags.
    fn widen(&mut self, line: usize) -> Result<()> {
        let wanted = self.words[line] + 1;
        self.words[line..].iter_mut().for_each(|words| *words = wanted.max(*words));
        self.queue = Queue::new(self.memory, self.words.len())?;
        Ok(())
    }
}

impl Lanes for CardLanes {
    const LANES: usize = GPU_LANES;

    type Swept = Vectors;
    type Stop = Stop;

    fn start(&mut self, first: Place) -> Result<Vectors, Stop> {
        let rows = self.schedule.rows[&first];
        // The first state has no strands and no ends.
        let words = (0..rows * GPU_LANES).map(|index| u32::from(index < GPU_LANES)).collect();
        Ok(Vectors { buffer: Arc::new(self.memory.upload(words)?), rows, words: 1, starts: [0; 3] })
    }

    fn cross(&mut self, place: Place, before: (&Vectors, Strand)) -> Result<Vectors, Stop> {
        let schedule = self.schedule.clone();
        let crossing = &schedule.crossings[&place];
        Ok(Vectors { starts: crossing.starts, ..self.run(&crossing.launches, before)? })
    }

    fn join(
        &mut self,
        batch: Option<Vectors>,
        lane: usize,
        place: Place,
        (before, strand): (&Vectors, Strand),
    ) -> Result<Vectors, Stop> {
        let rows = self.schedule.rows[&place];
        let batch = batch.map_or_else(|| self.vectors(rows, before.words, true), Ok)?;
        let work = Work::CopyLane { source: before.of(strand), target: batch.of(0), rows, lane };
        self.queue.launch(work, &self.table)?;
        Ok(batch)
    }

    fn meet(
        &mut self,
        lefts: &[(&Vectors, Strand)],
        class: Class,
        xs: &[Pattern],
        context: &Context,
    ) -> Result<BigInt, Stop> {
        let schedule = self.schedule.clone();
        let Some(meeting) = schedule.meetings.get(&class) else { return Ok(BigInt::ZERO) };
        let products =
            meeting.red_products.filter(|_| needs_red(&self.seam, xs)).unwrap_or(meeting.products);
        let negative = xs.iter().rev().fold(0, |bits, &x| bits << 1 | u32::from(sign_of(x) < 0));
        loop {
            let quarters = meeting.quarters.iter().zip(lefts);
            let halves = quarters
                .map(|(launches, &left)| self.run(launches, left))
                .collect::<Result<Vec<_>>>()?;
            let halves = [&halves[0], &halves[halves.len() - 1]];
            let places = halves[0].words + halves[1].words - 1;
            // A cube adds 32 lanes of its terms. Each is under 2^32 times a weight of at most 8.
            assert!(products.count.div_ceil(PRODUCT_CUBES) * places < 1 << 22);
            let sums = self.memory.empty(places * PRODUCT_CUBES * 2 * size_of::<i64>())?;
            let work = Work::Meet {
                halves: halves.map(|half| half.of(0)),
                sums: &sums,
                products,
                used: xs.len(),
                negative,
            };
            self.queue.launch(work, &self.table)?;
            let (sums, overflow) = self.queue.download(sums)?;
            let Some(line) = overflow else {
                let rows = meeting.quarters.iter().flatten().map(|launch| launch.rows);
                context.visited((rows.sum::<usize>() * GPU_LANES) as u64);
                return Ok(total(&bytemuck::pod_collect_to_vec(&sums)));
            };
            self.widen(line)?;
            if line < self.seam.left() {
                return Err(Stop::Spoilt);
            }
        }
    }

    fn recycle(&mut self, _: Vectors) {}
}

/// Adds up what the cubes of a dot product leave.
fn total(sums: &[[i64; 2]]) -> BigInt {
    sums.chunks(PRODUCT_CUBES).rev().fold(BigInt::ZERO, |total, cubes| {
        let [low, high] =
            [0, 1].map(|word| cubes.iter().map(|sums| i128::from(sums[word])).sum::<i128>());
        (total << 32) + (low + (high << 32))
    })
}
