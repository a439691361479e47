//! Operations on one row at a time.

use rten_simd::functional::simd_map;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Normalize, NormalizeOptions, Sum, SumSquareSub, Tanh};

use super::cpu::{dispatch, vectorised};
use super::curves::Gelu;
use crate::Matrix;

/// The largest lane. As integers in the floats' order, it compiles to a few shuffles.
#[inline(always)]
pub(super) fn largest<I: Isa>(vector: I::F32) -> f32 {
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut best = i32::MIN;
    for &lane in vector.to_array().as_ref() {
        best = best.max(ordered(lane.to_bits() as i32));
    }
    f32::from_bits(ordered(best) as u32)
}

pub fn add(sum: &mut [f32], more: &[f32]) {
    vectorised(
        #[inline(always)]
        || sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more),
    );
}

pub fn multiply(product: &mut [f32], factors: &[f32]) {
    product.iter_mut().zip(factors).for_each(|(product, factor)| *product *= factor);
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [f32]);
    impl SimdOp for Dot<'_> {
        type Output = f32;
        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) -> f32 {
            let ops = isa.f32();
            let mut lefts = self.0.chunks_exact(ops.len());
            let mut rights = self.1.chunks_exact(ops.len());
            let mut sum = ops.zero();
            for (left, right) in lefts.by_ref().zip(rights.by_ref()) {
                sum = ops.mul_add(ops.load(left), ops.load(right), sum);
            }
            let (left, right) = (ops.load_pad(lefts.remainder()), ops.load_pad(rights.remainder()));
            ops.sum(ops.mul_add(left.0, right.0, sum))
        }
    }
    assert_eq!(left.len(), right.len());
    dispatch(Dot(left, right))
}

/// Scales a vector to length 1, so that dot products are cosines.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
}

#[derive(Clone, Copy, Debug)]
pub enum Activation {
    Identity,
    Relu,
    Gelu,
    TanhGelu,
    Tanh,
}

impl Activation {
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Identity => {}
            Self::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
            Self::Gelu => dispatch(Map(Gelu, values)),
            Self::TanhGelu => dispatch(Map(ApproxGelu {}, values)),
            Self::Tanh => dispatch(Map(Tanh {}, values)),
        }
    }
}

/// A function of each value, in place.
struct Map<'a, F>(F, &'a mut [f32]);

impl<F: SimdUnaryOp<f32>> SimdOp for Map<'_, F> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        simd_map(
            isa.f32(),
            self.1,
            #[inline(always)]
            |vector| self.0.eval(isa, vector),
        );
    }
}

/// Layer norm, or without a bias T5's root-mean-square norm.
pub struct Norm {
    pub scale: Vec<f32>,
    pub bias: Option<Vec<f32>>,
    pub epsilon: f32,
}

impl Norm {
    pub fn apply(&self, matrix: &mut Matrix) {
        let width = matrix.width() as f32;
        for row in matrix.rows_mut() {
            let mean = if self.bias.is_some() { dispatch(Sum::new(row)) / width } else { 0.0 };
            let variance = dispatch(SumSquareSub::new(row, mean)) / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: self.bias.as_deref(),
                ..NormalizeOptions::default()
            };
            dispatch(Normalize::new_mut(row, options));
        }
    }
}
