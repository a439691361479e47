//! What is stored.

use clausekit_learner::{Features, Key, Linear, ModelFile, Trees, sigmoid};
use serde::{Deserialize, Serialize};

use crate::comparison::Row;
use crate::profile::{Profile, Profiler};

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    /// The probability from which a pair is predicted to be equivalent.
    pub threshold: f32,
    /// The sentence-transformers model that it was trained on.
    pub(crate) embedder: String,
    pub(crate) profiler: Profiler,
    pub(crate) comparer: Comparer,
    /// Fitted to a user's labels, on top of the rest.
    pub(crate) adapter: Option<Linear>,
}

impl ModelFile for Model {
    const KIND: &str = "equivalence";
    const VERSION: u32 = 1;
}

impl Model {
    pub fn shipped() -> Self {
        Self::from_bytes(include_bytes!("../equivalence.model"))
            .expect("the shipped model is current")
    }

    pub(crate) fn probabilities(&self, pairs: &[[&Profile; 2]], rows: &[Row]) -> Vec<f32> {
        let logits = self.comparer.logits(rows).into_iter().zip(pairs).zip(rows);
        let adapted = logits.map(|((logit, pair), row)| match &self.adapter {
            Some(adapter) => adapter.logit(&adapter_features(logit, row, *pair)),
            None => logit,
        });
        adapted.map(sigmoid).collect()
    }
}

/// The mean of a linear model, which is smooth, and of trees, which see how signals combine.
#[derive(Clone, Serialize, Deserialize)]
pub struct Comparer {
    pub(crate) weights: Vec<f32>,
    pub(crate) bias: f32,
    pub(crate) trees: Trees,
}

impl Comparer {
    pub fn logits(&self, rows: &[Row]) -> Vec<f32> {
        let by_trees = self.trees.logits(rows.as_flattened(), rows.len());
        let linear = |row: &Row| clausekit_encoder::dot(row, &self.weights) + self.bias;
        rows.iter().zip(by_trees).map(|(row, trees)| (linear(row) + trees) / 2.0).collect()
    }
}

/// The shipped verdict is the cheapest feature to lean on, so a few labels only shift it, and many
/// can overrule it.
pub(crate) fn adapter_features(logit: f32, row: &Row, [a, b]: [&Profile; 2]) -> Features {
    let mut features = Features::default();
    features.add("verdict", logit);
    features.add_vector("comparison", row.iter().copied());
    let both = || a.embedding.iter().zip(&b.embedding);
    features.add_vector("product", both().map(|(a, b)| 8.0 * a * b));
    features.add_vector("sum", both().map(|(a, b)| (a + b) / 2.0));
    let [a, b] = [a, b].map(|profile| profile.guesses[0].best);
    features.add(Key::new("functions").and(a.min(b)).and(a.max(b)), 0.5);
    features
}
