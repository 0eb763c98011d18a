//! A search over bitboards, for few pieces.
//!
//! The top of the [`tree`] uses up the board's symmetries, and divides the work into items. Below
//! it, the [`kernel`] places the pieces in a fixed order, and counts the last one's cells at once.

mod bits;
mod kernel;
mod size;
mod tree;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use self::kernel::{Kernel, Workspace};
use self::tree::{Node, Tree};
use super::setup::Setup;
use crate::Result;
use crate::run::{Context, Counts, Forecast, Items, Plan};

/// The kernel's table takes a bit for each pair of cells.
pub const MOST_CELLS: usize = 1 << 16;
const SECONDS_PER_NODE: f64 = 2.5e-9;
const SECONDS_PER_WORD: f64 = 0.12e-9;
const SECONDS_PER_TABLE_BYTE: f64 = 0.5e-9;
/// Items are this long, and then this many: each tier takes over where it gives more items.
const ITEM_TIERS: [(f64, usize); 2] = [(0.5e-3, 1 << 10), (1.0, 1 << 14)];

/// The search for `setup`, unless it has too many cells.
pub fn plan(setup: &Arc<Setup>) -> Result<Option<Plan>> {
    if setup.layout.len() > MOST_CELLS {
        return Ok(None);
    }
    let tree = Tree::new(setup.clone())?;
    let seconds = unreduced_seconds(&tree) / tree.symmetry_count() as f64;
    let tiers = ITEM_TIERS.map(|(length, most)| ((seconds / length) as usize).clamp(1, most));
    let items = tiers[0].max(tiers[1]);
    let table_bytes = Kernel::table_bytes(setup);
    let node_bytes = (200 + 8 * tree.words * setup.squads.len()) as f64;
    let forecast = Forecast {
        bytes: table_bytes + node_bytes * (4 * items + setup.layout.len()) as f64,
        core_seconds: seconds + SECONDS_PER_TABLE_BYTE * table_bytes,
    };
    let prepared = OnceLock::new();
    Ok(Some(Plan::new("search", Items::Search(items), forecast, move |item, context| {
        let (kernel, nodes) =
            prepared.get_or_init(|| (Kernel::new(&tree.setup), size::parts(&tree, items)));
        count(&tree, kernel, nodes.iter().skip(item).step_by(items).cloned().collect(), context)
    })))
}

/// The time that a search without symmetry would take, if there are not too many cells.
pub fn seconds_without_symmetry(setup: &Arc<Setup>) -> Result<f64> {
    if setup.layout.len() > MOST_CELLS {
        return Ok(f64::INFINITY);
    }
    Ok(unreduced_seconds(&Tree::new(setup.clone())?))
}

fn unreduced_seconds(tree: &Tree) -> f64 {
    size::probed(tree) * (SECONDS_PER_NODE + SECONDS_PER_WORD * tree.words as f64)
}

/// The placements under all of `nodes`.
fn count(tree: &Tree, kernel: &Kernel, mut nodes: Vec<Node>, context: &Context) -> Result<Counts> {
    let total = tree.setup.total();
    let mut workspace = Workspace::new(kernel);
    while let Some(mut node) = nodes.pop() {
        context.check_cancelled()?;
        if tree.is_dead(&node) {
            continue;
        }
        if tree.is_plain(&node) {
            let placed = total - node.left.iter().sum::<usize>();
            kernel.count(&node.free, placed, tree.weight(&node), &mut workspace, context)?;
        } else {
            let with_piece = tree.split(&mut node);
            nodes.push(node);
            nodes.extend(with_piece);
        }
    }
    context.visited(workspace.visited);
    let tally = workspace.tally;
    let wanted = match tree.setup.is_polynomial {
        true => &tally[..tally.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)],
        false => &tally[total..],
    };
    Ok(wanted.iter().map(|&count| BigUint::from(count)).collect())
}
