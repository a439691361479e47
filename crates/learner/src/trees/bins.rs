//! Each column's values as one byte, by quantile.

use rayon::prelude::*;

/// Rows that the quantiles are taken from.
const SAMPLE: usize = 50_000;

pub struct Bins {
    /// For each column, the ascending upper limits of all its bins but the last.
    limits: Vec<Vec<f32>>,
    pub rows: Vec<u8>,
}

impl Bins {
    pub fn new(values: &[f32], width: usize) -> Self {
        let stride = (values.len() / width).div_ceil(SAMPLE) * width;
        let column = |column| limits(values[column..].iter().step_by(stride).copied());
        let limits: Vec<_> = (0..width).into_par_iter().map(column).collect();
        let mut rows = vec![0; values.len()];
        rows.par_chunks_mut(width).zip(values.par_chunks(width)).for_each(|(bins, row)| {
            for ((bin, value), limits) in bins.iter_mut().zip(row).zip(&limits) {
                *bin = limits.partition_point(|limit| limit < value) as u8;
            }
        });
        Self { limits, rows }
    }

    pub fn row(&self, row: u32) -> &[u8] {
        &self.rows[row as usize * self.limits.len()..][..self.limits.len()]
    }

    pub fn count(&self, column: usize) -> usize {
        self.limits[column].len() + 1
    }

    pub fn limit(&self, column: u32, bin: u8) -> f32 {
        self.limits[column as usize].get(usize::from(bin)).copied().unwrap_or(f32::INFINITY)
    }
}

fn limits(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<_> = values.map(|value| value.max(f32::MIN)).collect();
    values.sort_unstable_by(f32::total_cmp);
    let runs: Vec<_> = values.chunk_by(|a, b| a == b).collect();
    let per_bin = if runs.len() > 256 { values.len().div_ceil(255) } else { 1 };
    let (mut limits, mut filled) = (Vec::new(), 0);
    for pair in runs.windows(2) {
        filled += pair[0].len();
        if filled >= per_bin {
            limits.push(pair[0][0].midpoint(pair[1][0]));
            filled = 0;
        }
    }
    limits
}
