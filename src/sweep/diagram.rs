//! A whole sweep kept in memory, to find the route with a given rank.

use std::hash::Hash;

use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use super::Step;
use crate::Result;
use crate::run::Context;

/// Roughly what a state takes: its count, its place in the list of moves, and for a while its key.
const BYTES_PER_STATE: usize = 56;

/// The moves out of one layer.
struct Moves<M> {
    /// Where each state's moves begin, and where the last one's end.
    firsts: Vec<usize>,
    /// Each move, and the number of the state that it leads to.
    list: Vec<(M, u32)>,
}

impl<M> Moves<M> {
    fn of(&self, state: usize) -> &[(M, u32)] {
        &self.list[self.firsts[state]..self.firsts[state + 1]]
    }
}

/// Every state and move of a sweep whose moves all have weight 1.
pub struct Diagram<M> {
    moves: Vec<Moves<M>>,
    /// For each layer and state, the number of routes from there to the last layer.
    routes: Vec<Vec<BigUint>>,
}

impl<M: Copy> Diagram<M> {
    pub fn new<S: Step<Move = M>>(
        root: S::Shape,
        steps: impl ExactSizeIterator<Item = S>,
        context: &Context,
    ) -> Result<Self>
    where
        S::Shape: Hash,
        S::Detail: Hash,
    {
        let mut states = vec![(root, S::Detail::zero())];
        let (mut all_moves, mut bytes, count) = (Vec::new(), 0, steps.len());
        for step in steps {
            let (mut numbers, mut next) = (HashMap::new(), Vec::new());
            let mut moves = Moves { firsts: vec![0], list: Vec::new() };
            for chunk in states.chunks(1 << 12) {
                let known = (next.len(), moves.list.len());
                for &(shape, detail) in chunk {
                    step.moves(shape, |shape, how| {
                        if let Some(detail) =
                            step.follow(how, detail).filter(|_| step.is_viable(shape))
                        {
                            let number = *numbers.entry((shape, detail)).or_insert_with(|| {
                                next.push((shape, detail));
                                u32::try_from(next.len() - 1)
                                    .expect("memory runs out before numbers do")
                            });
                            moves.list.push((how, number));
                        }
                    });
                    moves.firsts.push(moves.list.len());
                }
                bytes += (next.len() - known.0) * BYTES_PER_STATE
                    + (moves.list.len() - known.1) * size_of::<(M, u32)>();
                context.check_cancelled()?;
                let table_bytes = 4 * next.len() * size_of::<(S::Shape, S::Detail, u32)>();
                context
                    .runner()
                    .require_memory("sampling, so far,", (bytes + table_bytes) as f64)?;
            }
            moves.list.shrink_to_fit();
            all_moves.push(moves);
            states = next;
            context.progress(all_moves.len() as f64 / count as f64);
        }

        let mut routes = vec![vec![BigUint::from(1u8); states.len()]];
        for moves in all_moves.iter().rev() {
            context.check_cancelled()?;
            let later = &routes[routes.len() - 1];
            let onward =
                |state| moves.of(state).iter().map(|&(_, next)| &later[next as usize]).sum();
            let layer: Vec<BigUint> = (0..moves.firsts.len() - 1).map(onward).collect();
            bytes += layer.iter().map(|count| count.bits() as usize / 8).sum::<usize>();
            context.runner().require_memory("sampling, so far,", bytes as f64)?;
            routes.push(layer);
        }
        routes.reverse();
        Ok(Self { moves: all_moves, routes })
    }

    /// The number of routes through all layers.
    pub fn total(&self) -> &BigUint {
        &self.routes[0][0]
    }

    /// The moves of the route with this rank, which is below the total.
    pub fn route(&self, rank: &BigUint) -> impl Iterator<Item = M> {
        let (mut state, mut rank) = (0, rank.clone());
        self.moves.iter().zip(&self.routes[1..]).map(move |(moves, later)| {
            let holds_rank = |&&(_, next): &&(M, u32)| {
                let holds = rank < later[next as usize];
                if !holds {
                    rank -= &later[next as usize];
                }
                holds
            };
            let &(how, next) =
                moves.of(state).iter().find(holds_rank).expect("the moves' routes add up");
            state = next as usize;
            how
        })
    }
}
