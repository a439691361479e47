//! Clauses and matches with no name in any field.

use std::collections::BTreeSet;

use anyhow::Result;
use clausekit_records::{Clause, Fields, Match, Progress, digest, is_made_id};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::glossary::Origin;
use crate::learning::Passage;
use crate::replacing::Replaced;
use crate::sentence::{Sentence, parts};
use crate::{Kind, Lists, Names, Recogniser};

/// One line of the key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Code {
    pub field: &'static str,
    pub original: String,
    pub code: String,
}

/// What was taken out of some records.
#[derive(Default)]
pub struct Removed {
    pub names: Vec<(String, Kind)>,
    pub codes: BTreeSet<Code>,
    pub fields: BTreeSet<String>,
}

impl Removed {
    /// Takes the names out of a text, and notes them.
    fn take(&mut self, text: &mut String, replace: impl Fn(&str) -> Replaced) {
        let replaced = parts(text).map(replace).map(|Replaced { text, names }| {
            self.names.extend(names.into_iter().map(|(name, kind)| (name.into(), kind)));
            text
        });
        *text = replaced.collect();
    }
}

impl Lists {
    /// For a clause that is anonymous already, but for some names that have been denied since.
    pub fn deny_in(&self, clause: &mut Clause, removed: &mut Removed) {
        let labels = [&mut clause.part, &mut clause.section, &mut clause.heading];
        for text in labels.into_iter().flatten().chain([&mut clause.text]) {
            removed.take(text, |part| self.replace_denied(part));
        }
    }
}

pub struct Anonymiser {
    names: Names,
    /// The fields that pass unchanged.
    kept: Vec<String>,
    /// A digest of each document's original clauses. A code depends on it, so that it cannot be
    /// found by hashing likely file names, and yet is the same on every run.
    secrets: FxHashMap<(String, Option<String>), String>,
}

impl Anonymiser {
    /// Learns the names of `clauses`. A `publisher` field, as from a manifest, is a name too.
    pub fn new(
        clauses: &[&Clause],
        context: &[&Clause],
        kept: Vec<String>,
        mut lists: Lists,
        model: &dyn Recogniser,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let fields = context.iter().chain(clauses).flat_map(|clause| &clause.other);
        let publishers = fields.filter(|(field, _)| field.eq_ignore_ascii_case("publisher"));
        for publisher in publishers.filter_map(|(_, value)| value.as_str()).collect::<BTreeSet<_>>()
        {
            lists.publisher(publisher);
        }
        let docs = context.iter().chain(clauses).filter_map(|clause| clause.doc.as_deref());
        docs.collect::<BTreeSet<_>>().into_iter().for_each(|doc| lists.usage.add_file_name(doc));
        let names = Names::learn(&passages(clauses), &passages(context), lists, model, progress)?;
        // The context holds whole documents, whichever of their clauses were matched.
        let secrets = secrets(clauses).into_iter().chain(secrets(context)).collect();
        Ok(Self { names, kept, secrets })
    }

    pub fn clause(&self, clause: &mut Clause, removed: &mut Removed) {
        let (origin, secret) = (Origin::of(clause), self.secret(clause).to_owned());
        let known = removed.names.len();
        self.text(&mut clause.text, origin, removed);
        if removed.names.len() > known && !self.keeps("start") {
            // They would give the length of a name away.
            (clause.start, clause.end) = (None, None);
        }
        let labels = [
            ("part", &mut clause.part),
            ("section", &mut clause.section),
            ("heading", &mut clause.heading),
            ("kind", &mut clause.kind),
        ];
        for (_, label) in labels.into_iter().filter(|(field, _)| !self.keeps(field)) {
            label.iter_mut().for_each(|text| self.text(text, origin, removed));
        }
        if !is_made_id(&clause.id) {
            self.recode("id", &mut clause.id, &secret, removed);
        }
        if let Some(doc) = &mut clause.doc {
            self.recode("doc", doc, &secret, removed);
        }
        if self.may_be_name(&clause.corpus) {
            let of_corpus = self.secrets.get(&(clause.corpus.clone(), None)).unwrap_or(&secret);
            self.recode("corpus", &mut clause.corpus, of_corpus, removed);
        }
        self.drop_unknown(&mut clause.other, removed);
    }

    pub fn matched(&self, matched: &mut Match, removed: &mut Removed) {
        if !is_made_id(&matched.id) {
            let secret = digest(matched.clauses.iter().map(|clause| self.secret(clause)));
            self.recode("id", &mut matched.id, &secret, removed);
        }
        matched.clauses.iter_mut().for_each(|clause| self.clause(clause, removed));
        self.drop_unknown(&mut matched.other, removed);
    }

    fn secret(&self, clause: &Clause) -> &str {
        self.secrets.get(&(clause.corpus.clone(), clause.doc.clone())).map_or("", String::as_str)
    }

    fn keeps(&self, field: &str) -> bool {
        self.kept.iter().any(|kept| kept == field)
    }

    fn text(&self, text: &mut String, origin: Origin, removed: &mut Removed) {
        removed.take(text, |part| self.names.replace(part, origin));
    }

    fn recode(&self, field: &'static str, value: &mut String, secret: &str, removed: &mut Removed) {
        if !self.keeps(field) {
            let hash = digest([field, secret, value]);
            let code = if field == "id" { hash } else { format!("{field}-{hash}") };
            let original = std::mem::replace(value, code.clone());
            removed.codes.insert(Code { field, original, code });
        }
    }

    /// "AU", "india" and "leases" are no party's names. "acme" may be, whatever the text says.
    fn may_be_name(&self, corpus: &str) -> bool {
        let is_code = corpus.chars().count() <= 2;
        let shouted = corpus.to_uppercase();
        let sentence = Sentence::new(&shouted);
        let found = self.names.glossary.look_up(&sentence, Origin::default());
        let is_place = |n| {
            found
                .iter()
                .any(|(span, entry)| span.contains(&n) && entry.kind == Some(Kind::Location))
        };
        let is_coined = sentence
            .all()
            .any(|n| sentence.at(n).is_unknown() && sentence.at(n).key.len() > 2 && !is_place(n));
        let is_known =
            found.iter().any(|(span, entry)| entry.kind.is_some() && !span.clone().all(is_place));
        !is_code && (is_coined || is_known)
    }

    fn drop_unknown(&self, fields: &mut Fields, removed: &mut Removed) {
        removed.fields.extend(fields.keys().filter(|field| !self.keeps(field)).cloned());
        fields.retain(|field, _| self.keeps(field));
    }
}

/// The texts of the clauses, and each of their headings once.
fn passages<'a>(clauses: &[&'a Clause]) -> Vec<Passage<'a>> {
    let texts = clauses.iter().map(|clause| (&*clause.text, Origin::of(clause)));
    let labels = clauses.iter().flat_map(|clause| {
        let labels = [&clause.part, &clause.section, &clause.heading, &clause.kind];
        labels.into_iter().flatten().map(|label| (&**label, Origin::of(clause)))
    });
    let passages = texts.chain(labels).unique();
    passages.flat_map(|(text, origin)| parts(text).map(move |part| (part, origin))).collect()
}

/// By corpus and document; with no document, of the whole corpus.
fn secrets(clauses: &[&Clause]) -> FxHashMap<(String, Option<String>), String> {
    let mut members = FxHashMap::<_, BTreeSet<_>>::default();
    for clause in clauses {
        for doc in [clause.doc.as_deref(), None] {
            members.entry((&clause.corpus, doc)).or_default().insert([&clause.id, &clause.text]);
        }
    }
    let secrets = members.into_par_iter().map(|((corpus, doc), members)| {
        ((corpus.clone(), doc.map(String::from)), digest(members.into_iter().flatten()))
    });
    secrets.collect()
}
