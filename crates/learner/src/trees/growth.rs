//! Grows one tree from histograms of the gradients.

use rayon::prelude::*;

use super::bins::Bins;
use super::{Tree, TreeSettings};

/// Fewer rows than this are not worth a second thread.
const PARALLEL_ROWS: usize = 8192;

/// The loss's first and second derivatives.
type Sums = [f32; 2];
type Histogram = [Sums; 256];

#[derive(Clone, Copy)]
pub struct Gradient {
    pub row: u32,
    pub sums: Sums,
}

pub struct Growth<'a> {
    bins: &'a Bins,
    columns: &'a [usize],
    settings: &'a TreeSettings,
    tree: Tree<u8>,
}

impl<'a> Growth<'a> {
    pub fn grow(
        bins: &'a Bins,
        columns: &'a [usize],
        rows: &mut [Gradient],
        settings: &'a TreeSettings,
    ) -> Tree<u8> {
        let leaves = 1 << settings.depth;
        // No row is above the last bin, so a node that is never split sends all to the left.
        let tree = Tree { splits: vec![(0, u8::MAX); leaves - 1], leaves: vec![0.0; leaves] };
        let mut growth = Self { bins, columns, settings, tree };
        growth.branch(0, rows, growth.histograms(rows));
        growth.tree
    }

    fn branch(&mut self, node: usize, rows: &mut [Gradient], mut histograms: Vec<Histogram>) {
        let Some((column, bin)) = self.best_split(&histograms) else {
            return self.leaf(node, rows);
        };
        self.tree.splits[node] = (column as u32, bin);
        let (left, right) = partition(rows, |row| self.bins.row(row)[column] <= bin);
        let mut children = [(2 * node + 1, left), (2 * node + 2, right)];
        if children[0].0 >= self.tree.splits.len() {
            return children.iter().for_each(|(node, rows)| self.leaf(*node, rows));
        }
        // Only the smaller child is counted. The other is what remains of the parent.
        children.sort_by_key(|(_, rows)| rows.len());
        let [(small, few), (large, many)] = children;
        let counted = self.histograms(few);
        let remaining = histograms.as_flattened_mut().as_flattened_mut().iter_mut();
        remaining.zip(counted.as_flattened().as_flattened()).for_each(|(sum, part)| *sum -= part);
        self.branch(small, few, counted);
        self.branch(large, many, histograms);
    }

    fn leaf(&mut self, mut node: usize, rows: &[Gradient]) {
        while node < self.tree.splits.len() {
            node = 2 * node + 1;
        }
        let [slope, curvature] = rows.iter().map(|row| row.sums).fold([0.0; 2], add);
        let step = -slope / (curvature + self.settings.penalty).max(f32::EPSILON);
        self.tree.leaves[node - self.tree.splits.len()] = self.settings.learning_rate * step;
    }

    /// Threads share out the columns, so every sum is taken in the order of the rows.
    fn histograms(&self, rows: &[Gradient]) -> Vec<Histogram> {
        let mut histograms = vec![[[0.0; 2]; 256]; self.columns.len()];
        let threads = if rows.len() < PARALLEL_ROWS { 1 } else { rayon::current_num_threads() };
        let share = self.columns.len().div_ceil(threads);
        let shares = histograms.par_chunks_mut(share).zip(self.columns.par_chunks(share));
        shares.for_each(|(histograms, columns)| {
            for gradient in rows {
                let bins = self.bins.row(gradient.row);
                for (histogram, &column) in histograms.iter_mut().zip(columns) {
                    let sums = &mut histogram[usize::from(bins[column])];
                    *sums = add(*sums, gradient.sums);
                }
            }
        });
        histograms
    }

    fn best_split(&self, histograms: &[Histogram]) -> Option<(usize, u8)> {
        let TreeSettings { penalty, min_leaf, .. } = *self.settings;
        let worth = |[slope, curvature]: Sums| slope * slope / (curvature + penalty);
        let all = histograms[0].into_iter().fold([0.0; 2], add);
        let (mut best, mut best_worth) = (None, worth(all) + 1e-4);
        for (histogram, &column) in histograms.iter().zip(self.columns) {
            let mut left = [0.0; 2];
            for (bin, &sums) in histogram[..self.bins.count(column) - 1].iter().enumerate() {
                left = add(left, sums);
                let right = [all[0] - left[0], all[1] - left[1]];
                if right[1] < min_leaf {
                    break;
                }
                if left[1] >= min_leaf && worth(left) + worth(right) > best_worth {
                    (best, best_worth) = (Some((column, bin as u8)), worth(left) + worth(right));
                }
            }
        }
        best
    }
}

fn add(a: Sums, b: Sums) -> Sums {
    [a[0] + b[0], a[1] + b[1]]
}

/// Moves the rows that go left to the front, without a branch that the processor must guess.
fn partition(
    rows: &mut [Gradient],
    goes_left: impl Fn(u32) -> bool,
) -> (&mut [Gradient], &mut [Gradient]) {
    let mut left = 0;
    for next in 0..rows.len() {
        let moves = goes_left(rows[next].row);
        rows.swap(left, next);
        left += usize::from(moves);
    }
    rows.split_at_mut(left)
}
