//! Reciprocal rank fusion.

use clausekit_records::{Clause, Fields, Hit, Name, Ranking};
use rustc_hash::FxHashMap;

/// One query's rankings, summed as they arrive.
pub struct Fusion {
    query: Clause,
    methods: Vec<String>,
    corpora: Vec<Name>,
    /// In the order of first appearance, which settles ties.
    hits: Vec<Hit>,
    other: Fields,
}

impl Fusion {
    pub fn new(query: Clause) -> Self {
        Self { query, methods: vec![], corpora: vec![], hits: vec![], other: Fields::new() }
    }

    pub fn query(&self) -> &Clause {
        &self.query
    }

    /// Gives each hit `1 / (k + rank)`, with ranks from 1 within each corpus.
    pub fn add(&mut self, ranking: Ranking, k: f64) {
        let key = |hit: &Hit| (hit.corpus.clone(), hit.id.clone());
        let mut positions: FxHashMap<_, _> = self.hits.iter().map(key).zip(0..).collect();
        let mut ranks = vec![0.0; self.corpora.len()];
        let mut counted = vec![false; self.hits.len() + ranking.hits.len()];
        for hit in ranking.hits {
            let corpus = self.corpus_index(&hit.corpus);
            ranks.resize(self.corpora.len(), 0.0);
            let position = *positions.entry(key(&hit)).or_insert_with(|| {
                self.hits.push(Hit { score: 0.0, ..hit });
                self.hits.len() - 1
            });
            // A hit that one ranking repeats counts once, at its best rank.
            if !std::mem::replace(&mut counted[position], true) {
                ranks[corpus] += 1.0;
                self.hits[position].score += 1.0 / (k + ranks[corpus]);
            }
        }
        if !self.methods.contains(&ranking.by) {
            self.methods.push(ranking.by);
        }
        self.other.extend(ranking.other);
    }

    /// The best `top` hits of each corpus.
    pub fn finish(self, top: usize) -> Ranking {
        let mut by_corpus = vec![Vec::new(); self.corpora.len()];
        for hit in self.hits {
            let corpus = self.corpora.iter().position(|name| *name == hit.corpus);
            by_corpus[corpus.expect("`add` lists every corpus")].push(hit);
        }
        let best = by_corpus.into_iter().flat_map(|mut hits| {
            hits.sort_by(|a, b| b.score.total_cmp(&a.score));
            hits.into_iter().take(top)
        });
        let by = format!("rrf({})", self.methods.join(","));
        Ranking { query: self.query, by, hits: best.collect(), groups: None, other: self.other }
    }

    fn corpus_index(&mut self, corpus: &Name) -> usize {
        self.corpora.iter().position(|name| name == corpus).unwrap_or_else(|| {
            self.corpora.push(corpus.clone());
            self.corpora.len() - 1
        })
    }
}
