//! Sequences of vectors, at a byte for each value.

use serde::{Deserialize, Serialize};

/// The byte that stands for a channel's mean.
pub(super) const ZERO: u8 = 128;
/// What one step of a byte is worth, in standard deviations.
pub(super) const STEP: f32 = 1.0 / 28.0;

/// Vectors laid end to end, made by [`Scaling::apply`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequence(pub(super) Vec<u8>);

/// Gives every channel the same mean and spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    means: Vec<f32>,
    factors: Vec<f32>,
}

impl Scaling {
    /// `sample` holds typical vectors of this width, end to end.
    pub fn fit(sample: &[f32], width: usize) -> Self {
        let count = (sample.len() / width).max(1) as f32;
        let moments = |channel| {
            let values = || sample.iter().skip(channel).step_by(width);
            let mean = values().sum::<f32>() / count;
            let variance = values().map(|value| (value - mean).powi(2)).sum::<f32>() / count;
            (mean, 1.0 / (STEP * variance.sqrt().max(1e-6)))
        };
        let (means, factors) = (0..width).map(moments).unzip();
        Self { means, factors }
    }

    pub fn width(&self) -> usize {
        self.means.len()
    }

    pub fn apply(&self, vectors: &[f32]) -> Sequence {
        let byte = |((value, mean), factor): ((&f32, &f32), &f32)| {
            ((value - mean) * factor + f32::from(ZERO) + 0.5) as u8
        };
        let mut bytes = Vec::with_capacity(vectors.len());
        for vector in vectors.chunks_exact(self.width()) {
            bytes.extend(vector.iter().zip(&self.means).zip(&self.factors).map(byte));
        }
        Sequence(bytes)
    }
}
