//! The contracts that mine is compared with.

use anyhow::{Result, ensure};
use clausekit_difference::word_jaccard;
use clausekit_records::{Clause, Corpora, Document, Ranking};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::Material;

/// How many hits are shown where none is a counterpart.
const NEAREST: usize = 3;
/// How many contracts say what is usual for one like mine.
const MOST_SIMILAR: usize = 5;
/// A counterpart from one of those is shown before another that scores up to this much more.
const LIKE_WITH_LIKE: f64 = 0.1;
/// At this word Jaccard a clause is the same one redrafted, even if an edit reversed its effect.
pub const SAME_WORDING: f64 = 0.7;

pub struct Others<'a> {
    corpora: &'a Corpora,
    /// The corpora that hold more than my own contract.
    names: Vec<&'a str>,
    pub contracts: Vec<Contract<'a>>,
    /// Files of the corpora that are my contract under some name.
    pub own_copies: Vec<&'a str>,
}

pub struct Contract<'a> {
    pub doc: &'a str,
    /// As extracted if the context has them: `dedup` leaves boilerplate in only one contract.
    pub clauses: Vec<&'a Clause>,
    /// How many of them were searched.
    searched: usize,
}

/// One of my clauses, with its best hits in each corpus.
pub struct Neighbours<'a> {
    pub clause: &'a Clause,
    /// What is shown for each corpus: its counterpart alone, or else its nearest hits.
    pub hits: Vec<Vec<Hit<'a>>>,
    pub all: Vec<Hit<'a>>,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub clause: &'a Clause,
    pub score: f64,
    pub overlap: f64,
    pub is_counterpart: bool,
}

#[derive(Serialize)]
pub struct CorpusSummary<'a> {
    name: &'a str,
    contracts: usize,
    /// My clauses with a counterpart there.
    matched: usize,
}

impl<'a> Others<'a> {
    pub fn new(
        corpora: &'a Corpora,
        context: &'a Material,
        mine: &Document,
        rankings: &[&Ranking],
    ) -> Result<Self> {
        let by_doc = |clause: &'a Clause| Some((clause.doc.as_deref()?, clause));
        let searched =
            corpora.iter().flat_map(|corpus| &corpus.clauses).filter_map(by_doc).into_group_map();
        let mut extracted = context.clauses.iter().filter_map(by_doc).into_group_map();
        let texts: FxHashMap<_, _> =
            context.documents.iter().map(|document| (&*document.doc, &*document.text)).collect();
        let my_clauses: FxHashSet<_> =
            rankings.iter().map(|ranking| &*ranking.query.text).collect();
        let contracts =
            searched.into_iter().sorted_by_key(|(doc, _)| *doc).map(|(doc, searched)| Contract {
                doc,
                searched: searched.len(),
                clauses: extracted.remove(doc).unwrap_or(searched),
            });
        // An earlier draft is not a copy: comparing with one is what a user may want.
        let (copies, contracts): (Vec<_>, Vec<_>) =
            contracts.partition(|other| match texts.get(other.doc) {
                Some(text) => text.split_whitespace().eq(mine.text.split_whitespace()),
                None => {
                    2 * other.clauses.len() >= my_clauses.len()
                        && other.clauses.iter().all(|c| my_clauses.contains(&*c.text))
                }
            });
        let mut others = Self {
            corpora,
            names: Vec::new(),
            contracts,
            own_copies: copies.iter().map(|copy| copy.doc).collect(),
        };
        let has_more = corpora
            .iter()
            .filter(|corpus| corpus.clauses.iter().any(|clause| !others.is_own(clause)));
        others.names = has_more.map(|corpus| &*corpus.name).collect();
        ensure!(
            !others.names.is_empty(),
            "{}: there is no other contract to compare it with",
            mine.doc
        );
        Ok(others)
    }

    fn is_own(&self, clause: &Clause) -> bool {
        clause.doc.as_deref().is_some_and(|doc| self.own_copies.contains(&doc))
    }

    /// The ranking's hits, less those in my own contract.
    pub fn hits(&self, ranking: &Ranking, min_score: f64) -> Result<Vec<Hit<'a>>> {
        let mut hits = Vec::new();
        for hit in &ranking.hits {
            let clause = self.corpora.find(&hit.corpus, &hit.id)?;
            let overlap = word_jaccard(&ranking.query.text, &clause.text);
            let is_counterpart = hit.score >= min_score || overlap >= SAME_WORDING;
            hits.extend((!self.is_own(clause)).then_some(Hit {
                clause,
                score: hit.score,
                overlap,
                is_counterpart,
            }));
        }
        Ok(hits)
    }

    /// The contracts that share the most with mine for their size, the most similar first. A clause
    /// counts for less the more contracts have it, or boilerplate would make every NDA look alike.
    pub fn most_similar(&self, hits: &[Vec<Hit>]) -> Vec<&'a str> {
        let mut shared = FxHashMap::<_, f64>::default();
        for hits in hits {
            let close = hits.iter().filter(|hit| hit.is_counterpart);
            let docs = close.filter_map(|hit| hit.clause.doc.as_deref()).unique().collect_vec();
            docs.iter().for_each(|&doc| *shared.entry(doc).or_default() += 1.0 / docs.len() as f64);
        }
        let similarity = |other: &Contract| {
            shared.get(other.doc).unwrap_or(&0.0) / ((hits.len() + other.searched) as f64).sqrt()
        };
        let ranked =
            self.contracts.iter().sorted_by(|a, b| similarity(b).total_cmp(&similarity(a)));
        ranked.take(MOST_SIMILAR).map(|other| other.doc).collect()
    }

    pub fn neighbours(
        &self,
        clause: &'a Clause,
        mut all: Vec<Hit<'a>>,
        similar: &[&str],
    ) -> Neighbours<'a> {
        let merit = |hit: &Hit| match hit.clause.doc.as_deref() {
            // Of all counterparts, a redraft of mine is the one to read.
            _ if hit.overlap >= SAME_WORDING => 2.0 + hit.overlap,
            Some(doc) if hit.is_counterpart && similar.contains(&doc) => hit.score + LIKE_WITH_LIKE,
            _ => hit.score,
        };
        all.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let best_of = |name: &&str| {
            let mut hits = all.iter().filter(|hit| hit.clause.corpus == *name).peekable();
            let count =
                if hits.peek().is_some_and(|best| best.is_counterpart) { 1 } else { NEAREST };
            hits.take(count).copied().collect()
        };
        Neighbours { clause, hits: self.names.iter().map(best_of).collect(), all }
    }

    pub fn summary(&self, neighbours: &[Neighbours]) -> Vec<CorpusSummary<'a>> {
        let summary = |(column, &name): (usize, &&'a str)| CorpusSummary {
            name,
            contracts: self
                .contracts
                .iter()
                .filter(|other| other.clauses[0].corpus == name)
                .count(),
            matched: neighbours.iter().filter(|near| near.counterpart(column).is_some()).count(),
        };
        self.names.iter().enumerate().map(summary).collect()
    }
}

impl<'a> Neighbours<'a> {
    pub fn counterpart(&self, column: usize) -> Option<&Hit<'a>> {
        self.hits[column].first().filter(|hit| hit.is_counterpart)
    }

    /// Every counterpart, shown or not.
    pub fn close(&self) -> impl Iterator<Item = &'a Clause> {
        self.all.iter().filter(|hit| hit.is_counterpart).map(|hit| hit.clause)
    }

    pub fn counterparts(&self) -> impl Iterator<Item = &Hit<'a>> {
        (0..self.hits.len()).filter_map(|column| self.counterpart(column))
    }
}
