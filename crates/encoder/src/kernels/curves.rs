//! The two functions that a transformer takes of most of its values, as short polynomials.

use std::f32::consts::LN_2;

use rten_simd::ops::{BitOps, FloatOps, IntOps, NumOps};
use rten_simd::{Isa, Simd, SimdUnaryOp};

use super::ROUNDING;

/// For `x` from -126 to 127. A polynomial gives the power of its fraction, and its whole part joins
/// the result's exponent.
#[inline(always)]
pub fn power_of_two<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    const TERMS: [f32; 6] =
        [1.0, LN_2, 0.240_222_42, 0.055_507_336, 0.009_671_513, 0.001_326_472_7];
    let (ops, integers) = (isa.f32(), isa.i32());
    let rounded = ops.add(x, ops.splat(ROUNDING));
    let power = polynomial(isa, TERMS, ops.sub(x, ops.sub(rounded, ops.splat(ROUNDING))));
    let exponent = integers.shift_left::<23>(rounded.reinterpret_cast());
    integers.add(power.reinterpret_cast(), exponent).reinterpret_cast()
}

/// `max(x, 0)`, less `|x|` times the normal distribution's tail beyond `|x|`.
pub struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        /// The tail's logarithm in base two, fitted up to where the tail vanishes.
        const TERMS: [f32; 6] =
            [-1.0, -1.151_022_8, -0.459_531_75, -0.052_209_493, 0.007_223_901, -0.000_491_614_2];
        let ops = isa.f32();
        let size = ops.min(ops.abs(x), ops.splat(6.0));
        let tail = power_of_two(isa, polynomial(isa, TERMS, size));
        ops.mul_sub_from(size, tail, ops.max(x, ops.zero()))
    }
}

/// The constant term comes first.
#[inline(always)]
fn polynomial<I: Isa>(isa: I, terms: [f32; 6], x: I::F32) -> I::F32 {
    let ops = isa.f32();
    let mut sum = ops.splat(terms[5]);
    for power in (0..5).rev() {
        sum = ops.mul_add(sum, x, ops.splat(terms[power]));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_equals_the_librarys() {
        for x in (-2000..2000).map(|step| step as f32 / 100.0) {
            let error = Gelu.scalar_eval(x) - rten_vecmath::Gelu {}.scalar_eval(x);
            assert!(error.abs() < 3e-6, "{error} at {x}");
        }
    }
}
