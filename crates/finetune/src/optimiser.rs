//! AdamW with clipping. candle's hides its moments, which a checkpoint needs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use itertools::izip;
use rayon::prelude::*;

use crate::base::Weights;
use crate::network::Gradient;
use crate::rowwise::values;

const BETAS: [f32; 2] = [0.9, 0.999];
const WEIGHT_DECAY: f32 = 0.01;
const LONGEST_GRADIENT: f32 = 1.0;

/// One number for each of every weight's, in the order of the weights' names.
pub type Slots = Vec<Vec<f32>>;

pub fn zeros(weights: &Weights) -> Slots {
    weights.values().map(|tensor| vec![0.0; tensor.elem_count()]).collect()
}

pub fn accumulate(sums: &mut Slots, weights: &Weights, gradients: &BTreeMap<String, Gradient>) {
    let add =
        |sums: &mut [f32], more: &[f32]| izip!(sums, more).for_each(|(sum, more)| *sum += more);
    let gradients = Vec::from_iter(weights.keys().map(|name| gradients.get(name)));
    sums.par_iter_mut().zip(gradients).for_each(|(sums, gradient)| match gradient {
        None => {}
        Some(Gradient { rows: None, values }) => add(sums, values),
        Some(Gradient { rows: Some(rows), values }) => {
            let width = values.len() / rows.len();
            for (&row, values) in rows.iter().zip(values.chunks(width)) {
                add(&mut sums[row as usize * width..], values);
            }
        }
    });
}

pub struct AdamW {
    /// Running means of the gradients and of their squares.
    pub moments: [Slots; 2],
}

impl AdamW {
    /// Takes step number `step`, counted from 1.
    pub fn step(
        &mut self,
        weights: &mut Weights,
        gradients: &Slots,
        rate: f32,
        step: usize,
    ) -> Result<()> {
        let squares: Vec<f32> =
            gradients.par_iter().map(|it| clausekit_encoder::dot(it, it)).collect();
        let length = squares.iter().sum::<f32>().sqrt();
        ensure!(length.is_finite(), "the training has diverged (lower --learning-rate)");
        let clip = (LONGEST_GRADIENT / length).min(1.0);
        let [first, second] = BETAS.map(|beta| 1.0 / (1.0 - beta.powi(step as i32)));
        let [means, squares] = &mut self.moments;
        let tensors = Vec::from_iter(weights.values_mut());
        (tensors, gradients, means, squares).into_par_iter().try_for_each(
            |(tensor, gradients, means, squares)| {
                // Biases and norms do not decay.
                let kept = if tensor.rank() == 2 { 1.0 - rate * WEIGHT_DECAY } else { 1.0 };
                let mut values = values(tensor)?;
                for (value, gradient, mean, square) in izip!(&mut values, gradients, means, squares)
                {
                    let gradient = gradient * clip;
                    *mean = normal(BETAS[0] * *mean + (1.0 - BETAS[0]) * gradient);
                    *square = normal(BETAS[1] * *square + (1.0 - BETAS[1]) * gradient * gradient);
                    *value =
                        *value * kept - rate * first * *mean / ((second * *square).sqrt() + 1e-8);
                }
                *tensor = Tensor::from_vec(values, tensor.shape(), tensor.device())?;
                Ok(())
            },
        )
    }
}

/// The moments of a word that is not seen again shrink until they slow the processor down.
fn normal(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
