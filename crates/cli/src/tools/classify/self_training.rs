//! Training with a score on dev, and self-training around it, for either kind of model.

use anyhow::Result;
use clausekit_metrics::{Confusion, Outcome};
use clausekit_records::Match;
use serde::Serialize;

use super::pairs::is_equivalent;

/// How sure the first model must be of an unlabelled pair for the second to learn from it.
const CONFIDENCE: f64 = 0.9;

pub struct Splits {
    pub train: Vec<Match>,
    /// May be empty when nothing is chosen by it.
    pub dev: Vec<Match>,
    pub unlabelled: Option<Vec<Match>>,
}

pub trait Learner {
    type Model;

    fn fit(&mut self, train: &[Match]) -> Result<Self::Model>;
    fn probabilities(&mut self, model: &mut Self::Model, pairs: &[Match]) -> Result<Vec<f64>>;
    fn threshold(model: &Self::Model) -> f64;
}

#[derive(Serialize)]
pub struct Report {
    train: usize,
    dev: usize,
    threshold: f64,
    /// Of the model that is saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    dev_macro_f1: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    self_training: Option<SelfTraining>,
}

#[derive(Serialize)]
struct SelfTraining {
    unlabelled: usize,
    pseudo_labelled: usize,
    pseudo_equivalent: usize,
    dev_macro_f1_before: Option<f64>,
    dev_macro_f1_after: Option<f64>,
    kept: bool,
}

/// Fits a model, and with `unlabelled` a second one that also learns from the first one's confident
/// predictions. The second is kept only if it is better on dev.
pub fn learn<L: Learner>(
    learner: &mut L,
    Splits { train, dev, unlabelled }: &Splits,
) -> Result<(L::Model, Report)> {
    let mut model = learner.fit(train)?;
    let mut dev_macro_f1 = macro_f1(learner, &mut model, dev)?;
    let mut self_training = None;
    if let Some(unlabelled) = unlabelled {
        let guessed = pseudo_labelled(unlabelled, &learner.probabilities(&mut model, unlabelled)?);
        let (before, mut after) = (dev_macro_f1, None);
        if !guessed.is_empty() {
            let mut second = learner.fit(&[&train[..], &guessed].concat())?;
            after = macro_f1(learner, &mut second, dev)?;
            if after > before {
                (model, dev_macro_f1) = (second, after);
            }
        }
        self_training = Some(SelfTraining {
            unlabelled: unlabelled.len(),
            pseudo_labelled: guessed.len(),
            pseudo_equivalent: guessed.iter().filter(|pair| is_equivalent(pair)).count(),
            dev_macro_f1_before: before,
            dev_macro_f1_after: after,
            kept: after > before,
        });
    }
    let threshold = L::threshold(&model);
    Ok((
        model,
        Report { train: train.len(), dev: dev.len(), threshold, dev_macro_f1, self_training },
    ))
}

fn pseudo_labelled(pairs: &[Match], probabilities: &[f64]) -> Vec<Match> {
    let confident =
        pairs.iter().zip(probabilities).filter(|&(_, &it)| it.max(1.0 - it) >= CONFIDENCE);
    confident.map(|(pair, &it)| Match { equivalent: Some(it > 0.5), ..pair.clone() }).collect()
}

fn macro_f1<L: Learner>(
    learner: &mut L,
    model: &mut L::Model,
    dev: &[Match],
) -> Result<Option<f64>> {
    let threshold = L::threshold(model);
    let outcome = |(pair, probability)| Outcome {
        equivalent: is_equivalent(pair),
        predicted: Some(probability >= threshold),
    };
    let outcomes = dev.iter().zip(learner.probabilities(model, dev)?).map(outcome);
    Ok((!dev.is_empty()).then(|| Confusion::from_iter(outcomes).macro_f1()))
}
