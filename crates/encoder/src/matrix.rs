use std::ops::Range;
use std::slice::{ChunksExact, ChunksExactMut};

/// Rows of equal width, one after another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    width: usize,
    values: Vec<f32>,
}

impl Matrix {
    pub fn new(width: usize, values: Vec<f32>) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "the rows must be whole");
        Self { width, values }
    }

    pub fn zeros(height: usize, width: usize) -> Self {
        Self::new(width, vec![0.0; height * width])
    }

    pub fn from_rows<R: AsRef<[f32]>>(width: usize, rows: impl IntoIterator<Item = R>) -> Self {
        let mut values = Vec::new();
        rows.into_iter().for_each(|row| values.extend_from_slice(row.as_ref()));
        Self::new(width, values)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn row(&self, index: usize) -> &[f32] {
        self.slice(index..index + 1)
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    /// The values of a run of rows.
    pub fn slice(&self, rows: Range<usize>) -> &[f32] {
        &self.values[rows.start * self.width..rows.end * self.width]
    }

    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Readies a reused buffer to be overwritten.
    pub(crate) fn reshape(&mut self, height: usize, width: usize) {
        self.width = width;
        self.values.resize(height * width, 0.0);
    }
}
