//! All that is known of one clause. It depends on no other clause.

use std::collections::BTreeMap;

use clausekit_difference::Modal;
use clausekit_learner::sigmoid;
use clausekit_search::Top;
use serde::{Deserialize, Serialize};

use crate::sorter::Sorter;
use crate::sparse::Sparse;
use crate::wording::Wording;

/// Turns clauses into profiles.
#[derive(Clone, Serialize, Deserialize)]
pub struct Profiler {
    /// Such as `confidentiality/duty-to-return`.
    pub functions: Sorter,
    /// Such as `confidentiality`.
    pub types: Sorter,
    /// CUAD's.
    pub categories: Sorter,
    /// The inverse document frequency of common stems.
    pub rarities: BTreeMap<u32, f32>,
}

pub struct Profile {
    pub embedding: Box<[f32]>,
    pub words: Sparse,
    pub heading: Option<Sparse>,
    pub actions: Sparse,
    pub term: Option<Sparse>,
    /// By function, by type and by category.
    pub guesses: [Guess; 3],
    pub modal: Option<Modal>,
    pub negated: bool,
    pub length: f32,
}

/// A sorter's likeliest labels.
pub struct Guess {
    pub best: usize,
    pub certainty: f32,
    /// Each label's probability and its leaning: how far its logit is above the lowest that is kept.
    /// Unlike the probabilities, leanings still describe a clause that has none of the labels.
    labels: Sparse<[f32; 2]>,
}

impl Profiler {
    /// The weight of a stem that is not listed.
    pub const RARE: f32 = 8.0;

    pub fn profile(&self, wording: &Wording, embedding: &[f32]) -> Profile {
        let weighted = |stems: &[u32]| {
            let weight =
                |stem: &u32| (*stem, self.rarities.get(stem).copied().unwrap_or(Self::RARE));
            Sparse::new(stems.iter().map(weight)).normalised()
        };
        let features = wording.features(embedding);
        let sorters = [(&self.functions, 24), (&self.types, 8), (&self.categories, 8)];
        Profile {
            embedding: embedding.into(),
            words: weighted(&wording.stems),
            heading: (!wording.heading.is_empty()).then(|| weighted(&wording.heading)),
            actions: weighted(&wording.actions),
            term: wording.term.as_deref().map(weighted),
            guesses: sorters.map(|(sorter, kept)| Guess::new(&sorter.logits(&features), kept)),
            modal: wording.modal,
            negated: wording.negated,
            length: (1.0 + wording.stems.len() as f32).ln(),
        }
    }
}

impl Guess {
    fn new(logits: &[f32], kept: usize) -> Self {
        let mut top = Top::new(kept + 1, f32::MIN);
        top.extend(0, logits);
        let top = top.finish();
        let (first, floor) = (top[0], top[top.len() - 1].score - 1e-3);
        let length = top.iter().map(|label| (label.score - floor).powi(2)).sum::<f32>().sqrt();
        let labels = top
            .iter()
            .map(|label| (label.index, [sigmoid(label.score), (label.score - floor) / length]));
        Self {
            best: first.index as usize,
            certainty: sigmoid(first.score),
            labels: Sparse::new(labels),
        }
    }

    /// The expected number of labels in common, and the cosine of the leanings.
    pub fn agreement(&self, other: &Self) -> [f32; 2] {
        let mut sums = [0.0; 2];
        self.labels.for_shared(&other.labels, |a, b| sums = [0, 1].map(|i| sums[i] + a[i] * b[i]));
        sums
    }
}
