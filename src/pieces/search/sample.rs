//! Uniform placements from the search.
//!
//! Ranks go down the tree, and the kernel counts each branch to tell which of them it holds. A
//! placement has as many ranks as it stands for placements, and a random symmetry picks among those.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::BitboardSearch;
use super::kernel::{Kernel, Workspace};
use super::size::Part;
use super::tree::Node;
use crate::Result;
use crate::run::sampling::{random_indices, random_ranks, round_seed};
use crate::run::{Context, Solution};

/// A rank among all placements, and the index of the sample that it is for.
type Ticket = (u128, usize);

impl BitboardSearch {
    /// `count` uniform placements, or none if there is none.
    pub fn sample(&self, count: usize, seed: u64, context: &Context) -> Result<Vec<Solution>> {
        let (kernel, parts) = &self.tables();
        let counted = parts.par_iter().map_init(
            || Workspace::new(kernel),
            |workspace, part| self.placements(part, workspace, context),
        );
        let mut firsts = vec![0];
        for placements in counted.collect::<Result<Vec<_>>>()? {
            firsts.push(firsts[firsts.len() - 1] + placements);
        }
        let narrow = |rank: BigUint| u128::try_from(rank).expect("it is below the total");
        let ranks = random_ranks(&firsts[parts.len()].into(), count, seed);
        let mut tickets: Vec<Ticket> = ranks.into_iter().map(narrow).zip(0..).collect();
        tickets.sort_unstable();

        let in_part = |index: usize| {
            let before = |rank| tickets.partition_point(|ticket| ticket.0 < rank);
            let own = &tickets[before(firsts[index])..before(firsts[index + 1])];
            self.find(kernel, parts[index].node.clone(), firsts[index], own, context)
        };
        let found = (0..parts.len()).into_par_iter().map(in_part).collect::<Result<Vec<_>>>()?;
        let symmetries =
            random_indices(self.tree.symmetries.len(), count, round_seed(seed, usize::MAX));
        let (setup, mut samples) = (&self.tree.setup, vec![Solution::new(); tickets.len()]);
        let turns = setup.turns();
        for (index, cells) in found.into_iter().flatten() {
            let symmetry = &self.tree.symmetries[symmetries[index]];
            let images = cells.iter().map(|&cell| symmetry[cell as usize] as usize);
            setup.write_solution(turns.iter().copied().zip(images), &mut samples[index]);
        }
        Ok(samples)
    }

    /// The index and the cells for each of the rising `tickets`, which lie under `node` from rank `first`.
    fn find(
        &self,
        kernel: &Kernel,
        node: Node,
        first: u128,
        tickets: &[Ticket],
        context: &Context,
    ) -> Result<Vec<(usize, Vec<u32>)>> {
        let (mut branches, mut found) = (vec![(node, first, tickets)], Vec::new());
        let mut workspace = Workspace::new(kernel);
        while let Some((mut node, first, tickets)) = branches.pop() {
            if tickets.is_empty() || node.left == [0; 5] {
                found.extend(tickets.iter().map(|&(_, index)| (index, node.cells.clone())));
            } else if let Some(with_piece) = self.tree.split(&mut node) {
                let with_piece = Part { node: with_piece, splits: None };
                let end = first + self.placements(&with_piece, &mut workspace, context)?;
                let (within, beyond) =
                    tickets.split_at(tickets.partition_point(|ticket| ticket.0 < end));
                branches.extend([(node, end, beyond), (with_piece.node, first, within)]);
            } else {
                branches.push((node, first, tickets));
            }
        }
        Ok(found)
    }

    fn placements(
        &self,
        part: &Part,
        workspace: &mut Workspace,
        context: &Context,
    ) -> Result<u128> {
        workspace.tally.fill(0);
        self.tally(part, workspace, context)?;
        Ok(workspace.tally[self.tree.setup.total()])
    }
}
