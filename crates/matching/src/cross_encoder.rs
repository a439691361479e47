//! Scores by a model that reads both clauses at once.

use anyhow::Result;
use clausekit_encoder::{Classifier, Precision};
use clausekit_records::{Clause, Progress};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::Scorer;

pub struct CrossEncoder {
    model: Classifier,
    /// Similar queries bring the same hits, so their grids share many edges.
    known: FxHashMap<[u64; 2], f32>,
    truncated: usize,
}

impl CrossEncoder {
    pub const DEFAULT: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";

    pub fn load(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let model = Classifier::load(name, precision, progress)?;
        Ok(Self { model, known: FxHashMap::default(), truncated: 0 })
    }

    /// The one logit, or of several the log-odds of entailment, else of the last label.
    fn log_odds(&self, logits: &[f32]) -> f32 {
        let named = self.model.labels().iter().position(|l| l.eq_ignore_ascii_case("entailment"));
        let wanted = named.unwrap_or(logits.len() - 1);
        let others =
            (0..logits.len()).filter(|&label| label != wanted).map(|label| logits[label].exp());
        logits[wanted] - others.reduce(|a, b| a + b).map_or(0.0, f32::ln)
    }
}

impl Scorer for CrossEncoder {
    fn score(&mut self, edges: &[[&Clause; 2]], progress: &dyn Progress) -> Result<Vec<f32>> {
        let key = |texts: &[&str; 2]| texts.map(|text| xxh3_64(text.as_bytes()));
        let texts = edges.iter().map(|edge| edge.map(|clause| clause.text.as_str()));
        let new = texts.clone().filter(|texts| !self.known.contains_key(&key(texts)));
        let new = new.unique_by(key).collect_vec();
        let logits = self.model.logits(&new, progress)?;
        self.truncated += logits.truncated;
        for (texts, logits) in new.iter().zip(logits.values.rows()) {
            self.known.insert(key(texts), self.log_odds(logits));
        }
        Ok(texts.map(|texts| self.known[&key(&texts)]).collect())
    }

    fn truncated(&self) -> usize {
        self.truncated
    }
}
