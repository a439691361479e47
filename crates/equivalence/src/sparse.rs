//! Short vectors over many dimensions.

use std::cmp::Ordering;

/// Sorted by dimension.
pub struct Sparse<T = f32>(Box<[(u32, T)]>);

impl<T> Sparse<T> {
    /// Of a repeated dimension, the first value stays.
    pub fn new(entries: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|&(dimension, _)| dimension);
        entries.dedup_by_key(|&mut (dimension, _)| dimension);
        Self(entries.into())
    }

    /// Calls `visit` with the two values of each dimension that both have.
    pub fn for_shared(&self, other: &Self, mut visit: impl FnMut(&T, &T)) {
        let (mut ours, mut theirs) = (0, 0);
        while let (Some(a), Some(b)) = (self.0.get(ours), other.0.get(theirs)) {
            let order = a.0.cmp(&b.0);
            if order == Ordering::Equal {
                visit(&a.1, &b.1);
            }
            ours += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
        }
    }
}

impl Sparse {
    pub fn normalised(mut self) -> Self {
        let length = self.dot(&self).sqrt();
        self.0.iter_mut().for_each(|(_, value)| *value /= length);
        self
    }

    pub fn dot(&self, other: &Self) -> f32 {
        let mut sum = 0.0;
        self.for_shared(other, |a, b| sum += a * b);
        sum
    }
}
