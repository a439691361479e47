//! How the shipped model is made: sorters from labelled sentences, then a comparer from labelled pairs.

mod comparing;
mod sorting;

use anyhow::Result;
use clausekit_encoder::{DEFAULT_EMBEDDER, Embedder, Matrix, Precision};
use clausekit_records::{Clause, Progress};
use itertools::Itertools;
use serde::Deserialize;

use crate::Model;
use crate::comparison::compare;
use sorting::Lessons;

/// A clause with what is known of it. An empty list says that it has none of the labels.
#[derive(Deserialize)]
pub struct Sentence {
    pub clause: Clause,
    /// Each is `type/function`, or `type/other`.
    pub functions: Option<Vec<String>>,
    pub categories: Option<Vec<String>>,
}

/// A labelled pair, and how much it counts.
#[derive(Deserialize)]
pub struct Pair {
    pub clauses: [Clause; 2],
    pub equivalent: bool,
    pub weight: f32,
}

impl Model {
    pub fn train(sentences: &[Sentence], pairs: &[Pair], progress: &dyn Progress) -> Result<Self> {
        let lessons = Lessons::new(sentences, progress)?;
        let clauses = pairs.iter().flat_map(|pair| &pair.clauses).collect_vec();
        let profiles = lessons.held_out_profiles(&clauses, progress)?;
        let rows = profiles.iter().tuples().map(|(a, b)| compare(a, b)).collect_vec();
        Ok(Self {
            threshold: 0.5,
            embedder: DEFAULT_EMBEDDER.into(),
            profiler: lessons.profiler(|_| true),
            comparer: comparing::comparer(&rows, pairs, progress),
            adapter: None,
        })
    }
}

fn embed(clauses: &[&Clause], progress: &dyn Progress) -> Result<Matrix> {
    let embedder = Embedder::load(DEFAULT_EMBEDDER, Precision::Int8, progress)?;
    Ok(embedder.embed(&clauses.iter().map(|clause| &clause.text).collect_vec(), progress)?.vectors)
}
