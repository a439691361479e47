//! The arithmetic. Each row's result depends on that row alone, and vector instructions are chosen
//! at run time.

mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod cpu;
mod curves;
mod float;
mod int8;
mod rows;
mod smoothing;
#[cfg(target_arch = "x86_64")]
mod vnni;

use std::borrow::Cow;

pub use attention::{Attention, DistanceBias};
pub use cpu::{arithmetic, vectorised};
pub use float::FloatLinear;
pub use int8::{Channels, Int8Linear};
pub use rows::{Activation, Norm, add, dot, multiply, normalise};

/// Added to a small float, it leaves no fraction, and the last bits of the sum are the integer's.
const ROUNDING: f32 = 12_582_912.0;

/// A linear layer as checkpoints store it: one row of `inputs` values for each output.
pub struct Weights<'a> {
    pub values: Cow<'a, [f32]>,
    pub bias: Vec<f32>,
    pub inputs: usize,
}

#[cfg(test)]
fn random_matrix(height: usize, width: usize, seed: u64) -> crate::Matrix {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    crate::Matrix::new(width, (0..height * width).map(|_| random.random_range(-1.0..1.0)).collect())
}
