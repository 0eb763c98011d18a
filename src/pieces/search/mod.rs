//! A search over bitboards, for few pieces.
//!
//! The top of the [`tree`] uses up the board's symmetries, and divides the work into items. Below
//! it, the [`kernel`] places the pieces in a fixed order, and counts the last one's cells at once.

mod bits;
mod kernel;
mod sample;
mod size;
mod tree;

use std::sync::Arc;

use num_bigint::BigUint;

use self::kernel::{Kernel, Workspace};
use self::size::{NODES_PER_ITEM, Part};
use self::tree::{Node, Tree};
use super::setup::Setup;
use crate::Result;
use crate::run::{Context, Counts, Forecast, Items, Kept, Plan, Planner, digest};
use crate::timing;

pub const NAME: &str = "search";
/// The kernel's table takes a bit for each pair of cells.
pub const MOST_CELLS: usize = 1 << 16;
/// The kernel recurses once for each piece.
pub const MOST_PIECES: usize = 1 << 10;
const CACHED_BYTES: f64 = 16e6;
/// Items are this long, and then this many: each tier takes over where it gives more items.
const ITEM_TIERS: [(f64, usize); 2] = [(0.5e-3, 1 << 10), (1.0, 1 << 14)];

pub struct BitboardSearch {
    tree: Tree,
    items: usize,
    pub forecast: Forecast,
    tables: Kept<(Kernel, Vec<Part>)>,
}

impl BitboardSearch {
    /// The search for `setup`, unless it has too many cells or pieces.
    pub fn new(setup: &Arc<Setup>, planner: Planner) -> Result<Option<Self>> {
        if setup.layout.len() > MOST_CELLS || setup.total() > MOST_PIECES {
            return Ok(None);
        }
        let tree = Tree::new(setup.clone())?;
        let nodes = size::probed(&tree) / tree.symmetries.len() as f64;
        let table_bytes = Kernel::table_bytes(setup);
        let word_seconds = timing::PIECES_WORD[usize::from(table_bytes > CACHED_BYTES)];
        let seconds = nodes * (timing::PIECES_NODE + word_seconds * tree.words as f64);
        let tiers = ITEM_TIERS.map(|(length, most)| ((seconds / length) as usize).clamp(1, most));
        let items = planner.wanted_items(tiers[0].max(tiers[1]))?;
        let node_bytes = (300 + 8 * tree.words * setup.squads.len()) as f64;
        let forecast = Forecast {
            bytes: table_bytes
                + node_bytes * (NODES_PER_ITEM * items + 2 * setup.layout.len()) as f64,
            core_seconds: seconds + timing::PIECES_TABLE_BYTE * table_bytes,
        };
        Ok(Some(Self { tree, items, forecast, tables: Kept::default() }))
    }

    pub fn plan(self) -> Plan {
        let Self { items, forecast, .. } = self;
        let search = Arc::new(self);
        let for_digest = search.clone();
        let job = move |item, context: &Context| search.count(item, context);
        Plan::new(NAME, Items::Search(items), forecast, job).with_split(items).with_digest(
            move || {
                digest(for_digest.parts().iter().flat_map(|Part { node, splits }| {
                    let cells = node.cells.iter().map(|&cell| u64::from(cell));
                    cells.chain([bits::count(&node.free), splits.unwrap_or(0) as u64])
                }))
            },
        )
    }

    /// Parts that make up the tree.
    fn parts(&self) -> Vec<Part> {
        size::parts(&self.tree, self.items)
    }

    fn tables(&self) -> (Kernel, Vec<Part>) {
        (Kernel::new(&self.tree.setup), self.parts())
    }

    fn count(&self, item: usize, context: &Context) -> Result<Counts> {
        let (kernel, parts) = &*self.tables.get(context, || self.tables());
        let mut workspace = Workspace::new(kernel);
        for part in parts.iter().skip(item).step_by(self.items) {
            self.tally(part, &mut workspace, context)?;
        }
        context.visited(workspace.visited);
        let tally = workspace.tally;
        let wanted = match self.tree.setup.is_polynomial {
            true => &tally[..tally.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)],
            false => &tally[tally.len() - 1..],
        };
        Ok(wanted.iter().map(|&count| BigUint::from(count)).collect())
    }

    /// Adds the placements of `part` to the workspace's tally.
    fn tally(&self, part: &Part, workspace: &mut Workspace, context: &Context) -> Result<()> {
        let mut node = part.node.clone();
        let Some(splits) = part.splits else { return self.tally_under(node, workspace, context) };
        let mut children = (0..splits).filter_map(|_| self.tree.split(&mut node));
        children.try_for_each(|child| self.tally_under(child, workspace, context))
    }

    fn tally_under(&self, node: Node, workspace: &mut Workspace, context: &Context) -> Result<()> {
        let tree = &self.tree;
        let mut nodes = vec![node];
        while let Some(mut node) = nodes.pop() {
            context.check_cancelled()?;
            if tree.is_dead(&node) {
                continue;
            }
            if tree.is_plain(&node) {
                workspace.count(&node.free, node.cells.len(), tree.weight(&node), context)?;
            } else {
                let with_piece = tree.split(&mut node);
                nodes.push(node);
                nodes.extend(with_piece);
            }
        }
        Ok(())
    }
}
