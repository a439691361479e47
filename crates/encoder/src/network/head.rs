//! The small f32 layers that follow the network.

use anyhow::Result;

use crate::files::Tensors;
use crate::kernels::{Activation, dot};

pub struct Dense {
    weights: crate::Matrix,
    bias: Vec<f32>,
    activation: Activation,
}

impl Dense {
    pub fn read(
        tensors: &Tensors,
        name: &str,
        inputs: usize,
        activation: Activation,
    ) -> Result<Self> {
        let layer = tensors.linear(name, inputs)?;
        let weights = crate::Matrix::new(inputs, layer.values.into());
        Ok(Self { weights, bias: layer.bias, activation })
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let sums = self.weights.rows().zip(&self.bias).map(|(row, bias)| dot(row, input) + bias);
        let mut output: Vec<f32> = sums.collect();
        self.activation.apply(&mut output);
        output
    }
}
