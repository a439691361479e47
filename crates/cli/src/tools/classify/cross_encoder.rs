//! `--by MODEL`: a fine-tuned classifier, an NLI model, or a cross-encoder with one score.

use anyhow::{Result, bail};
use clausekit_encoder::{Classifier, Precision};
use clausekit_finetune::saved_threshold;
use clausekit_learner::sigmoid;
use clausekit_records::Match;
use itertools::Itertools;

use super::pairs::texts;
use super::{Method, Prediction};
use crate::manners::Console;

pub struct CrossEncoder {
    classifier: Classifier,
    reading: Reading,
    threshold: f64,
}

/// Which label's probability is that of equivalence.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reading {
    Label(usize),
    /// Equivalent clauses entail each other, so this label counts in both directions.
    Entailment(usize),
}

impl CrossEncoder {
    pub fn load(name: &str, precision: Precision, console: &Console) -> Result<Self> {
        let classifier = Classifier::load(name, precision, console)?;
        let Some(reading) = Reading::of(classifier.labels()) else {
            bail!(
                "model {name}: none of its labels {:?} is equivalent or entailment",
                classifier.labels()
            );
        };
        Ok(Self { classifier, reading, threshold: saved_threshold(name, console)?.unwrap_or(0.5) })
    }

    fn probabilities(
        &self,
        pairs: &[[&str; 2]],
        label: usize,
        console: &Console,
    ) -> Result<(Vec<f32>, usize)> {
        let logits = self.classifier.logits(pairs, console)?;
        let probability = |row: &[f32]| match row {
            [score] => sigmoid(*score),
            _ => row.iter().map(|other| (other - row[label]).exp()).sum::<f32>().recip(),
        };
        Ok((logits.values.rows().map(probability).collect(), logits.truncated))
    }
}

impl Reading {
    fn of(labels: &[String]) -> Option<Self> {
        let find = |names: &[&str]| {
            labels.iter().position(|label| names.contains(&&*label.to_lowercase()))
        };
        // `transformers` leaves its default of two labels, LABEL_0 and LABEL_1, out of config.json.
        let unnamed = labels.len() <= 2 && labels.iter().all(|label| label.starts_with("LABEL_"));
        (find(&["equivalent", "paraphrase", "duplicate"]).map(Self::Label))
            .or(find(&["entailment"]).map(Self::Entailment))
            .or((unnamed || labels.len() == 1).then_some(Self::Label(1)))
    }
}

impl Method for CrossEncoder {
    fn predict(&mut self, pairs: &[Match], console: &Console) -> Result<Vec<Prediction>> {
        let pairs = pairs.iter().map(texts).collect_vec();
        let (Reading::Label(label) | Reading::Entailment(label)) = self.reading;
        let (mut probabilities, truncated) = self.probabilities(&pairs, label, console)?;
        console.count_if_any("pairs truncated", truncated);
        if matches!(self.reading, Reading::Entailment(_)) {
            let reversed = pairs.iter().map(|&[first, second]| [second, first]).collect_vec();
            let (backwards, _) = self.probabilities(&reversed, label, console)?;
            probabilities.iter_mut().zip(backwards).for_each(|(it, back)| *it = it.midpoint(back));
        }
        Ok(probabilities
            .into_iter()
            .map(|it| Prediction::at_threshold(it.into(), self.threshold))
            .collect())
    }
}
