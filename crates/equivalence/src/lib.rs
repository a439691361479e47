//! Whether two clauses have the same legal function.

use std::collections::HashMap;

use anyhow::Result;
use clausekit_encoder::{DEFAULT_EMBEDDER, Embedder, Precision, dot};
use clausekit_matching::Scorer;
use clausekit_records::{Clause, Progress};
use itertools::Itertools;

/// Scores a pair by the cosine of its embeddings.
pub struct Judge {
    embedder: Embedder,
    truncated: usize,
}

impl Judge {
    pub fn load(precision: Precision, progress: &dyn Progress) -> Result<Self> {
        Ok(Self { embedder: Embedder::load(DEFAULT_EMBEDDER, precision, progress)?, truncated: 0 })
    }
}

impl Scorer for Judge {
    fn score(&mut self, edges: &[[&Clause; 2]], progress: &dyn Progress) -> Result<Vec<f32>> {
        let texts = edges.as_flattened().iter().map(|c| c.text.as_str()).unique().collect_vec();
        let embeddings = self.embedder.embed(&texts, progress)?;
        self.truncated += embeddings.truncated;
        let vectors: HashMap<_, _> = texts.into_iter().zip(embeddings.vectors.rows()).collect();
        Ok(edges.iter().map(|[a, b]| dot(vectors[&*a.text], vectors[&*b.text])).collect())
    }

    fn truncated(&self) -> usize {
        self.truncated
    }
}
