//! What a stage asks its trees, and what they answer.

use std::ops::Range;

use clausekit_learner::{Trees, sigmoid};

/// Stands for the logit of something that is not there.
pub const ABSENT: f32 = -20.0;

/// A run of words that may answer a category.
#[derive(Clone)]
pub struct Candidate {
    pub category: usize,
    pub words: Range<usize>,
    /// The sentence in which it begins; none for a phrase.
    pub sentence: Option<usize>,
    /// From the last stage that scored it.
    pub logit: f32,
}

impl Candidate {
    pub fn probability(&self) -> f32 {
        sigmoid(self.logit)
    }
}

/// Candidates, each with a row of evidence.
#[derive(Default)]
pub struct Rows {
    pub candidates: Vec<Candidate>,
    values: Vec<f32>,
}

impl Rows {
    pub fn push(&mut self, candidate: Candidate, evidence: &[&[f32]]) {
        self.candidates.push(candidate);
        evidence.iter().for_each(|part| self.values.extend(*part));
    }

    pub fn evidence(&self) -> impl Iterator<Item = &[f32]> {
        let width = self.values.len().checked_div(self.candidates.len()).unwrap_or(1);
        self.values.chunks(width)
    }

    /// The candidates, in their order, with the trees' logits.
    pub fn score(&self, trees: &Trees) -> Vec<Candidate> {
        let logits = trees.logits(&self.values, self.candidates.len());
        self.candidates
            .iter()
            .zip(logits)
            .map(|(c, logit)| Candidate { logit, ..c.clone() })
            .collect()
    }
}

pub fn highest(logits: impl IntoIterator<Item = f32>) -> f32 {
    logits.into_iter().fold(ABSENT, f32::max)
}

/// Positions from the highest value to the lowest, the earlier first among equals.
pub fn ranked(values: &[f32]) -> Vec<usize> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}

/// The positions within `reach` of one, in a list of `length`, without that one.
pub fn around(position: usize, reach: usize, length: usize) -> impl Iterator<Item = usize> {
    (position.saturating_sub(reach)..length.min(position + reach + 1))
        .filter(move |&i| i != position)
}
