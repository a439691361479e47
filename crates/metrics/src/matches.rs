//! Matches against known clause types: a pair is right when its clauses have a type in common.

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::{Clause, Fields, Match, Source};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, de::Error};
use serde_json::from_value;

use crate::share;

/// Each clause's types, by corpus and id. The corpus is empty where the file names none.
pub struct ClauseTypes {
    file: String,
    types: FxHashMap<(String, String), Vec<String>>,
}

/// A line of the gold file is a clause that needs no text.
fn read_typed(line: &str) -> serde_json::Result<(Clause, Vec<String>)> {
    let mut fields: Fields = serde_json::from_str(line)?;
    let types = fields.remove("types").ok_or_else(|| Error::missing_field("types"))?;
    if !fields.contains_key("id") && !fields.contains_key("_id") {
        return Err(Error::missing_field("id"));
    }
    fields.insert("text".into(), "".into());
    Ok((from_value(fields.into())?, from_value(types)?))
}

impl ClauseTypes {
    pub fn read(source: Source) -> Result<Self> {
        let (file, mut all) = (source.name().to_owned(), FxHashMap::default());
        let mut records = source.parse_with(read_typed);
        while let Some((Clause { corpus, id, .. }, types)) = records.next().transpose()? {
            let repeated = all.insert((corpus, id.clone()), types).is_some();
            ensure!(!repeated, "{}: the id {id:?} is repeated", records.place());
        }
        Ok(Self { file, types: all })
    }

    fn of(&self, clause: &Clause) -> Result<&[String]> {
        let in_corpus = |corpus: &str| self.types.get(&(corpus.into(), clause.id.clone()));
        let types = in_corpus(&clause.corpus).or_else(|| in_corpus(""));
        Ok(types.with_context(|| {
            format!("{} has no types for the clause {:?}", self.file, clause.id)
        })?)
    }
}

/// The part of an id before its number: `Q` of `Q17`.
fn stem(id: &str) -> &str {
    id.trim_end_matches(|sign: char| sign.is_ascii_digit())
}

#[derive(Debug, PartialEq, Serialize)]
pub struct MatchScores {
    /// The share of right pairs, of all that the queries should have made.
    pub pairs: f64,
    /// The share of queries with a full match in which every pair is right.
    pub all: f64,
    /// `pairs` for the first half of the queries, in the order of the matches.
    pub first_half: f64,
    pub queries: usize,
    pub matches: usize,
    pub unmatched: usize,
}

/// Counts matches as they come.
pub struct MatchTally<'a> {
    gold: &'a ClauseTypes,
    right_pairs: Vec<usize>,
    queries: FxHashSet<(String, String)>,
    hit_stems: FxHashSet<String>,
    hit_corpora: FxHashSet<String>,
    most_hits: usize,
}

impl<'a> MatchTally<'a> {
    pub fn new(gold: &'a ClauseTypes) -> Self {
        let (right_pairs, queries, hit_stems, hit_corpora) = Default::default();
        Self { gold, right_pairs, queries, hit_stems, hit_corpora, most_hits: 1 }
    }

    pub fn add(&mut self, found: &Match) -> Result<()> {
        let Some((query, hits)) = found.clauses.split_first() else {
            bail!("the match has no clauses");
        };
        let new = self.queries.insert((query.corpus.clone(), query.id.clone()));
        ensure!(new, "the query {:?} has a second match", query.id);
        let types: Vec<_> =
            found.clauses.iter().map(|clause| self.gold.of(clause)).try_collect()?;
        let agreeing = |at: usize| {
            types[..at].iter().filter(|other| other.iter().any(|it| types[at].contains(it))).count()
        };
        self.right_pairs.push((0..types.len()).map(agreeing).sum());
        self.hit_stems.extend(hits.iter().map(|hit| stem(&hit.id).to_owned()));
        self.hit_corpora.extend(hits.iter().map(|hit| hit.corpus.clone()));
        self.most_hits = self.most_hits.max(hits.len());
        Ok(())
    }

    pub fn matches(&self) -> usize {
        self.right_pairs.len()
    }

    /// How many queries there were, if the gold file shows it: its clauses of the queries' corpus,
    /// or else those numbered as the queries are and the hits are not (`Q0`, `Q1`).
    pub fn queries_in_gold(&self) -> Option<usize> {
        let count = |is_query: &dyn Fn(&(String, String)) -> bool| {
            let count = self.gold.types.keys().filter(|key| is_query(key)).count();
            self.queries
                .iter()
                .all(|query| is_query(query) && count >= self.matches())
                .then_some(count)
        };
        let (corpus, id) = self.queries.iter().min()?;
        let by_corpus =
            count(&|key| key.0 == *corpus).filter(|_| !self.hit_corpora.contains(corpus));
        let by_stem = || count(&|key| stem(&key.1) == stem(id));
        by_corpus.or_else(|| by_stem().filter(|_| !self.hit_stems.contains(stem(id))))
    }

    /// A query with no match, or a match that lacks a corpus, counts for wrong pairs.
    pub fn scores(&self, queries: usize) -> MatchScores {
        let hits = self.most_hits.max(self.hit_corpora.len());
        let pairs_each = hits * (hits + 1) / 2;
        let among_first = |queries: usize| {
            share(self.right_pairs.iter().take(queries).sum(), queries * pairs_each)
        };
        MatchScores {
            pairs: among_first(queries),
            all: share(
                self.right_pairs.iter().filter(|&&right| right == pairs_each).count(),
                queries,
            ),
            first_half: among_first((queries / 2).max(1)),
            queries,
            matches: self.matches(),
            unmatched: queries - self.matches(),
        }
    }
}
