//! Linear layers in int8: a scale for each output's weights, and a range for each input row.

use itertools::izip;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::cpu::vectorised;
use super::smoothing::Smoothing;
use super::{ROUNDING, Weights, dot};
#[cfg(target_arch = "x86_64")]
use super::{avx2, vnni};
use crate::Matrix;

type Library = GemmExecutor<u8, i8, i32>;

/// What each input channel of a layer usually holds.
pub struct Channels<'a> {
    pub means: &'a [f32],
    pub spreads: &'a [f32],
}

pub struct Int8Linear {
    smoothing: Smoothing,
    columns: Columns,
    kernel: Kernel,
}

/// What turns each output's integer sum back into a float.
pub(super) struct Columns {
    pub weight_sums: Vec<i32>,
    pub scales: Vec<f32>,
    pub bias: Vec<f32>,
}

/// Inputs as bytes: `value = (byte - zero) * step`, with a zero and a step for each row.
pub(super) struct Rows {
    pub bytes: Vec<u8>,
    pub zeros: Vec<i32>,
    pub steps: Vec<f32>,
}

enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Vnni(vnni::Panels),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Panels),
    /// For other CPUs, on which its sums are exact too.
    Library(PackedBMatrix<i8>),
}

impl Int8Linear {
    /// A few channels of a transformer are far larger than the rest, and would leave them no bits.
    /// So each channel's mean moves into the bias, where it is exact, and half its spread (on a log
    /// scale) into the weights, as in SmoothQuant.
    pub fn new(weights: &Weights, channels: &Channels) -> Self {
        let rows = weights.values.chunks_exact(weights.inputs);
        let mut largest = vec![1e-6_f32; weights.inputs];
        for row in rows.clone() {
            largest.iter_mut().zip(row).for_each(|(largest, w)| *largest = largest.max(w.abs()));
        }
        let smoothing: Vec<f32> =
            channels.spreads.iter().zip(&largest).map(|(x, w)| (x.max(1e-4) / w).sqrt()).collect();
        let of_weights = Smoothing::new(smoothing.clone(), vec![0.0; weights.inputs]);
        let mut bytes = vec![0_i8; weights.values.len()];
        let mut columns = Columns { weight_sums: vec![], scales: vec![], bias: vec![] };
        let mut smoothed = vec![0.0; weights.inputs];
        for ((row, bytes), bias) in rows.zip(bytes.chunks_mut(weights.inputs)).zip(&weights.bias) {
            let (low, high) = of_weights.apply(row, &mut smoothed);
            let scale = high.max(-low).max(1e-20) / 127.0;
            round_to_bytes(&smoothed, scale.recip(), 0.0, bytemuck::cast_slice_mut(bytes));
            columns.weight_sums.push(bytes.iter().map(|&byte| i32::from(byte)).sum());
            columns.scales.push(scale);
            columns.bias.push(bias + dot(row, channels.means));
        }
        let factors: Vec<f32> = smoothing.iter().map(|s| s.recip()).collect();
        let offsets = channels.means.iter().zip(&factors).map(|(m, f)| -m * f).collect();
        let kernel = Kernel::new(&bytes, weights.inputs);
        Self { smoothing: Smoothing::new(factors, offsets), columns, kernel }
    }

    pub fn apply(&self, input: &Matrix, output: &mut Matrix) {
        let rows = self.quantise(input);
        output.reshape(input.height(), self.columns.bias.len());
        // The integer sums land in the output's own memory, and become floats there.
        let sums = bytemuck::cast_slice_mut(output.values_mut());
        match &self.kernel {
            // This one turns them into floats while they are in registers.
            #[cfg(target_arch = "x86_64")]
            Kernel::Vnni(panels) => return panels.multiply(&rows, &self.columns, output),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(panels) => panels.multiply(&rows.bytes, sums),
            Kernel::Library(weights) => multiply_by_library(weights, &rows.bytes, sums),
        }
        self.columns.restore(&rows, output);
    }

    fn quantise(&self, input: &Matrix) -> Rows {
        let mut rows = Rows { bytes: vec![0; input.values().len()], zeros: vec![], steps: vec![] };
        let mut smoothed = vec![0.0; input.width()];
        for (row, bytes) in input.rows().zip(rows.bytes.chunks_mut(input.width())) {
            let (low, high) = self.smoothing.apply(row, &mut smoothed);
            // 254 steps leave room for the zero's own rounding.
            let step = (high - low).max(1e-20) / 254.0;
            let zero = (-low / step + 0.75) as i32;
            round_to_bytes(&smoothed, step.recip(), zero as f32, bytes);
            rows.zeros.push(zero);
            rows.steps.push(step);
        }
        rows
    }
}

/// The low byte of each `value * factor + zero`, rounded.
fn round_to_bytes(values: &[f32], factor: f32, zero: f32, bytes: &mut [u8]) {
    let shift = ROUNDING + zero;
    let pairs = bytes.iter_mut().zip(values);
    vectorised(
        #[inline(always)]
        || pairs.for_each(|(byte, value)| *byte = (value * factor + shift).to_bits() as u8),
    );
}

impl Kernel {
    fn new(weights: &[i8], inputs: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = vnni::Panels::new(weights, inputs) {
            return Self::Vnni(panels);
        } else if let Some(panels) = avx2::Panels::new(weights, inputs) {
            return Self::Avx2(panels);
        }
        Self::library(weights, inputs)
    }

    fn library(weights: &[i8], inputs: usize) -> Self {
        let rows = NdTensorView::from_data([weights.len() / inputs, inputs], weights);
        Self::Library(Library::new().prepack_b(rows.transposed()))
    }
}

fn multiply_by_library(weights: &PackedBMatrix<i8>, bytes: &[u8], sums: &mut [i32]) {
    let input = NdTensorView::from_data([bytes.len() / weights.rows(), weights.rows()], bytes);
    let (input, weights) = (GemmInputA::Unpacked(input), GemmInputB::Packed(weights));
    Library::new().gemm(sums, input, weights, GemmOptions::default()).expect("the shapes agree");
}

impl Columns {
    /// Turns the integer sums that `output` holds into floats.
    fn restore(&self, rows: &Rows, output: &mut Matrix) {
        for (row, &zero, &step) in izip!(output.rows_mut(), &rows.zeros, &rows.steps) {
            let terms = izip!(row, &self.weight_sums, &self.scales, &self.bias);
            vectorised(
                #[inline(always)]
                || {
                    for (value, weight_sum, scale, bias) in terms {
                        let sum = value.to_bits() as i32 - zero * weight_sum;
                        *value = sum as f32 * step * scale + bias;
                    }
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{FloatLinear, random_matrix};
    use super::*;

    #[test]
    fn stays_near_f32_despite_an_outlier_channel() {
        for (seed, (height, inputs, outputs)) in
            (0..).zip([(1, 64, 64), (13, 384, 128), (7, 30, 5)])
        {
            let (values, bias) = (random_matrix(outputs, inputs, seed), vec![0.5; outputs]);
            let weights = Weights { values: values.values().into(), bias, inputs };
            let mut input = random_matrix(height, inputs, seed + 9);
            input.rows_mut().for_each(|row| row[0] += 100.0);
            let mut means = vec![0.0; inputs];
            means[0] = 100.0;
            let layer =
                Int8Linear::new(&weights, &Channels { means: &means, spreads: &vec![1.0; inputs] });
            let (mut fast, mut exact) = (Matrix::default(), Matrix::default());
            layer.apply(&input, &mut fast);
            FloatLinear::new(&weights).apply(input.values(), &mut exact);
            for (fast, exact) in fast.values().iter().zip(exact.values()) {
                assert!((fast - exact).abs() < 0.015 * (inputs as f32).sqrt(), "{fast} {exact}");
            }
        }
    }

    /// Those that this CPU can run on weights of this shape.
    fn kernels(weights: &[i8], inputs: usize) -> Vec<Kernel> {
        let library = (!Library::new().may_saturate()).then(|| Kernel::library(weights, inputs));
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            vnni::Panels::new(weights, inputs).map(Kernel::Vnni),
            #[cfg(target_arch = "x86_64")]
            avx2::Panels::new(weights, inputs).map(Kernel::Avx2),
            library,
        ];
        kernels.into_iter().flatten().collect()
    }

    #[test]
    fn every_kernel_gives_the_plain_sums() {
        let shapes = (1..15).flat_map(|n| [(n, 4 * n * n, 64 * (1 + n % 3)), (n, 3 * n, 5 * n)]);
        for (height, inputs, outputs) in shapes {
            // Half the weights are at a limit, where sums in 16 bits would saturate.
            let numbers = random_matrix(outputs, inputs, height as u64);
            let weights: Vec<i8> = numbers.values().iter().map(|w| (w * 254.0) as i8).collect();
            let weight_sums = weights.chunks(inputs).map(|w| w.iter().map(|&w| i32::from(w)).sum());
            let weight_sums: Vec<i32> = weight_sums.collect();
            let input = random_matrix(height, inputs, 99);
            for kernel in kernels(&weights, inputs) {
                let (scales, bias) = (vec![0.5; outputs], vec![2.0; outputs]);
                let columns = Columns { weight_sums: weight_sums.clone(), scales, bias };
                let smoothing = Smoothing::new(vec![1.0; inputs], vec![0.0; inputs]);
                let layer = Int8Linear { smoothing, columns, kernel };
                let (rows, mut output) = (layer.quantise(&input), Matrix::default());
                layer.apply(&input, &mut output);
                for (row, bytes) in rows.bytes.chunks(inputs).enumerate() {
                    for (found, column) in output.row(row).iter().zip(weights.chunks(inputs)) {
                        let centred = bytes.iter().map(|&byte| i32::from(byte) - rows.zeros[row]);
                        let sum: i32 = centred.zip(column).map(|(x, &w)| x * i32::from(w)).sum();
                        assert_eq!(*found, sum as f32 * rows.steps[row] * 0.5 + 2.0);
                    }
                }
            }
        }
    }
}
