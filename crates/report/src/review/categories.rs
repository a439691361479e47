//! Which categories my contract has, and which are usual in contracts like it.

use std::cmp::Reverse;
use std::ops::Range;

use clausekit_records::{Clause, Span};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::others::{Contract, Neighbours, Others};
use super::rows::{Link, range_of};
use crate::citation::citation;
use crate::sections::same_section;
use crate::{Setting, spans};

/// A span with less is only a hint.
const LIKELY: f64 = 0.5;
/// The score from which a clause of mine may be of the same category as a hit.
const ALIKE: f64 = 0.4;
const MOST_DOUBTS: usize = 2;
/// In bytes. A long sentence meets many of a checklist's rules by its length alone.
const LONGEST_EXAMPLE: usize = 400;
/// Facts about a contract, which a template leaves blank. They are not terms to miss.
const NOT_TERMS: [&str; 4] = ["Document Name", "Parties", "Agreement Date", "Effective Date"];

pub struct Categories<'a> {
    spans: &'a [Span],
    neighbours: &'a [Neighbours<'a>],
    setting: &'a Setting<'a>,
    /// For each of my clauses.
    pub mine: Vec<Vec<&'a str>>,
    others: FxHashMap<&'a str, Flagged<'a>>,
}

/// A contract's clauses by category, the surest first.
type Flagged<'a> = FxHashMap<&'a str, Vec<&'a Clause>>;

#[derive(Serialize)]
pub struct Summary<'a> {
    absent: Vec<Absent<'a>>,
    checklist: Vec<Found<'a>>,
    spans: Vec<Found<'a>>,
    similar: Vec<&'a str>,
    contracts: usize,
}

#[derive(Serialize)]
struct Found<'a> {
    name: &'a str,
    places: Vec<Link>,
}

#[derive(Serialize)]
struct Absent<'a> {
    name: &'a str,
    in_similar: usize,
    in_all: usize,
    /// Clauses of mine that may be it after all.
    doubts: Vec<Link>,
    example: Example<'a>,
}

#[derive(Serialize)]
struct Example<'a> {
    corpus: &'a str,
    citation: String,
    text: &'a str,
}

impl<'a> Categories<'a> {
    pub fn new(
        spans: &'a [Span],
        neighbours: &'a [Neighbours],
        others: &'a Others,
        setting: &'a Setting,
    ) -> Self {
        let their_spans = setting.context.spans.iter().into_group_map_by(|span| &*span.doc);
        let flagged = |other: &Contract<'a>| {
            let spans = their_spans.get(other.doc).map_or(&[][..], |spans| spans);
            (other.doc, flag(&other.clauses, spans, setting))
        };
        let mut categories = Self {
            spans,
            neighbours,
            setting,
            mine: Vec::new(),
            others: others.contracts.par_iter().map(flagged).collect(),
        };
        let of_clause = |near: &Neighbours| {
            let by_words = setting.checklist.categories(near.clause);
            by_words.into_iter().chain(categories.at(range_of(near.clause))).unique().collect()
        };
        categories.mine = neighbours.iter().map(of_clause).collect();
        categories
    }

    /// Those of the likely spans in a stretch of my contract.
    pub fn at(&self, range: Range<usize>) -> Vec<&'a str> {
        let here =
            self.spans.iter().filter(|span| span.probability >= LIKELY && overlaps(span, &range));
        here.map(|span| &*span.category).unique().collect()
    }

    pub fn summary(&self, similar: &[&'a str]) -> Summary<'a> {
        let every_span = self.spans.iter().chain(&self.setting.context.spans);
        let found = |name| Found { name, places: self.places(name) };
        let checklist =
            self.setting.checklist.names().iter().map(|name| found(&**name)).collect_vec();
        let spans = spans::categories(every_span, self.setting.categories)
            .into_iter()
            .map(found)
            .collect_vec();
        let missing = checklist
            .iter()
            .chain(&spans)
            .filter(|found| found.places.is_empty())
            .map(|found| found.name);
        let absent = missing
            .unique()
            .filter(|name| !NOT_TERMS.contains(name))
            .filter_map(|name| self.absent(name, similar));
        Summary {
            absent: absent
                .sorted_by_key(|absent| Reverse((absent.in_similar, absent.in_all)))
                .collect(),
            checklist,
            spans,
            similar: similar.to_vec(),
            contracts: self.others.len(),
        }
    }

    /// The sections with the most to say on a category come first: others only mention it.
    fn places(&self, name: &str) -> Vec<Link> {
        let flagged =
            self.mine.iter().positions(|categories| categories.contains(&name)).collect_vec();
        let clause = |position: usize| self.neighbours[position].clause;
        let strength = |&position: &usize| {
            let mut flags = self.setting.checklist.flags(clause(position));
            flags.find(|(category, _)| *category == name).map_or(1, |(_, strength)| strength)
        };
        let sections = flagged.chunk_by(|&a, &b| {
            clause(a).heading == clause(b).heading && same_section(clause(a), clause(b))
        });
        let sections = sections
            .sorted_by_cached_key(|section| Reverse(section.iter().map(strength).sum::<usize>()));
        let links = sections.map(|section| Link::to(section[0], clause(section[0]))).collect_vec();
        // A title or a party's name may lie in text that is no clause.
        let elsewhere =
            self.spans.iter().find(|span| span.category == name && span.probability >= LIKELY);
        match elsewhere.filter(|_| links.is_empty()) {
            Some(span) => {
                let next = self
                    .neighbours
                    .partition_point(|near| range_of(near.clause).start < span.start);
                vec![Link::before(next)]
            }
            None => links,
        }
    }

    /// None unless at least half of the similar contracts, or of all, have the category.
    fn absent(&self, name: &'a str, similar: &[&str]) -> Option<Absent<'a>> {
        let example_in = |doc: &&str| Some(self.others[*doc].get(name)?[0]);
        let in_similar = similar.iter().filter_map(example_in).collect_vec();
        let in_all = self.others.keys().sorted().filter_map(example_in).collect_vec();
        let is_usual =
            2 * in_similar.len() >= similar.len() || 2 * in_all.len() >= self.others.len();
        let clause = *in_similar.first().or(in_all.first()).filter(|_| is_usual)?;
        Some(Absent {
            name,
            in_similar: in_similar.len(),
            in_all: in_all.len(),
            doubts: self.doubts(name),
            example: Example {
                corpus: &clause.corpus,
                citation: citation(clause),
                text: &clause.text,
            },
        })
    }

    /// Clauses with an unlikely span of the category, or that are like one that has it, the likeliest first.
    fn doubts(&self, name: &str) -> Vec<Link> {
        let has_it = |clause: &Clause| {
            let flagged = clause.doc.as_deref().and_then(|doc| self.others.get(doc)?.get(name));
            flagged.is_some_and(|flagged| flagged.iter().any(|other| other.id == clause.id))
        };
        let likelihood = |near: &Neighbours| {
            let here = self
                .spans
                .iter()
                .filter(|span| span.category == name && overlaps(span, &range_of(near.clause)));
            let alike = near.all.iter().filter(|hit| hit.score >= ALIKE && has_it(hit.clause));
            here.map(|span| LIKELY + span.probability)
                .chain(alike.map(|hit| hit.score))
                .reduce(f64::max)
        };
        let doubtful = self
            .neighbours
            .iter()
            .enumerate()
            .filter_map(|(position, near)| Some((position, likelihood(near)?)));
        let links = doubtful
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(position, _)| Link::to(position, self.neighbours[position].clause));
        links.unique_by(|link| link.label.clone()).take(MOST_DOUBTS).collect()
    }
}

fn flag<'a>(clauses: &[&'a Clause], spans: &[&'a Span], setting: &'a Setting) -> Flagged<'a> {
    let mut flagged = Flagged::default();
    let likely = spans.iter().filter(|span| span.probability >= LIKELY);
    for span in likely.sorted_by(|a, b| b.probability.total_cmp(&a.probability)) {
        for clause in clauses.iter().filter(|clause| overlaps(span, &range_of(clause))) {
            flagged.entry(&span.category).or_default().push(clause);
        }
    }
    let by_words = clauses.iter().flat_map(|&clause| {
        setting.checklist.flags(clause).map(move |(name, strength)| (name, (strength, clause)))
    });
    for (name, mut found) in by_words.into_group_map() {
        // One word in passing does not make a contract one that has the category.
        if found.len() > 1 || found[0].0 > 1 {
            found.sort_by_key(|(strength, clause)| {
                (clause.text.len() > LONGEST_EXAMPLE, Reverse(*strength))
            });
            flagged.entry(name).or_default().extend(found.into_iter().map(|(_, clause)| clause));
        }
    }
    flagged
}

fn overlaps(span: &Span, range: &Range<usize>) -> bool {
    span.start < range.end && range.start < span.end
}
