//! A sweep as a list of operations on its table.
//!
//! Each frontier vertex has a slot: one bit of a table index, set if the vertex is matched. The
//! slots in use are always the lowest, so the table has no gaps.

use std::ops::Range;

use super::order::Order;
use crate::pieces::rooks::graph::Graph;

/// One pass over the table. A set of slots is a bit mask. A `weighted` vertex that leaves
/// unmatched multiplies its entries by the point.
#[derive(Debug, Clone, Copy)]
pub enum Operation {
    /// A vertex takes a new top slot, and may match one of `partners`.
    Open { partners: usize },
    /// The vertex in `slot` leaves, and the top vertex moves there. If it has an `heir`, that takes
    /// the top slot, and may match the vertex that left.
    Close { slot: u32, weighted: bool, heir: bool },
    /// The top vertex may match one of `partners`.
    Link { partners: usize },
    /// A vertex with no later neighbour may match one of `partners`, and never takes a slot.
    Pass { partners: usize, weighted: bool },
}

/// Operations, each with the number of slots in use before it.
pub struct Program {
    pub steps: Vec<(Operation, u32)>,
}

impl Program {
    /// The sweep of `graph` in `order`, which must be narrow enough for a table to be indexed.
    pub fn new(graph: &Graph, order: &Order, weighted: Range<usize>) -> Self {
        let mut unswept: Vec<usize> = (0..graph.vertex_count()).map(|v| graph.degree(v)).collect();
        let mut frontier = Frontier { graph, weighted, slots: Vec::new(), steps: Vec::new() };
        for &vertex in order.vertices() {
            graph.neighbours(vertex).for_each(|neighbour| unswept[neighbour] -= 1);
            let finished = |slots: &[usize]| slots.iter().position(|&v| unswept[v] == 0);
            if let Some(slot) = finished(&frontier.slots) {
                frontier.close(slot, true);
                frontier.slots.push(vertex);
                let partners = frontier.partners(vertex);
                if partners != 0 {
                    frontier.push(Operation::Link { partners });
                }
            } else if unswept[vertex] > 0 {
                frontier.push(Operation::Open { partners: frontier.partners(vertex) });
                frontier.slots.push(vertex);
            } else {
                let weighted = frontier.weighted.contains(&vertex);
                frontier.push(Operation::Pass { partners: frontier.partners(vertex), weighted });
            }
            while let Some(slot) = finished(&frontier.slots) {
                frontier.close(slot, false);
            }
        }
        Self { steps: frontier.steps }
    }

    /// The most slots in use.
    pub fn width(&self) -> u32 {
        self.steps.iter().map(|&(_, width)| width).max().unwrap_or(0)
    }

    /// The sum of the table's sizes before each operation.
    pub fn entries(&self) -> usize {
        self.steps.iter().map(|&(_, width)| 1 << width).sum()
    }
}

struct Frontier<'a> {
    graph: &'a Graph,
    weighted: Range<usize>,
    slots: Vec<usize>,
    steps: Vec<(Operation, u32)>,
}

impl Frontier<'_> {
    fn push(&mut self, operation: Operation) {
        self.steps.push((operation, self.slots.len() as u32));
    }

    fn close(&mut self, slot: usize, heir: bool) {
        let weighted = self.weighted.contains(&self.slots[slot]);
        self.push(Operation::Close { slot: slot as u32, weighted, heir });
        self.slots.swap_remove(slot);
    }

    fn partners(&self, vertex: usize) -> usize {
        let slot_of = |neighbour| self.slots.iter().position(|&held| held == neighbour);
        self.graph.neighbours(vertex).filter_map(slot_of).map(|slot| 1 << slot).sum()
    }
}
