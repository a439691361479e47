//! The model that ships with the tools, or one of its kind that `classify train` has fitted.

use anyhow::Result;
use clausekit_encoder::Precision;
use clausekit_equivalence::{Judge, Model};
use clausekit_matching::Scorer;
use clausekit_records::{Clause, Match};
use itertools::Itertools;

use super::pairs::is_equivalent;
use super::self_training::Learner;
use super::{Method, Prediction};
use crate::manners::Console;

impl Method for Judge {
    fn predict(&mut self, pairs: &[Match], console: &Console) -> Result<Vec<Prediction>> {
        let (threshold, truncated) = (self.model().threshold.into(), self.truncated());
        let probabilities = probabilities(self, pairs, console)?;
        console.count_if_any("texts truncated", self.truncated() - truncated);
        Ok(probabilities.into_iter().map(|it| Prediction::at_threshold(it, threshold)).collect())
    }
}

fn probabilities(judge: &mut Judge, pairs: &[Match], console: &Console) -> Result<Vec<f64>> {
    let pairs: Vec<[&Clause; 2]> = pairs.iter().map(Match::pair).try_collect()?;
    Ok(judge.probabilities(&pairs, console)?.into_iter().map(f64::from).collect())
}

/// Fits the shipped model's top layer.
pub struct Refitter<'a>(pub &'a Console);

impl Learner for Refitter<'_> {
    type Model = Judge;

    fn fit(&mut self, train: &[Match]) -> Result<Judge> {
        let labelled = train.iter().map(|pair| Ok((pair.pair()?, is_equivalent(pair))));
        let mut judge = Judge::load(Model::shipped(), Precision::default(), self.0)?;
        judge.fit(&labelled.collect::<Result<Vec<_>>>()?, self.0)?;
        Ok(judge)
    }

    fn probabilities(&mut self, judge: &mut Judge, pairs: &[Match]) -> Result<Vec<f64>> {
        probabilities(judge, pairs, self.0)
    }

    fn threshold(judge: &Judge) -> f64 {
        judge.model().threshold.into()
    }
}
