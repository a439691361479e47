//! Evens out a row's channels, so that rounding it to bytes loses little.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::cpu::dispatch;
use super::rows::largest;

/// Sixteen sets of eight channels. Those of a set lie 16 apart, so each lane of a vector has one.
const BLOCK: usize = 128;

/// Each value becomes `value * factor + offset`. Then each set of eight channels is rotated by a
/// Hadamard matrix, which shares an outlier among them, and changes no dot product of two rows.
pub struct Smoothing {
    factors: Vec<f32>,
    offsets: Vec<f32>,
}

impl Smoothing {
    pub fn new(mut factors: Vec<f32>, mut offsets: Vec<f32>) -> Self {
        // The rotation's own scale, which costs nothing here.
        let rotated = factors.len() / BLOCK * BLOCK;
        for value in factors[..rotated].iter_mut().chain(&mut offsets[..rotated]) {
            *value *= 0.125_f32.sqrt();
        }
        Self { factors, offsets }
    }

    /// Gives the lowest and the highest of the results and zero.
    pub fn apply(&self, row: &[f32], to: &mut [f32]) -> (f32, f32) {
        dispatch(Smooth { smoothing: self, row, to })
    }
}

struct Smooth<'a> {
    smoothing: &'a Smoothing,
    row: &'a [f32],
    to: &'a mut [f32],
}

impl SimdOp for Smooth<'_> {
    type Output = (f32, f32);

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> (f32, f32) {
        let (ops, Smoothing { factors, offsets }) = (isa.f32(), self.smoothing);
        let (mut lows, mut highs) = (ops.zero(), ops.zero());
        let [row, factor, offset] = [self.row, factors, offsets].map(<[f32]>::as_chunks::<BLOCK>);
        let (blocks, rest) = self.to.as_chunks_mut::<BLOCK>();
        for (to, row, factors, offsets) in itertools::izip!(blocks, row.0, factor.0, offset.0) {
            for lane in (0..16).step_by(ops.len()) {
                let mut set = [ops.zero(); 8];
                for (value, at) in set.iter_mut().zip((lane..).step_by(16)) {
                    *value = ops.mul_add(
                        ops.load(&row[at..]),
                        ops.load(&factors[at..]),
                        ops.load(&offsets[at..]),
                    );
                }
                for distance in [1, 2, 4] {
                    for first in 0..8 {
                        if first & distance == 0 {
                            let (a, b) = (set[first], set[first + distance]);
                            (set[first], set[first + distance]) = (ops.add(a, b), ops.sub(a, b));
                        }
                    }
                }
                for (&value, at) in set.iter().zip((lane..).step_by(16)) {
                    (lows, highs) = (ops.min(lows, value), ops.max(highs, value));
                    ops.store(value, &mut to[at..]);
                }
            }
        }
        let mut range = (-largest::<I>(ops.sub(ops.zero(), lows)), largest::<I>(highs));
        for (to, value, factor, offset) in itertools::izip!(rest, row.1, factor.1, offset.1) {
            *to = value * factor + offset;
            range = (range.0.min(*to), range.1.max(*to));
        }
        range
    }
}
