//! Lists the launches that cross each column and apply each right quarter.
//!
//! The processor takes the hook recursion depth first, to stay in cache. A card takes it breadth
//! first, to have enough work at once: all the columns of one level, then those of the next, and
//! back up through the rows. The calls of one quarter lie side by side, and share its tables.

use std::sync::Arc;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::kernels::{GROUP_WORDS, MOST_WEIGHT, PORT_WORDS, PORTS, PRODUCT_WORDS};
use super::passes::{Pass, Passes, Stage, Table, block_starts, starts};
use crate::Result;
use crate::paths::transfer::corner::parts::{
    Column, Compiler, Place, Quarter, Seam, joins, needs_red, signs,
};
use crate::paths::transfer::cut::Class;
use crate::paths::transfer::layout::Layout;
use crate::run::Context;

/// One pass of all the calls at a line.
#[derive(Clone, Copy)]
pub struct Launch {
    /// Where the table lists each cube's group.
    pub groups: u32,
    pub cubes: u32,
    /// The rows that it writes.
    pub rows: usize,
    /// Lines are numbered in the order that they are crossed, in which counts grow.
    pub line: usize,
}

/// A column of a left quarter.
pub struct Crossing {
    pub launches: Vec<Launch>,
    /// The first row of the vector for each strand that it sends.
    pub starts: [usize; 3],
}

/// Where the table lists the terms of a dot product, and their number.
#[derive(Clone, Copy)]
pub struct Products {
    pub first: u32,
    pub count: usize,
}

/// What is done for the x of one class, once the left quarters are swept.
pub struct Meeting {
    /// The right quarter of each half.
    pub quarters: Vec<Vec<Launch>>,
    pub products: Products,
    /// The same where y must start with a red strand.
    pub red_products: Option<Products>,
}

/// All that the card will do for a seam.
pub struct Schedule {
    pub crossings: HashMap<Place, Crossing>,
    pub meetings: HashMap<Class, Meeting>,
    /// The rows of the vector before each column of the left quarters, and after the last.
    pub rows: HashMap<Place, usize>,
}

/// The number of lines that launches can name.
pub fn lines(seam: &Seam) -> usize {
    2 * seam.problem().board.cols() + 1
}

impl Schedule {
    /// The schedule, its table and its terms.
    pub fn new(seam: &Arc<Seam>, context: &Context) -> Result<(Self, [Vec<u32>; 2])> {
        let compiler = Compiler::new(seam.clone(), Passes::default());
        let table = &compiler.coder.table;
        let mut places = Vec::new();
        for (col, classes) in seam.work.iter().enumerate() {
            for &class in classes.keys() {
                places.extend(seam.whole_halves.clone().map(|half| Place { half, col, class }));
            }
        }
        let rows =
            places.iter().map(|&place| (place, compiler.input(place).layout.states() as usize));
        let rows = rows.collect();

        let cross = |&place: &Place| {
            context.check_cancelled()?;
            Ok((place, crossing(&compiler.column(place), place.col, table)))
        };
        let meet = |(&class, _): (&Class, _)| {
            let quarters = compiler.right_quarters(class)?;
            let layouts = [0, quarters.len() - 1].map(|index| &*quarters[index].last().layout);
            let list = |needs_red| products(seam, layouts, class, needs_red, table);
            let meeting = Meeting {
                quarters: quarters.iter().map(|quarter| launches(quarter, seam, table)).collect(),
                products: list(false),
                red_products: (class == seam.empty_class() && needs_red(seam, &[0]))
                    .then(|| list(true)),
            };
            Some(context.check_cancelled().map(|()| (class, meeting)))
        };
        let columns = places.par_iter().filter(|place| place.col < seam.left());
        let crossings = columns.map(cross).collect::<Result<Vec<_>>>()?.into_iter().collect();
        let classes = seam.work[seam.left()].par_iter();
        let meetings = classes.filter_map(meet).collect::<Result<Vec<_>>>()?.into_iter().collect();
        let Passes { table, terms, .. } = compiler.coder;
        Ok((Self { crossings, meetings, rows }, [table, terms].map(Table::into_words)))
    }

    /// The rows of the longest vector that is kept, and of the longest between two launches.
    pub fn most_rows(&self) -> [usize; 2] {
        let columns = self.crossings.values().map(|crossing| &crossing.launches);
        let quarters = self.meetings.values().flat_map(|meeting| &meeting.quarters);
        let mut most = [self.rows.values().copied().max().unwrap_or(0), 0];
        for launches in columns.chain(quarters) {
            for (index, launch) in launches.iter().enumerate() {
                let most = &mut most[usize::from(index + 1 < launches.len())];
                *most = launch.rows.max(*most);
            }
        }
        most
    }
}

/// The calls of one line that have the same stages.
struct Calls<'a> {
    stages: &'a [Stage],
    count: usize,
    /// Where the first call has each of its inputs, and each of its outputs.
    starts: [Vec<usize>; 2],
}

fn passes(stages: &[Stage]) -> impl DoubleEndedIterator<Item = &Pass> {
    stages.iter().flat_map(|stage| &stage.passes)
}

/// The rows of each vector that some stages write.
fn outputs(stages: &[Stage]) -> &[usize] {
    &passes(stages).next_back().expect("a stage has a pass").ports[1]
}

/// The launches that cross a line in all of `calls`, which write so many `rows`.
fn cross(calls: &[Calls], rows: usize, line: usize, table: &Table) -> Vec<Launch> {
    let count = passes(calls[0].stages).count();
    let mut inputs: Vec<_> = calls.iter().map(|calls| calls.starts[0].clone()).collect();
    let launch = |index| {
        let (mut groups, mut between) = (Vec::new(), 0);
        for (calls, inputs) in calls.iter().zip(&mut inputs) {
            let pass = passes(calls.stages).nth(index).expect("a line has as many in every class");
            let outputs = if index + 1 == count { calls.starts[1].clone() } else { vec![between] };
            between += calls.count * pass.ports[1][0];
            let mut ports = [[[0; PORT_WORDS]; PORTS]; 2];
            for ((ports, starts), rows) in
                ports.iter_mut().zip([&*inputs, &outputs]).zip(&pass.ports)
            {
                let records =
                    starts.iter().zip(rows).map(|(&start, &rows)| [start as u32, rows as u32]);
                ports.iter_mut().zip(records).for_each(|(port, record)| *port = record);
            }
            let ports = table.push(ports.as_flattened().as_flattened());
            for frames in &pass.frames {
                let group: [_; GROUP_WORDS] =
                    [groups.len() as u32, frames.record, calls.count as u32, ports];
                groups.resize(groups.len() + frames.cubes(calls.count), table.push(&group));
            }
            *inputs = outputs;
        }
        let rows = if index + 1 == count { rows } else { between };
        Launch { groups: table.push(&groups), cubes: groups.len() as u32, rows, line }
    };
    (0..count).map(launch).collect()
}

fn crossing(column: &Column<Stage>, col: usize, table: &Table) -> Crossing {
    let outputs = starts(outputs(&column.stages).iter().copied());
    let mut starts = [0; 3];
    column
        .strands
        .iter()
        .zip(&outputs)
        .for_each(|(&strand, &start)| starts[usize::from(strand)] = start);
    let rows = outputs[column.strands.len()];
    let call = Calls { stages: &column.stages, count: 1, starts: [vec![0], outputs] };
    Crossing { launches: cross(&[call], rows, col, table), starts }
}

/// The calls of one quarter at its level.
struct Node<'a> {
    quarter: &'a Quarter<Stage>,
    count: usize,
    /// For each inner quarter, its node in the next level and the first of its calls that are this one's.
    inner: Vec<(usize, usize)>,
}

impl Node<'_> {
    /// The rows of a call's input, and of its output.
    fn rows(&self) -> [usize; 2] {
        let last = std::slice::from_ref(self.quarter.last());
        [self.quarter.column[0].passes[0].ports[0][0], outputs(last)[0]]
    }
}

fn levels(top: &Quarter<Stage>) -> Vec<Vec<Node<'_>>> {
    let mut levels = Vec::new();
    let mut level = vec![Node { quarter: top, count: 1, inner: Vec::new() }];
    while !level.is_empty() {
        let mut next: Vec<Node> = Vec::new();
        for node in &mut level {
            for quarter in &node.quarter.inner {
                let known = next.iter().position(|other| std::ptr::eq(other.quarter, &**quarter));
                let index = known.unwrap_or_else(|| {
                    next.push(Node { quarter, count: 0, inner: Vec::new() });
                    next.len() - 1
                });
                node.inner.push((index, next[index].count));
                next[index].count += node.count;
            }
        }
        levels.push(std::mem::replace(&mut level, next));
    }
    levels
}

fn launches(top: &Quarter<Stage>, seam: &Seam, table: &Table) -> Vec<Launch> {
    let levels = levels(top);
    // Where each node's inputs start in its level, and where its outputs do.
    let both = |level: &Vec<Node>| {
        [0, 1].map(|end| starts(level.iter().map(|node| node.count * node.rows()[end])))
    };
    let starts: Vec<_> = levels.iter().map(both).collect();
    let total = |level: usize, end: usize| starts[level][end][levels[level].len()];
    let inner_starts = |level: usize, node: &Node, end: usize| -> Vec<usize> {
        let start = |&(index, call): &(usize, usize)| {
            starts[level + 1][end][index] + call * levels[level + 1][index].rows()[end]
        };
        node.inner.iter().map(start).collect()
    };

    let (mut columns, mut rows) = (Vec::new(), Vec::new());
    for (level, nodes) in levels.iter().enumerate() {
        let is_flat = level + 1 == levels.len();
        let (mut down, mut up) = (Vec::new(), Vec::new());
        for (index, node @ &Node { quarter, count, .. }) in nodes.iter().enumerate() {
            assert_eq!(quarter.inner.is_empty(), is_flat, "the quarters of a level run in step");
            let [input, output] = [0, 1].map(|end| vec![starts[level][end][index]]);
            let [into, from] = [0, 1].map(|end| inner_starts(level, node, end));
            let into = if is_flat { output.clone() } else { into };
            down.push(Calls { stages: &quarter.column, count, starts: [input, into] });
            up.push(Calls { stages: &quarter.row, count, starts: [from, output] });
        }
        let written = if is_flat { total(level, 1) } else { total(level + 1, 0) };
        columns.push(cross(&down, written, seam.left() + level, table));
        rows.push(cross(&up, total(level, 1), lines(seam) - 1 - level, table));
    }
    columns.into_iter().chain(rows.into_iter().rev()).flatten().collect()
}

fn products(
    seam: &Seam,
    layouts: [&Layout; 2],
    class: Class,
    needs_red: bool,
    table: &Table,
) -> Products {
    let starts = layouts.map(block_starts);
    let mut records = Vec::<[u32; PRODUCT_WORDS]>::new();
    for (blocks, weight) in joins(seam, layouts, class) {
        let counted =
            signs(layouts[0], blocks[0], needs_red).enumerate().filter(|&(_, sign)| sign != 0);
        records.extend(counted.map(|(state, sign)| {
            let [above, below] = [0, 1].map(|half| (starts[half][blocks[half]] + state) as u32);
            [above, below, (sign * weight + MOST_WEIGHT) as u32]
        }));
    }
    Products { first: table.push(records.as_flattened()), count: records.len() }
}
