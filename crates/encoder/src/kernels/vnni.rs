//! The int8 product on AVX-512 VNNI, in tiles of 6 rows by 64 columns: 24 of the 32 registers hold
//! sums, and each weight that is loaded serves six rows.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use super::cpu::avoids_avx512;
use super::int8::{Columns, Rows};
use crate::Matrix;

const TILE_ROWS: usize = 6;
const PANEL: usize = 64;

/// Four consecutive weights of each of 64 columns: what one step of a tile multiplies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Step([[[i8; 4]; 16]; 4]);

/// Weights in the order in which the tiles read them. It exists only on a CPU with VNNI.
pub struct Panels {
    steps: Vec<Step>,
    depth: usize,
}

impl Panels {
    pub fn new(weights: &[i8], inputs: usize) -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vnni")
            && !avoids_avx512();
        if !supported || !inputs.is_multiple_of(4) || !weights.len().is_multiple_of(inputs * PANEL)
        {
            return None;
        }
        let depth = inputs / 4;
        let mut steps = vec![Step::zeroed(); weights.len() / size_of::<Step>()];
        for (column, weights) in weights.chunks_exact(inputs).enumerate() {
            for (step, four) in
                steps[column / PANEL * depth..].iter_mut().zip(weights.as_chunks().0)
            {
                step.0[column % PANEL / 16][column % 16] = *four;
            }
        }
        Some(Self { steps, depth })
    }

    pub fn multiply(&self, rows: &Rows, columns: &Columns, output: &mut Matrix) {
        // SAFETY: `new` found both features.
        unsafe { self.multiply_tiles(rows, columns, output) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_tiles(&self, rows: &Rows, columns: &Columns, output: &mut Matrix) {
        let (height, quads) = (output.height(), rows.bytes.as_chunks::<4>().0);
        let (width, output) = (output.width(), output.values_mut());
        for (index, panel) in self.steps.chunks_exact(self.depth).enumerate() {
            let terms = Terms::of(columns, index * PANEL);
            let next_panel = panel.as_ptr_range().end.cast::<[u8; 64]>();
            for (tile, top) in (0..height).step_by(TILE_ROWS).enumerate() {
                // A last, short tile repeats its last row.
                let mut inputs = [quads; TILE_ROWS];
                for (row, input) in (top..).zip(&mut inputs) {
                    *input = &quads[row.min(height - 1) * self.depth..][..self.depth];
                }
                let corner = &mut output[top * width + index * PANEL..];
                // The results' lines are on their way while the sums are made.
                for line in (0..TILE_ROWS * 4).map(|line| line / 4 * width + line % 4 * 16) {
                    _mm_prefetch::<_MM_HINT_T0>(corner.as_ptr().wrapping_add(line).cast());
                }
                let sums = sum_tile(inputs, panel, next_panel.wrapping_add(tile % 4 * self.depth));
                for (row, sums) in sums.iter().enumerate() {
                    if top + row < height {
                        let to = &mut corner[row * width..][..PANEL];
                        store_row(sums, rows.zeros[top + row], rows.steps[top + row], terms, to);
                    }
                }
            }
        }
    }
}

/// One panel's part of the [`Columns`].
#[derive(Clone, Copy)]
struct Terms<'a> {
    weight_sums: &'a [i32],
    scales: &'a [f32],
    bias: &'a [f32],
}

impl<'a> Terms<'a> {
    #[inline(always)]
    fn of(columns: &'a Columns, first: usize) -> Self {
        let Columns { weight_sums, scales, bias } = columns;
        let part = first..first + PANEL;
        Self {
            weight_sums: &weight_sums[part.clone()],
            scales: &scales[part.clone()],
            bias: &bias[part],
        }
    }
}

/// Meanwhile fetches a quarter of the next panel, so that no tile waits for memory.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn sum_tile(
    inputs: [&[[u8; 4]]; TILE_ROWS],
    panel: &[Step],
    ahead: *const [u8; 64],
) -> [[__m512i; 4]; TILE_ROWS] {
    let mut sums = [[_mm512_setzero_si512(); 4]; TILE_ROWS];
    assert!(inputs.iter().all(|input| input.len() == panel.len()));
    for (k, step) in panel.iter().enumerate() {
        _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(k).cast());
        let weights = load_panel(std::slice::from_ref(step));
        for row in 0..TILE_ROWS {
            // SAFETY: every input is as long as the panel, by the assertion above.
            let quad = unsafe { *inputs[row].get_unchecked(k) };
            let input = _mm512_set1_epi32(i32::from_ne_bytes(quad));
            for part in 0..4 {
                sums[row][part] = _mm512_dpbusd_epi32(sums[row][part], input, weights[part]);
            }
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store_row(sums: &[__m512i; 4], zero: i32, step: f32, terms: Terms, to: &mut [f32]) {
    let (zero, step) = (_mm512_set1_epi32(zero), _mm512_set1_ps(step));
    let (weight_sums, scales, bias) =
        (load_panel(terms.weight_sums), load_panel(terms.scales), load_panel(terms.bias));
    for (part, to) in (0..4).zip(to.as_chunks_mut::<16>().0) {
        let sum = _mm512_sub_epi32(sums[part], _mm512_mullo_epi32(zero, weight_sums[part]));
        let (scale, bias) = (_mm512_castsi512_ps(scales[part]), _mm512_castsi512_ps(bias[part]));
        let value = _mm512_mul_ps(_mm512_mul_ps(_mm512_cvtepi32_ps(sum), step), scale);
        // SAFETY: `to` is sixteen floats, which is one vector.
        unsafe { _mm512_storeu_ps(to.as_mut_ptr(), _mm512_add_ps(value, bias)) };
    }
}

/// The first 256 bytes of `values`.
#[inline(always)]
fn load_panel<T: Pod>(values: &[T]) -> [__m512i; 4] {
    assert!(size_of_val(values) >= size_of::<[__m512i; 4]>());
    // SAFETY: the bytes are there and initialised, and any bits make a vector.
    unsafe { values.as_ptr().cast::<[__m512i; 4]>().read_unaligned() }
}
