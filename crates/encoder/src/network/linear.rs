//! A linear layer in any precision.

use std::sync::Mutex;

use super::calibration::Moments;
use crate::Matrix;
use crate::kernels::{Channels, FloatLinear, Int8Linear, Weights};

pub enum Making<'a> {
    Float,
    /// In f32, and keeping statistics of the inputs.
    Observed,
    /// With a row of those statistics for each of the network's layers.
    Int8(&'a Matrix),
}

pub enum Linear {
    Float(FloatLinear),
    Observed(FloatLinear, Mutex<Moments>),
    Int8(Int8Linear),
}

impl Linear {
    /// The linear layers of one layer of the network, in the order of their statistics.
    pub fn make_all(weights: &[Weights], layer: usize, making: &Making) -> Vec<Self> {
        let mut start = 0;
        let make = |weights: &Weights| match making {
            Making::Float => Self::Float(FloatLinear::new(weights)),
            Making::Observed => {
                Self::Observed(FloatLinear::new(weights), Moments::new(weights.inputs).into())
            }
            Making::Int8(statistics) => {
                let own = &statistics.row(layer)[start..][..2 * weights.inputs];
                let (means, spreads) = own.split_at(weights.inputs);
                start += own.len();
                Self::Int8(Int8Linear::new(weights, &Channels { means, spreads }))
            }
        };
        weights.iter().map(make).collect()
    }

    pub fn apply(&self, input: &Matrix, output: &mut Matrix) {
        match self {
            Self::Float(layer) => layer.apply(input.values(), output),
            Self::Observed(layer, moments) => {
                moments.lock().unwrap().add(input);
                layer.apply(input.values(), output);
            }
            Self::Int8(layer) => layer.apply(input, output),
        }
    }
}
