//! Linear maps as lists of additions, which is all that a sweep does.

use hashbrown::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// A linear map as a list of sums. Values are numbered: the inputs, then zero, then the sums.
#[derive(Default)]
pub struct Circuit {
    /// The number of inputs, which is also the value zero.
    pub zero: u32,
    /// Each sum's first operand, and its second with a sign.
    pub sums: Vec<(u32, Term)>,
    /// For each sum, the number of the line's cells before the one where it is taken.
    pub cells: Vec<u8>,
    /// The value of each output.
    pub outputs: Vec<u32>,
}

/// Twice the number of a value, plus one if it is negated.
pub type Term = u32;

impl Circuit {
    /// A circuit with no sums or outputs yet, and the terms of its inputs.
    pub fn with_inputs(count: usize) -> (Self, Vec<Term>) {
        let zero = count as u32;
        (Self { zero, ..Self::default() }, (0..zero).map(|input| 2 * input).collect())
    }

    /// The circuit whose outputs are its inputs.
    pub fn identity(count: usize) -> Self {
        Self { zero: count as u32, outputs: (0..count as u32).collect(), ..Self::default() }
    }

    /// Whether every output is zero.
    pub fn is_zero(&self) -> bool {
        self.outputs.iter().all(|&value| value == self.zero)
    }

    /// The sum of two terms.
    pub fn add(&mut self, a: Term, b: Term, cell: u8) -> Term {
        if a >> 1 == self.zero {
            return b;
        }
        if b >> 1 == self.zero {
            return a;
        }
        self.add_nonzero(a, b, cell)
    }

    /// The same where neither term can be zero, which is quicker.
    #[inline(always)]
    pub fn add_nonzero(&mut self, a: Term, b: Term, cell: u8) -> Term {
        let (first, second) = if a & 1 == 0 { (a, b) } else { (b, a) };
        let negated = first & 1;
        2 * self.push(first >> 1, second ^ negated, cell) + negated
    }

    /// A positive multiple of a term, by doubling.
    #[cold]
    pub fn times(&mut self, term: Term, factor: u16, cell: u8) -> Term {
        let (smaller, addend) = match factor % 4 {
            _ if factor == 1 => return term,
            3 if factor > 3 => (factor + 1, Some(term ^ 1)),
            1 | 3 => (factor - 1, Some(term)),
            _ => (factor / 2, None),
        };
        let part = self.times(term, smaller, cell);
        self.add(part, addend.unwrap_or(part), cell)
    }

    /// A value that equals `term`. Outputs have no sign, so a negated one takes a subtraction.
    #[inline]
    pub fn value_of(&mut self, term: Term, cell: u8) -> u32 {
        if term & 1 == 0 || term >> 1 == self.zero {
            term >> 1
        } else {
            self.push(self.zero, term, cell)
        }
    }

    #[inline(always)]
    fn push(&mut self, first: u32, second: Term, cell: u8) -> u32 {
        self.sums.push((first, second));
        self.cells.push(cell);
        self.zero + self.sums.len() as u32
    }

    /// Appends the sums of `other`, applied to `inputs`, and returns its outputs.
    pub fn apply(&mut self, other: &Self, inputs: &[Term]) -> Vec<Term> {
        debug_assert_eq!(inputs.len(), other.zero as usize);
        let mut terms = [inputs, &[2 * self.zero]].concat();
        for &(first, second) in &other.sums {
            let second = terms[second as usize >> 1] ^ (second & 1);
            terms.push(self.add(terms[first as usize], second, 0));
        }
        other.outputs.iter().map(|&value| terms[value as usize]).collect()
    }

    /// The same map without the sums that are zero, or equal an earlier value but for its sign, as
    /// where loops cancel. Also the bits that it can add to a counter. Each value is worked out as
    /// a combination of the inputs, so this is for small circuits.
    pub fn simplified(&self) -> (Self, u32) {
        let len = self.zero as usize;
        let (mut simple, mut terms) = Self::with_inputs(len);
        terms.push(2 * simple.zero);
        // The coefficients of each value of `simple`.
        let mut forms = vec![0i32; (len + 1) * len];
        (0..len).for_each(|input| forms[input * len + input] = 1);
        // Only to find candidates: a linear hash of each form, and the values by its size.
        let mut hashes: Vec<i64> =
            (0..len).map(|input| xxh3_64(&input.to_le_bytes()) as i64).chain([0]).collect();
        let mut known: HashMap<i64, u32> =
            hashes.iter().map(|hash| hash.wrapping_abs()).zip(0..).collect();
        let mut form = vec![0; len];
        let mut largest = 1;
        for &(first, second) in &self.sums {
            let operands = [terms[first as usize], terms[second as usize >> 1] ^ (second & 1)];
            let sign = |term: Term| 1 - 2 * (term as i32 & 1);
            let coefficients = |term: Term| {
                forms[(term as usize >> 1) * len..][..len]
                    .iter()
                    .map(move |&c| c.wrapping_mul(sign(term)))
            };
            let [a, b] = operands.map(coefficients);
            form.iter_mut().zip(a.zip(b)).for_each(|(sum, (a, b))| *sum = a.wrapping_add(b));
            largest = largest.max(form.iter().map(|c| u64::from(c.unsigned_abs())).sum());
            let [a, b] =
                operands.map(|term| hashes[term as usize >> 1].wrapping_mul(sign(term).into()));
            let hash = a.wrapping_add(b);
            let same = known
                .get(&hash.wrapping_abs())
                .map(|&value| 2 * value + Term::from(hashes[value as usize] != hash));
            if let Some(same) = same.filter(|&term| {
                coefficients(term).zip(&form).fold(0, |any, (a, b)| any | (a ^ b)) == 0
            }) {
                terms.push(same);
                continue;
            }
            let term = simple.add(operands[0], operands[1], 0);
            if term as usize >> 1 == hashes.len() {
                forms.extend(form.iter().map(|c| c.wrapping_mul(sign(term))));
                hashes.push(hash.wrapping_mul(sign(term).into()));
                known.insert(hash.wrapping_abs(), term >> 1);
            }
            terms.push(term);
        }
        // A sum at most doubles, so a coefficient that overflowed would have been seen on its way.
        let growth_bits = u64::BITS - (largest - 1).leading_zeros();
        let outputs: Vec<Term> = self.outputs.iter().map(|&value| terms[value as usize]).collect();
        (simple.with_outputs(&outputs), growth_bits)
    }

    /// The circuit with these outputs.
    pub fn with_outputs(mut self, terms: &[Term]) -> Self {
        self.outputs = terms.iter().map(|&term| self.value_of(term, 0)).collect();
        self
    }
}
