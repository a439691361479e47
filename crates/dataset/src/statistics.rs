//! The paper's two tables: the corpora stage by stage, and the splits by label.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use clausekit_difference::word_jaccard;
use clausekit_records::{Clause, Document, Fields, Match};
use serde::Serialize;

use crate::licence::{column, known_licence};
use crate::{Split, is_to_label};

/// The paper counts the pairs at this word Jaccard or more.
const OVERLAP: f64 = 0.25;

#[derive(Clone, Copy)]
pub enum Stage {
    /// As extracted.
    Raw,
    /// Ready for matching.
    Ready,
    Matched,
    Dataset,
}

#[derive(Default, Serialize)]
pub struct Statistics {
    pub corpora: BTreeMap<String, Corpus>,
    pub matches: Option<usize>,
    pub splits: Vec<SplitFigures>,
}

/// A figure is None when its stage was not given.
#[derive(Default, Serialize)]
pub struct Corpus {
    documents: usize,
    documents_by_type: BTreeMap<String, usize>,
    documents_by_licence: BTreeMap<String, usize>,
    documents_of_unknown_licence: usize,
    pages: Option<u64>,
    raw_clauses: Option<usize>,
    ready_clauses: Option<usize>,
    matched_clauses: Option<usize>,
    dataset_clauses: Option<usize>,
}

#[derive(Serialize)]
pub struct SplitFigures {
    split: String,
    pairs: usize,
    to_label: usize,
    labelled: usize,
    /// The share of all pairs with a word Jaccard of 0.25 or more.
    jaccard_share: Option<f64>,
    equivalent: LabelFigures,
    not_equivalent: LabelFigures,
    unlabelled: LabelFigures,
}

#[derive(Serialize)]
struct LabelFigures {
    pairs: usize,
    /// Of the labelled pairs.
    share: Option<f64>,
    jaccard_share: Option<f64>,
}

/// Gathers [`Statistics`] from records in any order.
#[derive(Default)]
pub struct Tally {
    corpora: BTreeMap<String, CorpusTally>,
    matches: Option<usize>,
    splits: Vec<(String, Vec<PairFacts>)>,
    /// Codes for the corpora whose names are not to be published.
    codes: BTreeMap<String, String>,
}

#[derive(Default)]
struct CorpusTally {
    documents: BTreeMap<String, DocumentFacts>,
    clauses: [BTreeSet<String>; 4],
}

#[derive(Default)]
struct DocumentFacts {
    kind: Option<String>,
    licence: Option<String>,
    pages: Option<u64>,
}

struct PairFacts {
    equivalent: Option<bool>,
    to_label: bool,
    overlaps: bool,
}

impl Tally {
    pub fn new(codes: BTreeMap<String, String>) -> Self {
        Self { codes, ..Self::default() }
    }

    pub fn add_document(&mut self, corpus: &str, document: &Document) {
        let facts = self.corpus(corpus).documents.entry(document.doc.clone()).or_default();
        facts.learn(&document.other);
        facts.pages = document.other.get("pages").and_then(|pages| pages.as_u64());
    }

    pub fn add_clause(&mut self, stage: Stage, clause: &Clause) {
        let corpus = self.corpus(&clause.corpus);
        corpus.clauses[stage as usize].insert(clause.id.clone());
        // Later stages may give a document another name, so they count only where it is the first.
        let is_first_stage = corpus.clauses[..stage as usize].iter().all(BTreeSet::is_empty);
        if let Some(doc) = clause.doc.as_ref().filter(|_| is_first_stage) {
            corpus.documents.entry(doc.clone()).or_default().learn(&clause.other);
        }
    }

    pub fn add_match(&mut self, found: &Match) {
        *self.matches.get_or_insert(0) += 1;
        found.clauses.iter().for_each(|clause| self.add_clause(Stage::Matched, clause));
    }

    /// `file` names the split of a pair that does not say.
    pub fn add_pair(&mut self, file: &str, pair: &Match) -> Result<()> {
        let [first, second] = pair.pair()?;
        let overlaps = word_jaccard(&first.text, &second.text) >= OVERLAP;
        let split = Split::of(pair).map_or(file, |split| split.name());
        let position =
            self.splits.iter().position(|(known, _)| known == split).unwrap_or_else(|| {
                self.splits.push((split.into(), Vec::new()));
                self.splits.len() - 1
            });
        let facts =
            PairFacts { equivalent: pair.equivalent, to_label: is_to_label(pair), overlaps };
        self.splits[position].1.push(facts);
        pair.clauses.iter().for_each(|clause| self.add_clause(Stage::Dataset, clause));
        Ok(())
    }

    pub fn finish(self) -> Statistics {
        let given =
            [0, 1, 2, 3].map(|stage| self.corpora.values().any(|c| !c.clauses[stage].is_empty()));
        Statistics {
            corpora: self
                .corpora
                .into_iter()
                .map(|(name, tally)| (name, tally.finish(given)))
                .collect(),
            matches: self.matches,
            splits: self
                .splits
                .into_iter()
                .map(|(split, pairs)| SplitFigures::of(split, &pairs))
                .collect(),
        }
    }

    fn corpus(&mut self, name: &str) -> &mut CorpusTally {
        let name = self.codes.get(name).map_or(name, |code| code);
        self.corpora.entry(name.into()).or_default()
    }
}

impl DocumentFacts {
    fn learn(&mut self, fields: &Fields) {
        self.kind = self.kind.take().or_else(|| column(fields, &["type"]).map(String::from));
        self.licence = self.licence.take().or_else(|| known_licence(fields).map(String::from));
    }
}

impl CorpusTally {
    fn finish(self, given: [bool; 4]) -> Corpus {
        let clauses =
            |stage: Stage| given[stage as usize].then(|| self.clauses[stage as usize].len());
        let mut corpus = Corpus {
            documents: self.documents.len(),
            pages: self.documents.values().filter_map(|facts| facts.pages).reduce(|a, b| a + b),
            raw_clauses: clauses(Stage::Raw),
            ready_clauses: clauses(Stage::Ready),
            matched_clauses: clauses(Stage::Matched),
            dataset_clauses: clauses(Stage::Dataset),
            ..Corpus::default()
        };
        for DocumentFacts { kind, licence, .. } in self.documents.into_values() {
            *corpus.documents_by_type.entry(kind.unwrap_or("not stated".into())).or_default() += 1;
            match licence {
                Some(licence) => *corpus.documents_by_licence.entry(licence).or_default() += 1,
                None => corpus.documents_of_unknown_licence += 1,
            }
        }
        corpus
    }
}

impl SplitFigures {
    fn of(split: String, pairs: &[PairFacts]) -> Self {
        let count =
            |wanted: &dyn Fn(&PairFacts) -> bool| pairs.iter().filter(|pair| wanted(pair)).count();
        let labelled = count(&|pair| pair.equivalent.is_some());
        let figures = |label: Option<bool>| {
            let pairs = count(&|pair| pair.equivalent == label);
            let overlapping = count(&|pair| pair.equivalent == label && pair.overlaps);
            LabelFigures {
                pairs,
                share: label.and(share(pairs, labelled)),
                jaccard_share: share(overlapping, pairs),
            }
        };
        Self {
            split,
            pairs: pairs.len(),
            to_label: count(&|pair| pair.to_label),
            labelled,
            jaccard_share: share(count(&|pair| pair.overlaps), pairs.len()),
            equivalent: figures(Some(true)),
            not_equivalent: figures(Some(false)),
            unlabelled: figures(None),
        }
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
