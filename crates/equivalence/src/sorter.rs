//! What kind of clause a sentence is.

use clausekit_learner::{Example, Features, Linear, LinearSettings};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// One logistic model for each of several named labels.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sorter {
    pub labels: Vec<String>,
    linear: Linear,
}

impl Sorter {
    /// `labels` is sorted, and holds every label of the examples.
    pub fn train(
        labels: &[&str],
        examples: &[(&Features, &[&str])],
        settings: LinearSettings,
    ) -> Self {
        let number = |name: &&str| labels.binary_search(name).expect("every label is listed");
        let numbers =
            examples.iter().map(|(_, names)| names.iter().map(number).collect_vec()).collect_vec();
        let examples = examples.iter().zip(&numbers);
        let examples =
            examples.map(|((features, _), labels)| Example { features, labels, weight: 1.0 });
        let settings =
            LinearSettings { labels: labels.len(), passes: 6, positive_weight: 3.0, ..settings };
        Self {
            labels: labels.iter().map(|&label| label.into()).collect(),
            linear: Linear::train(&examples.collect_vec(), &settings),
        }
    }

    pub fn logits(&self, features: &Features) -> Vec<f32> {
        self.linear.logits(features)
    }
}
