//! The model at work.

use anyhow::{Result, ensure};
use clausekit_encoder::{Embedder, Precision};
use clausekit_learner::{Example, Linear, LinearSettings};
use clausekit_matching::Scorer;
use clausekit_records::{Clause, Progress};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::Model;
use crate::comparison::compare;
use crate::model::adapter_features;
use crate::profile::Profile;
use crate::wording::Wording;

/// Pairs that one thread compares and scores at once.
const BLOCK: usize = 256;

/// Profiles each clause once, and remembers it.
pub struct Judge {
    model: Model,
    embedder: Embedder,
    numbers: FxHashMap<u128, u32>,
    profiles: Vec<Profile>,
    truncated: usize,
}

impl Judge {
    pub fn load(model: Model, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let embedder = Embedder::load(&model.embedder, precision, progress)?;
        Ok(Self { model, embedder, numbers: FxHashMap::default(), profiles: vec![], truncated: 0 })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The chance that each pair is equivalent.
    pub fn probabilities(
        &mut self,
        pairs: &[[&Clause; 2]],
        progress: &dyn Progress,
    ) -> Result<Vec<f32>> {
        let numbers = self.learn(pairs.as_flattened(), progress)?;
        let blocks = numbers.as_chunks().0.par_chunks(BLOCK).flat_map_iter(|block| {
            let pairs = self.profiles_of(block);
            self.model
                .probabilities(&pairs, &pairs.iter().map(|[a, b]| compare(a, b)).collect_vec())
        });
        Ok(blocks.collect())
    }

    /// Fits the model's last layer to these labels, in place of any earlier ones.
    pub fn fit(
        &mut self,
        labelled: &[([&Clause; 2], bool)],
        progress: &dyn Progress,
    ) -> Result<()> {
        let (pairs, labels): (Vec<_>, Vec<_>) = labelled.iter().copied().unzip();
        ensure!(!labels.iter().all_equal(), "training needs both equivalent and other pairs");
        let numbers = self.learn(pairs.as_flattened(), progress)?;
        let pairs = self.profiles_of(numbers.as_chunks().0);
        let rows = pairs.iter().map(|[a, b]| compare(a, b)).collect_vec();
        let verdicts = itertools::izip!(self.model.comparer.logits(&rows), &rows, pairs);
        let features =
            verdicts.map(|(logit, row, pair)| adapter_features(logit, row, pair)).collect_vec();
        let examples =
            features.iter().zip(labels).map(|(f, label)| Example::binary(f, label)).collect_vec();
        let settings = LinearSettings { cost: 0.3, ..LinearSettings::default() };
        self.model.adapter = Some(Linear::train(&examples, &settings));
        Ok(())
    }

    fn profiles_of(&self, pairs: &[[u32; 2]]) -> Vec<[&Profile; 2]> {
        pairs.iter().map(|pair| pair.map(|number| &self.profiles[number as usize])).collect()
    }

    /// The number of each clause's profile, once the new clauses have one.
    fn learn(&mut self, clauses: &[&Clause], progress: &dyn Progress) -> Result<Vec<u32>> {
        let keys: Vec<u128> = clauses.par_iter().map(|clause| key(clause)).collect();
        let unknown = keys.iter().zip(clauses).filter(|(key, _)| !self.numbers.contains_key(key));
        let (new_keys, new): (Vec<u128>, Vec<&Clause>) =
            unknown.unique_by(|(key, _)| **key).unzip();
        if !new.is_empty() {
            let embeddings =
                self.embedder.embed(&new.iter().map(|c| &c.text).collect_vec(), progress)?;
            self.truncated += embeddings.truncated;
            self.numbers.extend(new_keys.into_iter().zip(self.profiles.len() as u32..));
            self.profiles.par_extend(new.par_iter().enumerate().map(|(row, clause)| {
                self.model.profiler.profile(&Wording::of(clause), embeddings.vectors.row(row))
            }));
        }
        Ok(keys.par_iter().map(|key| self.numbers[key]).collect())
    }
}

/// Stands for all that a profile is made from.
fn key(clause: &Clause) -> u128 {
    let heading = clause.heading.as_deref().unwrap_or_default();
    xxh3_128_with_seed(clause.text.as_bytes(), xxh3_64(heading.as_bytes()))
}

impl Scorer for Judge {
    fn score(&mut self, edges: &[[&Clause; 2]], progress: &dyn Progress) -> Result<Vec<f32>> {
        let probabilities = self.probabilities(edges, progress)?;
        progress.advance(edges.len() as u64);
        Ok(probabilities)
    }

    fn shared_category(&self, edges: &[[&Clause; 2]]) -> Vec<f32> {
        let categories =
            |clause: &Clause| &self.profiles[self.numbers[&key(clause)] as usize].guesses[2];
        let shared = |&[a, b]: &[&Clause; 2]| categories(a).agreement(categories(b))[0].min(1.0);
        edges.par_iter().map(shared).collect()
    }

    fn clause_type(&self, clause: &Clause) -> Option<&str> {
        let [_, guess, _] = &self.profiles[*self.numbers.get(&key(clause))? as usize].guesses;
        (guess.certainty >= 0.5).then(|| self.model.profiler.types.labels[guess.best].as_str())
    }

    fn truncated(&self) -> usize {
        self.truncated
    }
}
