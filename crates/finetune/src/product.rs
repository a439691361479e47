//! Matrix products for candle on rten's kernels, which use AVX-512 where candle's do not.

use candle_core::{CpuStorage, CustomOp2, Error, Layout, Result, Shape, Tensor, bail};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::NdTensorView;

/// `left` times the transpose of `right`: two matrices, or two stacks of them. A linear layer's
/// weights lie that way round, so neither they nor their gradients are ever transposed in memory.
pub fn times_transpose(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    left.apply_op2(right, Product)
}

struct Product;

/// Matrix `index` of a stack, or the only one.
fn matrix<'a>(
    storage: &'a CpuStorage,
    layout: &Layout,
    index: usize,
) -> Result<NdTensorView<'a, f32, 2>> {
    let (Some(&shape), Some(&strides)) = (layout.dims().last_chunk(), layout.stride().last_chunk())
    else {
        bail!("a product needs matrices");
    };
    let values = &storage.as_slice()?[layout.start_offset() + index * layout.stride()[0]..];
    NdTensorView::from_slice_with_strides(shape, values, strides).map_err(Error::msg)
}

impl CustomOp2 for Product {
    fn name(&self) -> &'static str {
        "product"
    }

    fn cpu_fwd(
        &self,
        left: &CpuStorage,
        left_layout: &Layout,
        right: &CpuStorage,
        right_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let mut shape = left_layout.dims().to_vec();
        let last = shape.len() - 1;
        shape[last] = right_layout.dim(last - 1)?;
        let (mut values, kernel) = (vec![0.0; shape.iter().product()], GemmExecutor::<f32>::new());
        for (index, product) in values.chunks_mut(shape[last - 1] * shape[last]).enumerate() {
            let left = GemmInputA::Unpacked(matrix(left, left_layout, index)?);
            let right = matrix(right, right_layout, index)?;
            let right = GemmInputB::Unpacked(right.transposed());
            kernel.gemm(product, left, right, GemmOptions::default()).map_err(Error::msg)?;
        }
        Ok((CpuStorage::F32(values), shape.into()))
    }

    fn bwd(
        &self,
        left: &Tensor,
        right: &Tensor,
        _product: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let by_left = gradient.apply_op2_no_bwd(&right.t()?, self)?;
        Ok((Some(by_left), Some(gradient.t()?.apply_op2_no_bwd(&left.t()?, self)?)))
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;
    use crate::rowwise::values;

    #[test]
    fn values_and_gradients_equal_those_of_matmul() -> Result<()> {
        let stack = |rows: usize| {
            Var::from_tensor(
                &Tensor::arange(0.0, rows as f32 * 8.0, &Device::Cpu)?.reshape((2, rows, 4))?,
            )
        };
        let (left, right) = (stack(3)?, stack(5)?);
        let with_gradients = |product: Tensor| -> Result<Vec<_>> {
            let gradients = product.sqr()?.sum_all()?.backward()?;
            let all = [&product, gradients.get(&left).unwrap(), gradients.get(&right).unwrap()];
            all.into_iter().map(values).collect()
        };
        let plain = with_gradients(left.matmul(&right.t()?)?)?;
        assert_eq!(with_gradients(times_transpose(&left, &right)?)?, plain);
        Ok(())
    }
}
