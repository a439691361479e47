//! Linear layers in f32, on the library's kernel.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::Weights;
use crate::Matrix;

pub struct FloatLinear {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl FloatLinear {
    pub(crate) fn new(weights: &Weights) -> Self {
        let shape = [weights.bias.len(), weights.inputs];
        let rows = NdTensorView::from_data(shape, &*weights.values);
        let packed = GemmExecutor::<f32>::new().prepack_b(rows.transposed());
        Self { weights: packed, bias: weights.bias.clone() }
    }

    /// Gives the dot product of its input with each of `rows`.
    pub fn from_rows(rows: &[f32], width: usize) -> Self {
        Self::new(&Weights {
            values: rows.into(),
            bias: vec![0.0; rows.len() / width],
            inputs: width,
        })
    }

    /// `input` holds whole rows.
    pub fn apply(&self, input: &[f32], output: &mut Matrix) {
        let shape = [input.len() / self.weights.rows(), self.weights.rows()];
        output.reshape(shape[0], self.bias.len());
        let input = GemmInputA::Unpacked(NdTensorView::from_data(shape, input));
        let options = GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        GemmExecutor::<f32>::new()
            .gemm(output.values_mut(), input, GemmInputB::Packed(&self.weights), options)
            .expect("the shapes agree");
    }
}
