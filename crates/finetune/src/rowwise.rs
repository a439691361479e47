//! Operations on rows, fused with their derivatives. candle's own fused ones pass no gradient
//! back, and the same built from its small operations are several times as slow.

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor, bail};
use itertools::izip;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Erf, Exp, Gelu, Softmax};

#[derive(Clone, Copy, Debug)]
pub enum Rowwise {
    Gelu,
    Softmax,
    /// To mean 0 and variance 1: a layer norm without its scale and shift.
    Standardise {
        epsilon: f32,
    },
}

impl Rowwise {
    pub fn of(self, input: &Tensor) -> Result<Tensor> {
        input.contiguous()?.apply_op1(self)
    }

    fn forward(self, row: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(row),
            Self::Softmax => _ = Softmax::new_mut(row).dispatch(),
            Self::Standardise { epsilon } => {
                let (mean, scale) = moments(row, epsilon);
                row.iter_mut().for_each(|value| *value = (*value - mean) * scale);
            }
        }
    }

    /// Turns the gradient of a row's output into that of its input.
    fn backward(self, input: &[f32], output: &[f32], gradient: &mut [f32]) {
        match self {
            Self::Gelu => {
                let mut erf: Vec<f32> =
                    input.iter().map(|x| x * std::f32::consts::FRAC_1_SQRT_2).collect();
                let mut bell: Vec<f32> = input.iter().map(|x| -0.5 * x * x).collect();
                Erf {}.map_mut(&mut erf);
                Exp {}.map_mut(&mut bell);
                let height = std::f32::consts::TAU.sqrt().recip();
                for (gradient, x, erf, bell) in izip!(gradient, input, erf, bell) {
                    *gradient *= 0.5 * (1.0 + erf) + x * height * bell;
                }
            }
            Self::Softmax => {
                let along = clausekit_encoder::dot(gradient, output);
                izip!(gradient, output)
                    .for_each(|(gradient, y)| *gradient = y * (*gradient - along));
            }
            Self::Standardise { epsilon } => {
                let (count, (_, scale)) = (input.len() as f32, moments(input, epsilon));
                let mean = gradient.iter().sum::<f32>() / count;
                let along = clausekit_encoder::dot(gradient, output) / count;
                for (gradient, y) in izip!(gradient, output) {
                    *gradient = scale * (*gradient - mean - y * along);
                }
            }
        }
    }
}

/// The mean, and one over the deviation.
fn moments(row: &[f32], epsilon: f32) -> (f32, f32) {
    let count = row.len() as f32;
    let mean = rten_vecmath::Sum::new(row).dispatch() / count;
    let variance = rten_vecmath::SumSquareSub::new(row, mean).dispatch() / count;
    (mean, (variance + epsilon).sqrt().recip())
}

pub fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

impl CustomOp1 for Rowwise {
    fn name(&self) -> &'static str {
        "rowwise"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (Some((start, end)), Some(&width)) =
            (layout.contiguous_offsets(), layout.dims().last())
        else {
            bail!("{self:?} needs contiguous rows");
        };
        let mut values = storage.as_slice::<f32>()?[start..end].to_vec();
        values.chunks_mut(width).for_each(|row| self.forward(row));
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(&self, input: &Tensor, output: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let width = input.dim(input.rank() - 1)?;
        let (inputs, outputs, mut gradients) = (values(input)?, values(output)?, values(gradient)?);
        for (x, y, gradient) in
            izip!(inputs.chunks(width), outputs.chunks(width), gradients.chunks_mut(width))
        {
            self.backward(x, y, gradient);
        }
        Tensor::from_vec(gradients, input.shape(), input.device()).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{D, Device, Var};

    use super::*;

    fn plain(operation: Rowwise, x: &Tensor) -> Result<Tensor> {
        match operation {
            Rowwise::Gelu => x.gelu_erf(),
            Rowwise::Softmax => x.exp()?.broadcast_div(&x.exp()?.sum_keepdim(D::Minus1)?),
            Rowwise::Standardise { epsilon } => {
                let centred = x.broadcast_sub(&x.mean_keepdim(D::Minus1)?)?;
                let variance = centred.sqr()?.mean_keepdim(D::Minus1)?;
                centred.broadcast_div(&(variance + f64::from(epsilon))?.sqrt()?)
            }
        }
    }

    #[test]
    fn values_and_gradients_equal_those_of_candles_small_operations() -> Result<()> {
        let wave =
            |pace: f64| (Tensor::arange(0f32, 105., &Device::Cpu)? * pace)?.sin()?.reshape((3, 35));
        let (x, weights) = (Var::from_tensor(&(wave(1.7)? * 4.0)?)?, wave(0.3)?);
        let with_gradient = |y: Tensor| {
            let gradients = (&y * &weights)?.sum_all()?.backward()?;
            Tensor::cat(&[&y, gradients.get(&x).unwrap()], 0)
        };
        for operation in [Rowwise::Gelu, Rowwise::Softmax, Rowwise::Standardise { epsilon: 1e-5 }] {
            let gap = (with_gradient(operation.of(&x)?)? - with_gradient(plain(operation, &x)?)?)?;
            assert!(gap.abs()?.max_all()?.to_scalar::<f32>()? < 1e-4, "{operation:?}");
        }
        Ok(())
    }
}
