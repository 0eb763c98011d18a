//! An exact upper bound, from a multiplier on every line.
//!
//! Give line l any multiplier y(l), and variable v the reduced cost d(v) = cost(v) − Σ y(l) over
//! its lines. Each line holds exactly one queen or its slack, so a placement costs
//! Σ y(l) + Σ d(v) over its variables, which is at most
//!
//! ```text
//! bound = Σ y(l) + Σ max(0, d(v)) over the allowed variables
//! ```
//!
//! That holds whatever the multipliers are, and it is evaluated in integers. Floating point only
//! looks for good multipliers, by the dual simplex method with steepest-edge pricing (Forrest and
//! Goldfarb, 1992) and the two-pass ratio test of Harris (1973). A rounding error can therefore
//! cost time, but never the optimum. Restarting from exact reduced costs also lets weights differ
//! by more than a double can resolve.

use super::basis::{Basis, NEGLIGIBLE, Vector};
use super::domain::{Domain, MAX_LINES, Variable};
use super::weights::{UNIT, Weights};

/// A reduced cost this small counts as zero. It is far below the noise in the costs.
const COST_TOLERANCE: f64 = 64.0;
/// A variable may be this far outside its bounds.
const VALUE_TOLERANCE: f64 = 1e-6;
/// Far above any useful multiplier, and low enough that no sum leaves 128 bits.
const MAX_MULTIPLIER: i128 = 1 << 112;
const MAX_RESTARTS: usize = 6;
const MAX_PIVOTS: usize = 1500;

/// A variable outside the basis.
#[derive(Clone, Copy)]
struct Candidate {
    variable: Variable,
    lines: [u8; 4],
    /// 1 while it is at 0, and -1 while it is at 1: the way that it can move.
    direction: f64,
    /// What the bound loses by each unit that it moves.
    loss: f64,
    /// How fast its move repairs the leaving variable.
    rate: f64,
}

/// Multipliers, and the basis that they belong to.
#[derive(Clone)]
pub struct Relaxation {
    side: usize,
    pub basis: Basis,
    multipliers: [i128; MAX_LINES],
    /// The value of each basic variable.
    values: Vector,
    candidates: Vec<Candidate>,
}

impl Relaxation {
    /// Starts from the basis with these variables.
    #[inline(always)]
    pub fn new(side: usize, basic: &[Variable]) -> Self {
        let basis = Basis::new(side, basic);
        let multipliers = [0; MAX_LINES];
        Self { side, basis, multipliers, values: Vector::ZERO, candidates: Vec::new() }
    }

    /// A placement that uses `variable` falls short of the bound by at least minus this.
    #[inline(always)]
    pub fn reduced_cost(&self, variable: Variable, weights: &Weights) -> i128 {
        let lines = variable.lines(self.side);
        weights.cost(variable)
            - lines.iter().map(|&l| self.multipliers[usize::from(l)]).sum::<i128>()
    }

    /// The variables that are above 0 in the fractional optimum, with their values.
    pub fn solution(&self) -> impl Iterator<Item = (Variable, f64)> {
        let basic = self.basis.variables.iter().copied().zip(self.values.0);
        let at_one = self.candidates.iter().filter(|candidate| candidate.direction < 0.0);
        let basic = basic.filter(|&(_, value)| value > VALUE_TOLERANCE);
        basic.chain(at_one.map(|candidate| (candidate.variable, 1.0)))
    }

    /// A bound on the cost of the placements in `domain`, lowered until it is under `target` or
    /// can go no further.
    #[inline(always)]
    pub fn bound(&mut self, domain: &Domain, weights: &Weights, target: i128) -> i128 {
        let mut settled = false;
        for restart in 0.. {
            self.fit_multipliers(weights);
            let (bound, misplaced) = self.price(domain, weights);
            if bound < target || restart == MAX_RESTARTS || (settled && !misplaced) {
                return bound;
            }
            let (change, feasible) = self.descend(domain, (bound - target) as f64);
            self.shift(&change);
            if !feasible {
                let (bound, _) = self.price(domain, weights);
                if bound < target {
                    return bound;
                }
            }
            settled = feasible;
        }
        unreachable!("the restarts are limited")
    }

    fn shift(&mut self, change: &Vector) {
        for (multiplier, &change) in self.multipliers.iter_mut().zip(&change.0) {
            if change != 0.0 {
                let shifted = multiplier.saturating_add(to_integer(change));
                *multiplier = shifted.clamp(-MAX_MULTIPLIER, MAX_MULTIPLIER);
            }
        }
    }

    /// Brings the basic variables' reduced costs to zero, by iterative refinement.
    #[inline(always)]
    fn fit_multipliers(&mut self, weights: &Weights) {
        for _ in 0..MAX_RESTARTS {
            let variables = self.basis.variables.iter();
            let residuals = variables.map(|&basic| to_float(self.reduced_cost(basic, weights)));
            if residuals.clone().all(|residual| residual.abs() <= COST_TOLERANCE) {
                return;
            }
            let mut change = Vector::ZERO;
            for (residual, row) in residuals.zip(&self.basis.inverse) {
                change.add(residual, row, self.basis.width);
            }
            self.shift(&change);
        }
    }

    /// Evaluates the bound, and sets each candidate to the end that its reduced cost favours.
    /// Also tells whether that moved any.
    #[inline(always)]
    fn price(&mut self, domain: &Domain, weights: &Weights) -> (i128, bool) {
        let (mut is_basic, mut was_at_one) = ([false; Variable::COUNT], [false; Variable::COUNT]);
        self.basis.variables.iter().for_each(|basic| is_basic[basic.index()] = true);
        for candidate in self.candidates.drain(..) {
            was_at_one[candidate.variable.index()] = candidate.direction < 0.0;
        }
        let (mut bound, mut moved) = (self.multipliers.iter().sum::<i128>(), false);
        for variable in domain.variables() {
            let cost = self.reduced_cost(variable, weights);
            bound += cost.max(0);
            if !is_basic[variable.index()] {
                let cost = to_float(cost);
                let mut direction = if was_at_one[variable.index()] { -1.0 } else { 1.0 };
                if cost * direction > 16.0 * COST_TOLERANCE {
                    (direction, moved) = (-direction, true);
                }
                let (lines, loss) = (variable.lines(self.side), (-cost * direction).max(0.0));
                self.candidates.push(Candidate { variable, lines, direction, loss, rate: 0.0 });
            }
        }
        (bound, moved)
    }

    #[inline(always)]
    fn compute_values(&mut self) {
        let mut left = Vector::ZERO;
        left.0[..self.basis.variables.len()].fill(1.0);
        for candidate in self.candidates.iter().filter(|candidate| candidate.direction < 0.0) {
            candidate.lines.iter().for_each(|&line| left.0[usize::from(line)] -= 1.0);
        }
        for (value, row) in self.values.0.iter_mut().zip(&self.basis.inverse) {
            *value = row.dot(&left, self.basis.width);
        }
    }

    /// Pivots until the values are within their bounds, or the bound has dropped by over `room`.
    /// Returns the change in the multipliers, and whether the values are within their bounds.
    #[inline(always)]
    fn descend(&mut self, domain: &Domain, mut room: f64) -> (Vector, bool) {
        self.compute_values();
        let mut limits = Vector::ZERO;
        for (limit, &basic) in limits.0.iter_mut().zip(&self.basis.variables) {
            *limit = domain.allows(basic).into();
        }
        let (mut change, width) = (Vector::ZERO, self.basis.width);
        for _ in 0..MAX_PIVOTS {
            let Some((place, excess)) = self.leaving(&limits) else { return (change, true) };
            let sign = excess.signum();
            // A step this long ends the branch, whether or not any candidate could enter.
            let decisive = (room * 1.001 + (UNIT >> 10) as f64) / excess.abs();
            let entering = self.entering(place, sign).filter(|&(_, step)| step < decisive);
            let step = entering.map_or(decisive, |(_, step)| step);
            change.add(-sign * step, &self.basis.inverse[place], width);
            let Some((index, _)) = entering else { break };
            room -= step * excess.abs();
            for candidate in &mut self.candidates {
                candidate.loss = (candidate.loss - step * candidate.rate).max(0.0);
            }

            let entering = self.candidates.swap_remove(index);
            if limits.0[place] > 0.0 {
                let variable = self.basis.variables[place];
                let (lines, direction) = (variable.lines(self.side), -sign);
                self.candidates.push(Candidate {
                    variable,
                    lines,
                    direction,
                    loss: step,
                    rate: 0.0,
                });
            }
            let column = self.basis.column(entering.lines);
            let moved = excess / column.0[place];
            self.values.add(-moved, &column, width);
            self.values.0[place] = f64::from(entering.direction < 0.0) + moved;
            limits.0[place] = 1.0;
            self.basis.pivot(place, entering.variable, &column);
        }
        (change, false)
    }

    /// The basic variable furthest outside its bounds for its row's length, and by how much.
    #[inline(always)]
    fn leaving(&self, limits: &Vector) -> Option<(usize, f64)> {
        let (mut leaving, mut steepest) = (None, 0.0);
        for (place, row) in self.basis.inverse.iter().enumerate() {
            let value = self.values.0[place];
            let excess = value - value.max(0.0).min(limits.0[place]);
            if excess.abs() > VALUE_TOLERANCE {
                let slope = excess * excess / row.dot(row, self.basis.width);
                if slope > steepest {
                    (leaving, steepest) = (Some((place, excess)), slope);
                }
            }
        }
        leaving
    }

    /// The candidate whose loss first reaches zero as the multipliers move, and the length of that
    /// step. Among near ties it takes the largest pivot.
    #[inline(always)]
    fn entering(&mut self, place: usize, sign: f64) -> Option<(usize, f64)> {
        let row = &self.basis.inverse[place];
        let mut longest = f64::INFINITY;
        for candidate in &mut self.candidates {
            candidate.rate = sign * candidate.direction * row.sum_at(candidate.lines);
            let reach = candidate.loss + COST_TOLERANCE;
            if (reach < longest * candidate.rate) & (candidate.rate > NEGLIGIBLE) {
                longest = reach / candidate.rate;
            }
        }
        let (mut entering, mut largest) = (None, NEGLIGIBLE);
        for (index, &Candidate { loss, rate, .. }) in self.candidates.iter().enumerate() {
            if (loss <= longest * rate * (1.0 + 1e-12)) & (rate > largest) {
                (entering, largest) = (Some((index, loss / rate)), rate);
            }
        }
        entering
    }
}

// Conversions through 64 bits are single instructions; those of 128 bits are library calls.

#[inline(always)]
fn to_float(integer: i128) -> f64 {
    i64::try_from(integer).map_or_else(|_| integer as f64, |small| small as f64)
}

#[inline(always)]
fn to_integer(float: f64) -> i128 {
    if float.abs() < 1e18 { (float as i64).into() } else { float as i128 }
}
