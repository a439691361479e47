//! Self-attention within one sequence. Each lane of a vector works for one query, so the softmax
//! needs no sum across lanes and no mask.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use itertools::izip;
use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::cpu::dispatch;
use super::curves::power_of_two;
use crate::Matrix;

/// The most lanes that a vector has.
const MAX_LANES: usize = 16;
/// A power of two that vanishes as a weight, and is still no slow subnormal.
const NEGLIGIBLE: f32 = -80.0;

/// What MPNet and T5 add to a score, by head and by the key's distance from the query.
pub struct DistanceBias {
    /// From the greatest distance down, which is the order of a vector's queries.
    by_head: Matrix,
    reach: usize,
}

impl DistanceBias {
    pub fn new(heads: usize, reach: usize, bias: impl Fn(usize, isize) -> f32) -> Self {
        let distances = (1 - (reach + MAX_LANES) as isize..=reach as isize).rev();
        let row = |head| distances.clone().map(|d| LOG2_E * bias(head, d)).collect::<Vec<_>>();
        Self { by_head: Matrix::from_rows(2 * reach + MAX_LANES, (0..heads).map(row)), reach }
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
        dispatch(self);
    }
}

impl SimdOp for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        match isa.f32().len() {
            16 => self.by_squares::<I, 16>(isa),
            8 => self.by_squares::<I, 8>(isa),
            4 => self.by_squares::<I, 4>(isa),
            lanes => unreachable!("no CPU has vectors of {lanes} floats"),
        }
    }
}

/// `N` vectors of `N` lanes.
type Square<const N: usize> = [[f32; N]; N];

impl Attention<'_> {
    /// Works on `N` queries at once, and on keys and channels in parts of `N`.
    #[inline(always)]
    fn by_squares<I: Isa, const N: usize>(self, isa: I) {
        let ops = isa.f32();
        let (width, length) = (self.projections.width() / 3, self.tokens.len());
        let (size, padded) = (width / self.heads, length.next_multiple_of(N));
        let tokens = self.projections.slice(self.tokens.clone());
        // Keys and values by [part of the channels][token], and scores by [key][query].
        let mut keys = vec![[0.0; N]; size.div_ceil(N) * padded];
        let mut values = keys.clone();
        let mut queries = vec![[[0.0; N]; N]; size.div_ceil(N)];
        let mut scores = vec![[0.0; N]; padded];
        for head in 0..self.heads {
            let channels = |part: usize| head * size + part * N..(head + 1) * size;
            let parts = keys.chunks_exact_mut(padded).zip(values.chunks_exact_mut(padded));
            for (part, (keys, values)) in parts.enumerate() {
                for (key, value, row) in izip!(keys, values, tokens.chunks_exact(3 * width)) {
                    *key = leading(&row[width..][channels(part)]);
                    *value = leading(&row[2 * width..][channels(part)]);
                    // Rows lie too far apart for the CPU to foresee these reads.
                    for ahead in [0, width + size, 2 * width + size] {
                        ops.prefetch(row.as_ptr().wrapping_add(channels(part).start + ahead));
                    }
                }
            }
            let blocks = tokens.chunks(N * 3 * width).zip(self.output.chunks_mut(N * width));
            for (block, (rows, output)) in blocks.enumerate() {
                for (part, square) in queries.iter_mut().enumerate() {
                    for (query, row) in square.iter_mut().zip(rows.chunks_exact(3 * width)) {
                        *query = leading(&row[channels(part)]);
                    }
                    transpose(square);
                }
                score(isa, &queries, &keys, LOG2_E * self.scale, &mut scores);
                let scores = &mut scores[..length];
                if let Some(DistanceBias { by_head, reach }) = self.bias {
                    for (key, score) in scores.iter_mut().enumerate() {
                        let bias = ops.load(&by_head.row(head)[reach + block * N - key..]);
                        ops.store(ops.add(ops.load(score), bias), score);
                    }
                }
                let share = ops.reciprocal(exponentiate(isa, scores));
                for (part, values) in values.chunks_exact(padded).enumerate() {
                    let results = weigh(isa, scores, values, share);
                    for (row, result) in output.chunks_exact_mut(width).zip(results) {
                        let to = &mut row[channels(part)];
                        match to.first_chunk_mut() {
                            Some(to) => *to = result,
                            None => to.copy_from_slice(&result[..size % N]),
                        }
                    }
                }
            }
        }
    }
}

/// The first `N` values, with zeros for any that are missing.
#[inline(always)]
fn leading<const N: usize>(values: &[f32]) -> [f32; N] {
    if let Some(all) = values.first_chunk() {
        return *all;
    }
    let mut padded = [0.0; N];
    padded[..values.len()].copy_from_slice(values);
    padded
}

/// By rounds that interleave the upper rows with the lower, which compile to shuffles.
#[inline(always)]
fn transpose<const N: usize>(square: &mut Square<N>) {
    for _ in 0..N.ilog2() {
        let before = *square;
        let (upper, lower) = before.as_flattened().split_at(N * N / 2);
        let pairs = square.as_flattened_mut().as_chunks_mut().0;
        izip!(pairs, upper, lower).for_each(|(pair, &upper, &lower)| *pair = [upper, lower]);
    }
}

/// Each key's dot products with the queries, which come by [channel][query].
#[inline(always)]
fn score<I: Isa, const N: usize>(
    isa: I,
    queries: &[Square<N>],
    keys: &[[f32; N]],
    scale: f32,
    scores: &mut [[f32; N]],
) {
    let ops = isa.f32();
    let (keys, blocks) = (keys.as_chunks::<N>().0, scores.len() / N);
    for (block, scores) in scores.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut sums = [ops.zero(); N];
        for (part, queries) in queries.iter().enumerate() {
            let keys = &keys[part * blocks + block];
            for (channel, queries) in queries.iter().enumerate() {
                let queries = ops.load(queries);
                for key in 0..N {
                    sums[key] = ops.mul_add(ops.splat(keys[key][channel]), queries, sums[key]);
                }
            }
        }
        for key in 0..N {
            ops.store(ops.mul(sums[key], ops.splat(scale)), &mut scores[key]);
        }
    }
}

/// Each query's sum of the values by its weights, times its share.
#[inline(always)]
fn weigh<I: Isa, const N: usize>(
    isa: I,
    weights: &[[f32; N]],
    values: &[[f32; N]],
    share: I::F32,
) -> Square<N> {
    let ops = isa.f32();
    let (mut sums, mut results) = ([ops.zero(); N], [[0.0; N]; N]);
    for (weights, value) in weights.iter().zip(values) {
        let weights = ops.load(weights);
        for channel in 0..N {
            sums[channel] = ops.mul_add(ops.splat(value[channel]), weights, sums[channel]);
        }
    }
    for channel in 0..N {
        ops.store(ops.mul(sums[channel], share), &mut results[channel]);
    }
    transpose(&mut results);
    results
}

/// The numerators of each query's softmax in base two, in place, and their sum.
#[inline(always)]
fn exponentiate<I: Isa, const N: usize>(isa: I, scores: &mut [[f32; N]]) -> I::F32 {
    let ops = isa.f32();
    let (mut highest, mut sum) = (ops.splat(f32::MIN), ops.zero());
    for score in &*scores {
        highest = ops.max(highest, ops.load(score));
    }
    for score in scores {
        let shifted = ops.max(ops.sub(ops.load(score), highest), ops.splat(NEGLIGIBLE));
        let weight = power_of_two(isa, shifted);
        ops.store(weight, score);
        sum = ops.add(sum, weight);
    }
    sum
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
