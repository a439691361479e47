//! Gradient-boosted trees with logistic loss.

mod bins;
mod growth;

use clausekit_records::Progress;
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sigmoid;
use bins::Bins;
use growth::{Gradient, Growth};

/// Rows that walk a tree in step, so that the processor overlaps their loads.
const BLOCK: usize = 16;

/// Training examples: rows of numbers, all of one width. NaN is below every number.
#[derive(Clone, Default)]
pub struct Table {
    values: Vec<f32>,
    targets: Vec<f32>,
    weights: Vec<f32>,
}

impl Table {
    /// `target` is 0, 1 or a probability.
    pub fn push(&mut self, row: &[f32], target: f32, weight: f32) {
        assert_eq!(self.values.len(), row.len() * self.targets.len(), "rows have one width");
        self.values.extend(row);
        self.targets.push(target);
        self.weights.push(weight);
    }

    fn prior_logit(&self) -> f32 {
        let pairs = || self.targets.iter().zip(&self.weights);
        let positive: f64 = pairs().map(|(target, weight)| f64::from(target * weight)).sum();
        let negative: f64 =
            pairs().map(|(target, weight)| f64::from(weight - target * weight)).sum();
        ((positive + 0.5) / (negative + 0.5)).ln() as f32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TreeSettings {
    pub trees: usize,
    pub depth: usize,
    pub learning_rate: f32,
    /// The L2 penalty on a leaf's value.
    pub penalty: f32,
    /// The least sum of `weight * p * (1 - p)` in a leaf: XGBoost's `min_child_weight`.
    pub min_leaf: f32,
    /// The share of the columns that each tree may use.
    pub column_share: f32,
    /// A row with a smaller weighted error is sampled in proportion to it; 0 keeps every row.
    pub sample_below: f32,
}

impl Default for TreeSettings {
    fn default() -> Self {
        Self {
            trees: 200,
            depth: 4,
            learning_rate: 0.05,
            penalty: 5.0,
            min_leaf: 1.0,
            column_share: 0.5,
            sample_below: 0.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trees {
    width: usize,
    prior: f32,
    trees: Vec<Tree<f32>>,
}

/// A full binary tree in level order. A row above a split's limit goes right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tree<T> {
    splits: Vec<(u32, T)>,
    leaves: Vec<f32>,
}

impl Trees {
    /// Advances `progress` by one for each tree.
    pub fn train(table: &Table, settings: &TreeSettings, progress: &dyn Progress) -> Self {
        let width = table.values.len().checked_div(table.targets.len()).unwrap_or(0);
        let mut model = Self { width, prior: table.prior_logit(), trees: Vec::new() };
        if width == 0 {
            return model;
        }
        let bins = Bins::new(&table.values, width);
        let mut logits = vec![model.prior; table.targets.len()];
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let columns = ((width as f32 * settings.column_share).ceil() as usize).clamp(1, width);
        for _ in 0..settings.trees {
            let mut rows = sample(table, &logits, settings.sample_below, &mut random);
            let mut columns = index::sample(&mut random, width, columns).into_vec();
            columns.sort_unstable();
            let tree = Growth::grow(&bins, &columns, &mut rows, settings);
            let blocks = logits.par_chunks_mut(BLOCK).zip(bins.rows.par_chunks(BLOCK * width));
            blocks.with_min_len(1024).for_each(|(logits, rows)| tree.add(rows, width, logits));
            let splits = tree.splits.iter().map(|&(column, bin)| (column, bins.limit(column, bin)));
            model.trees.push(Tree { splits: splits.collect(), leaves: tree.leaves });
            progress.advance(1);
        }
        model
    }

    pub fn logit(&self, row: &[f32]) -> f32 {
        self.logits(row, 1)[0]
    }

    /// The logits of `count` rows laid end to end; several times faster than one by one.
    pub fn logits(&self, rows: &[f32], count: usize) -> Vec<f32> {
        let mut logits = vec![self.prior; count];
        if !self.trees.is_empty() {
            assert_eq!(rows.len(), count * self.width, "rows are as wide as in training");
            for (logits, rows) in logits.chunks_mut(BLOCK).zip(rows.chunks(BLOCK * self.width)) {
                self.trees.iter().for_each(|tree| tree.add(rows, self.width, logits));
            }
        }
        logits
    }
}

impl<T: PartialOrd + Copy> Tree<T> {
    /// Adds the leaves that a block of rows reaches to their logits.
    fn add(&self, rows: &[T], width: usize, logits: &mut [f32]) {
        let nodes = &mut [0; BLOCK][..logits.len()];
        for _ in 0..self.leaves.len().ilog2() {
            for (row, node) in nodes.iter_mut().enumerate() {
                let (column, limit) = self.splits[*node];
                *node = 2 * *node + 1 + usize::from(rows[row * width + column as usize] > limit);
            }
        }
        for (logit, node) in logits.iter_mut().zip(nodes) {
            *logit += self.leaves[*node - self.splits.len()];
        }
    }
}

/// Rows that are already right are mostly left out, and those kept stand in for the rest.
fn sample(table: &Table, logits: &[f32], below: f32, random: &mut ChaCha8Rng) -> Vec<Gradient> {
    let gradients = logits.iter().enumerate().filter_map(|(row, &logit)| {
        let (p, weight) = (sigmoid(logit), table.weights[row]);
        let error = p - table.targets[row];
        let chance = if below > 0.0 { (weight * error.abs() / below).min(1.0) } else { 1.0 };
        let sums = [error, p * (1.0 - p)].map(|sum| sum * weight / chance);
        (random.random::<f32>() < chance).then_some(Gradient { row: row as u32, sums })
    });
    gradients.collect()
}

#[cfg(test)]
mod tests {
    use clausekit_records::Silent;

    use super::*;

    /// Points in a square, true in two opposite corners, which no line can separate.
    fn corners(seed: u64, count: usize) -> Table {
        let (mut random, mut table) = (ChaCha8Rng::seed_from_u64(seed), Table::default());
        for _ in 0..count {
            let [x, y, noise] = random.random::<[f32; 3]>();
            let noise = if noise < 0.2 { f32::NAN } else { noise };
            table.push(&[x, y, noise], f32::from((x > 0.3) == (y > 0.6)), 1.0);
        }
        table
    }

    #[test]
    fn learns_an_interaction_alike_at_any_thread_count() {
        let settings =
            TreeSettings { trees: 60, column_share: 1.0, sample_below: 0.2, ..Default::default() };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Trees::train(&corners(1, 30_000), &settings, &Silent))
        });
        assert_eq!(one, three);
        let test = corners(2, 1001);
        let logits = one.logits(&test.values, 1001);
        let right = logits.iter().zip(&test.targets).filter(|(z, t)| (**z > 0.0) == (**t > 0.5));
        assert!(right.count() > 990);
        assert_eq!(logits, test.values.chunks(3).map(|row| one.logit(row)).collect::<Vec<_>>());
    }

    #[test]
    fn weights_set_the_probability() {
        let mut table = Table::default();
        for (value, target, weight) in [(0., 1., 100.), (0., 0., 300.), (1., 0.9, 400.)] {
            table.push(&[value], target, weight);
        }
        let model = Trees::train(&table, &TreeSettings::default(), &Silent);
        assert!((sigmoid(model.logit(&[0.0])) - 0.25).abs() < 0.01);
        assert!((sigmoid(model.logit(&[1.0])) - 0.9).abs() < 0.01);
        let empty = Trees::train(&Table::default(), &TreeSettings::default(), &Silent);
        assert_eq!(empty.logit(&[1.0]), 0.0);
    }
}
