//! A ranking's hits, found in their corpora.

use anyhow::{Context, Result};
use clausekit_records::{Clause, Corpora, Hit};
use rustc_hash::FxHashSet;

/// The index of a corpus, and of a clause in it.
pub type Place = (usize, usize);

pub struct Candidate<'a> {
    pub hit: Hit,
    pub place: Place,
    pub clause: &'a Clause,
}

/// A list for each corpus, in the ranking's order. A repeated hit counts once.
pub fn by_corpus<'a>(
    corpora: &'a Corpora,
    query: &Clause,
    hits: Vec<Hit>,
) -> Result<Vec<Vec<Candidate<'a>>>> {
    let mut lists: Vec<_> = corpora.iter().map(|_| Vec::new()).collect();
    let mut seen = FxHashSet::with_capacity_and_hasher(hits.len(), Default::default());
    for hit in hits {
        let place = locate(corpora, query, &hit.corpus, &hit.id)?;
        if seen.insert(place) {
            lists[place.0].push(Candidate {
                hit,
                place,
                clause: &corpora[place.0].clauses[place.1],
            });
        }
    }
    Ok(lists)
}

pub fn locate(corpora: &Corpora, query: &Clause, corpus: &str, id: &str) -> Result<Place> {
    corpora.locate(corpus, id).with_context(|| format!("in the ranking of query {:?}", query.id))
}

/// Where the query itself is, if its corpus is among those searched.
pub fn place_of(corpora: &Corpora, query: &Clause) -> Option<Place> {
    corpora.index_of(&query.corpus).and_then(|_| corpora.locate(&query.corpus, &query.id).ok())
}
