//! What any model must beat. They give no probability.

use anyhow::Result;
use clausekit_difference::word_jaccard;
use clausekit_metrics::best_threshold;
use clausekit_records::Match;
use itertools::Itertools;

use super::pairs::{is_equivalent, texts};
use super::{Method, Prediction};
use crate::manners::Console;

/// Where LAUKIN draws its line.
const PAPERS_JACCARD: f64 = 0.25;

/// The commoner label of the training pairs; without any, not equivalent.
pub struct Majority(bool);

impl Majority {
    pub fn fit(train: Option<&[Match]>) -> Self {
        let train = train.unwrap_or_default();
        Self(2 * train.iter().filter(|pair| is_equivalent(pair)).count() > train.len())
    }
}

impl Method for Majority {
    fn predict(&mut self, pairs: &[Match], _: &Console) -> Result<Vec<Prediction>> {
        Ok(vec![Prediction::Label { equivalent: self.0, probability: None }; pairs.len()])
    }
}

/// Equivalent from this word Jaccard up.
pub struct Jaccard(f64);

impl Jaccard {
    pub fn fit(train: Option<&[Match]>, threshold: Option<f64>) -> Self {
        let scored = |pair| (jaccard(pair), is_equivalent(pair));
        let fitted = train.map(|train| best_threshold(&train.iter().map(scored).collect_vec()).0);
        Self(threshold.or(fitted).unwrap_or(PAPERS_JACCARD))
    }
}

impl Method for Jaccard {
    fn predict(&mut self, pairs: &[Match], _: &Console) -> Result<Vec<Prediction>> {
        let label =
            |pair| Prediction::Label { equivalent: jaccard(pair) >= self.0, probability: None };
        Ok(pairs.iter().map(label).collect())
    }
}

fn jaccard(pair: &Match) -> f64 {
    let [first, second] = texts(pair);
    word_jaccard(first, second)
}
