//! The int8 product on AVX2, in tiles of 6 rows by 16 columns.
//!
//! AVX2's product of bytes adds pairs in 16 bits, where they saturate unless the weights give up a
//! bit. So both sides are widened to 16 bits, whose products add in 32, and every sum is exact.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

const TILE_ROWS: usize = 6;
const PANEL: usize = 16;

/// Two consecutive weights of each of 16 columns: what one step of a tile multiplies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Step([[i16; 2]; PANEL]);

/// Weights of any shape, padded with zeros. It exists only on a CPU with AVX2.
pub struct Panels {
    steps: Vec<Step>,
    inputs: usize,
    outputs: usize,
}

impl Panels {
    pub fn new(weights: &[i8], inputs: usize) -> Option<Self> {
        if !is_x86_feature_detected!("avx2") {
            return None;
        }
        let (depth, outputs) = (inputs.div_ceil(2), weights.len() / inputs);
        let mut steps = vec![Step::zeroed(); outputs.div_ceil(PANEL) * depth];
        for (column, weights) in weights.chunks_exact(inputs).enumerate() {
            for (step, two) in steps[column / PANEL * depth..].iter_mut().zip(weights.chunks(2)) {
                step.0[column % PANEL] = [two[0].into(), two.get(1).map_or(0, |&w| w.into())];
            }
        }
        Some(Self { steps, inputs, outputs })
    }

    /// The sums of each row of `bytes` with each output's weights.
    pub fn multiply(&self, bytes: &[u8], sums: &mut [i32]) {
        // SAFETY: `new` found the feature.
        unsafe { self.multiply_tiles(bytes, sums) }
    }

    #[target_feature(enable = "avx2")]
    fn multiply_tiles(&self, bytes: &[u8], sums: &mut [i32]) {
        let (depth, height) = (self.inputs.div_ceil(2), bytes.len() / self.inputs);
        let mut pairs = vec![[0_i16; 2]; height.next_multiple_of(TILE_ROWS) * depth];
        for (pairs, bytes) in pairs.chunks_exact_mut(depth).zip(bytes.chunks_exact(self.inputs)) {
            pairs
                .as_flattened_mut()
                .iter_mut()
                .zip(bytes)
                .for_each(|(to, &byte)| *to = byte.into());
        }
        for (left, panel) in (0..).step_by(PANEL).zip(self.steps.chunks_exact(depth)) {
            let tiles = pairs.chunks_exact(TILE_ROWS * depth);
            for (tile, rows) in tiles.zip(sums.chunks_mut(TILE_ROWS * self.outputs)) {
                let found: [[i32; PANEL]; TILE_ROWS] = cast(sum_tile(tile, panel));
                for (row, found) in rows.chunks_exact_mut(self.outputs).zip(&found) {
                    match row[left..].first_chunk_mut() {
                        Some(to) => *to = *found,
                        None => row[left..].copy_from_slice(&found[..self.outputs - left]),
                    }
                }
            }
        }
    }
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn sum_tile(tile: &[[i16; 2]], panel: &[Step]) -> [[__m256i; 2]; TILE_ROWS] {
    let mut sums = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
    assert_eq!(tile.len(), TILE_ROWS * panel.len());
    for (k, &step) in panel.iter().enumerate() {
        let weights: [__m256i; 2] = cast(step);
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: each row of the tile is as long as the panel, by the assertion above.
            let pair = unsafe { *tile.get_unchecked(row * panel.len() + k) };
            let input = _mm256_set1_epi32(cast(pair));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(input, weights));
            }
        }
    }
    sums
}
