//! Self-attention within one sequence.

use std::ops::Range;

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use super::rows::largest;
use crate::Matrix;

/// Queries worked on together: enough independent sums to keep the multipliers busy.
const BLOCK: usize = 8;
/// The most lanes that a vector has.
const MAX_LANES: usize = 16;
/// A score whose weight vanishes, while its exponential is still no slow subnormal.
const NEGLIGIBLE: f32 = -60.0;

/// What MPNet and T5 add to a score, by head and by the key's distance from the query.
pub struct DistanceBias {
    by_head: Matrix,
    reach: usize,
}

impl DistanceBias {
    pub fn new(heads: usize, reach: usize, bias: impl Fn(usize, isize) -> f32) -> Self {
        let distances = -(reach as isize)..(reach + MAX_LANES) as isize;
        let rows =
            (0..heads).map(|head| distances.clone().map(|d| bias(head, d)).collect::<Vec<_>>());
        Self { by_head: Matrix::from_rows(2 * reach + MAX_LANES, rows), reach }
    }
}

pub struct Attention<'a> {
    /// Each token's queries, keys and values, side by side.
    pub projections: &'a Matrix,
    pub tokens: Range<usize>,
    pub heads: usize,
    pub scale: f32,
    pub bias: Option<&'a DistanceBias>,
    /// Room for the results of the sequence's first tokens, or of all.
    pub output: &'a mut [f32],
}

impl Attention<'_> {
    pub fn run(self) {
        self.dispatch();
    }
}

impl SimdOp for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let (width, length) = (self.projections.width() / 3, self.tokens.len());
        let (size, padded) = (width / self.heads, length.next_multiple_of(lanes));
        let queries = self.output.len() / width;
        let tokens = self.projections.slice(self.tokens.clone());
        // Keys by [vector of tokens][channel], values by [vector of channels][token].
        let mut keys = vec![0.0; padded * size];
        let mut values = vec![0.0; size.next_multiple_of(lanes) * length];
        let mut scores = vec![0.0; BLOCK * padded];
        let mut mask = vec![0.0; length];
        mask.resize(padded, f32::MIN);
        for head in 0..self.heads {
            for (token, row) in tokens.chunks_exact(3 * width).enumerate() {
                let panel = &mut keys[token / lanes * lanes * size..][..lanes * size];
                for (to, key) in panel.chunks_exact_mut(lanes).zip(&row[width + head * size..]) {
                    to[token % lanes] = key * self.scale;
                }
                for (part, value) in
                    row[2 * width + head * size..][..size].chunks(lanes).enumerate()
                {
                    ops.store(
                        ops.load_pad(value).0,
                        &mut values[(part * length + token) * lanes..],
                    );
                }
            }
            for first in (0..queries).step_by(BLOCK) {
                let count = BLOCK.min(queries - first);
                // A last, short block repeats its last query.
                let query = |row: usize| first + row.min(count - 1);
                let rows =
                    std::array::from_fn(|row| &tokens[query(row) * 3 * width + head * size..]);
                for (part, panel) in keys.chunks_exact(lanes * size).enumerate() {
                    let (sums, mask) = (product(isa, rows, panel), ops.load(&mask[part * lanes..]));
                    for (row, mut sum) in sums.into_iter().enumerate() {
                        if let Some(DistanceBias { by_head, reach }) = self.bias {
                            let bias = &by_head.row(head)[reach + part * lanes - query(row)..];
                            sum = ops.add(sum, ops.load(bias));
                        }
                        ops.store(ops.add(sum, mask), &mut scores[row * padded + part * lanes..]);
                    }
                }
                let mut shares = [0.0; BLOCK];
                for (share, row) in shares.iter_mut().zip(scores.chunks_mut(padded)).take(count) {
                    *share = exponentiate(isa, row).recip();
                }
                let rows = std::array::from_fn(|row| &scores[row.min(count - 1) * padded..]);
                for (part, panel) in values.chunks_exact(lanes * length).enumerate() {
                    for (row, sum) in product(isa, rows, panel).into_iter().enumerate().take(count)
                    {
                        let result = ops.mul(sum, ops.splat(shares[row]));
                        let to = &mut self.output[(first + row) * width + head * size..]
                            [part * lanes..size];
                        match to.len() {
                            room if room >= lanes => ops.store(result, to),
                            room => to.copy_from_slice(&result.to_array().as_ref()[..room]),
                        }
                    }
                }
            }
        }
    }
}

/// For each row, the sum of the panel's vectors weighted by the row's first values.
#[inline(always)]
fn product<I: Isa>(isa: I, mut rows: [&[f32]; BLOCK], panel: &[f32]) -> [I::F32; BLOCK] {
    let ops = isa.f32();
    let depth = panel.len() / ops.len();
    // Cutting the rows here lifts the bounds checks out of the loop.
    for row in &mut rows {
        *row = &row[..depth];
    }
    let mut sums = [ops.zero(); BLOCK];
    for (k, vector) in (0..depth).zip(panel.chunks_exact(ops.len())) {
        let vector = ops.load(vector);
        for row in 0..BLOCK {
            sums[row] = ops.mul_add(ops.splat(rows[row][k]), vector, sums[row]);
        }
    }
    sums
}

/// The numerators of a softmax, in place, and their sum.
#[inline(always)]
fn exponentiate<I: Isa>(isa: I, scores: &mut [f32]) -> f32 {
    let ops = isa.f32();
    let mut highest = ops.splat(f32::MIN);
    for vector in scores.chunks_exact(ops.len()) {
        highest = ops.max(highest, ops.load(vector));
    }
    let (highest, mut sum) = (ops.splat(largest::<I>(highest)), ops.zero());
    for vector in scores.chunks_exact_mut(ops.len()) {
        let shifted = ops.max(ops.sub(ops.load(vector), highest), ops.splat(NEGLIGIBLE));
        let weight = Exp::apply(isa, shifted);
        ops.store(weight, vector);
        sum = ops.add(sum, weight);
    }
    ops.sum(sum)
}

#[cfg(test)]
mod tests {
    use super::super::{dot, random_matrix};
    use super::*;

    #[test]
    fn equals_the_definition() {
        for (length, heads, size) in (1..40).map(|n| (n, 1 + n % 3, [8, 26, 32, 64][n % 4])) {
            let width = heads * size;
            let projections = random_matrix(length + 2, 3 * width, length as u64);
            let bias = |head: usize, distance: isize| (head as isize + distance) as f32 / 10.0;
            let (table, mut output) =
                (DistanceBias::new(heads, 40, bias), vec![0.0; length * width]);
            let (projections, tokens) = (&projections, 2..length + 2);
            Attention {
                projections,
                tokens,
                heads,
                scale: 0.3,
                bias: Some(&table),
                output: &mut output,
            }
            .run();
            for (index, found) in output.into_iter().enumerate() {
                let (query, head, channel) = (index / width, index % width / size, index % size);
                let part = |token: usize, which: usize| {
                    &projections.row(token + 2)[which * width + head * size..][..size]
                };
                let weight = |key: usize| {
                    (0.3 * dot(part(query, 0), part(key, 1))
                        + bias(head, key as isize - query as isize))
                    .exp()
                };
                let sum: f32 = (0..length).map(|key| weight(key) * part(key, 2)[channel]).sum();
                assert!((found - sum / (0..length).map(weight).sum::<f32>()).abs() < 1e-5);
            }
        }
    }
}
