//! Lays half a row out for the card: one table of words, and the launches that read it.
//!
//! Strips go through all the stages in batches, so that the rows between stages need only a small
//! scratch buffer.

use super::driver::MAX_CUBES;
use super::kernels::STRIP_WORDS;
use super::shape::TileOrder;
use super::stages::{Stage, flatten, stage_count};
use crate::paths::transfer::half_row::Transition;
use crate::{Error, Result};

/// The words that tell the card how to cross half a row.
pub struct GatherTable {
    pub words: Vec<u32>,
    pub batches: Batches,
}

pub struct Batches {
    /// For each batch, a launch for each stage.
    pub launches: Vec<Vec<Launch>>,
    /// The tiles that each of the two scratch buffers must hold.
    pub scratch_tiles: usize,
}

/// One stage of some strips.
#[derive(Clone, Copy)]
pub struct Launch {
    /// Where the strips' records start.
    pub records: u32,
    pub strips: u32,
    /// The tiles that the tallest strip makes.
    pub height: u32,
}

/// One group's part of the table.
struct Group {
    class: usize,
    /// For each stage: where each tile goes, where each row's terms start and end, and the terms.
    stages: Vec<Vec<u32>>,
    /// The tiles that a strip makes in each stage.
    heights: Vec<usize>,
}

impl Group {
    fn scratch_height(&self) -> usize {
        self.heights.iter().rev().skip(1).copied().max().unwrap_or(0)
    }
}

/// A strip, and the tile where it starts in the scratch buffers.
#[derive(Clone, Copy)]
struct Strip {
    group: usize,
    column: usize,
    scratch: usize,
}

impl GatherTable {
    /// A batch fills `scratch_tiles`, unless one strip alone is taller.
    pub fn new(transition: &Transition, scratch_tiles: usize) -> Result<Self> {
        let carried = 1 - transition.half_row.side;
        let mut groups = groups(transition);
        // Cubes past a strip's end are wasted, so a batch's strips should be alike.
        groups.sort_by_key(Group::scratch_height);
        let mut words = Vec::with_capacity(
            groups.iter().flat_map(|group| &group.stages).map(Vec::len).sum::<usize>() + (1 << 16),
        );
        let mut place = |stage: Vec<u32>| {
            words.extend_from_slice(&stage);
            words.len() - stage.len()
        };
        let starts: Vec<Vec<usize>> = groups
            .iter_mut()
            .map(|group| group.stages.drain(..).map(&mut place).collect())
            .collect();

        let before = TileOrder::new(transition.before, carried);
        let stages = stage_count(transition.half_row.cells());
        let widths =
            groups.iter().map(|group| transition.before.groups[carried][group.class].width);
        let (batches, scratch_tiles) = batches(&groups, widths, scratch_tiles);
        let mut launch = |strips: &[Strip], stage: usize| {
            let (records, mut tallest) = (words.len() as u32, 0);
            for &Strip { group, column, scratch } in strips {
                let source =
                    if stage == 0 { before.strip(groups[group].class, column) } else { scratch };
                let target = if stage + 1 == stages { column } else { scratch };
                let record: [_; STRIP_WORDS] =
                    [source, target, groups[group].heights[stage], starts[group][stage]];
                words.extend(record.map(|word| word as u32));
                tallest = tallest.max(groups[group].heights[stage]);
            }
            Launch { records, strips: strips.len() as u32, height: tallest as u32 }
        };
        let launches = batches
            .iter()
            .map(|strips| (0..stages).map(|stage| launch(strips, stage)).collect())
            .collect();
        let tallest = groups.iter().flat_map(|group| &group.heights).max().copied().unwrap_or(0);
        if tallest > MAX_CUBES || u32::try_from(words.len()).is_err() {
            return Err(Error::TooLarge("the board is too wide for a GPU".into()));
        }
        Ok(Self { words, batches: Batches { launches, scratch_tiles } })
    }
}

/// The groups that make any tile.
fn groups(transition: &Transition) -> Vec<Group> {
    let (changed, after) = (transition.half_row.side, transition.after);
    let (order, side) = (TileOrder::new(after, changed), after.tile_side);
    let mut groups = transition.each_group(|class, circuit| {
        let cells = transition.half_row.cells();
        let stages = flatten(&circuit, cells, stage_count(cells));
        let heights: Vec<_> = stages.iter().map(|stage| stage.ends.len().div_ceil(side)).collect();
        // The last stage turns its tiles, so one strip's lie across the strips of the next step.
        let turned = after.stacked(1 - changed, class).flat_map(|block| {
            let (order, width) = (&order, after.groups[changed][block.class[changed]].width);
            (0..width).map(move |row| {
                order.tile(block, [0, 1].map(|side| if side == changed { row } else { 0 }))
            })
        });
        let places = heights[..stages.len() - 1]
            .iter()
            .map(|&height| (0..height).collect())
            .chain([turned.collect()]);
        let stages = stages
            .iter()
            .zip(places)
            .map(|(stage, places): (_, Vec<_>)| encode(stage, &places, side));
        Group { class, stages: stages.collect(), heights }
    });
    groups.retain(|group| group.heights.last() != Some(&0));
    groups
}

fn encode(stage: &Stage, places: &[usize], side: usize) -> Vec<u32> {
    let first_term = places.len() * (1 + side) + 1;
    let mut words = Vec::with_capacity(first_term + stage.terms.len());
    words.extend(places.iter().map(|&place| place as u32));
    words.extend([0].iter().chain(&stage.ends).map(|end| first_term as u32 + end));
    words.resize(first_term, (first_term + stage.terms.len()) as u32);
    words.extend(&stage.terms);
    words
}

/// The strips of each batch, and the most scratch tiles that one takes.
fn batches(
    groups: &[Group],
    widths: impl Iterator<Item = usize>,
    room: usize,
) -> (Vec<Vec<Strip>>, usize) {
    let (mut batches, mut filled, mut most) = (Vec::<Vec<Strip>>::new(), 0, room);
    for (group, width) in widths.enumerate() {
        let height = groups[group].scratch_height();
        for column in 0..width {
            if filled + height > room || batches.last().is_none_or(|batch| batch.len() == MAX_CUBES)
            {
                batches.push(Vec::new());
                filled = 0;
            }
            batches.last_mut().expect("one was begun").push(Strip {
                group,
                column,
                scratch: filled,
            });
            filled += height;
            most = most.max(filled);
        }
    }
    (batches, most)
}
