//! The names that are known, and where each of them holds.

use clausekit_english::{Shape, Trait};
use clausekit_records::Clause;
use rustc_hash::FxHashMap;

use crate::mention::{Kind, Span};
use crate::sentence::{Sentence, Word};

/// Where a text comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    corpus: u64,
    doc: u64,
}

impl Origin {
    pub fn of(clause: &Clause) -> Self {
        use std::hash::BuildHasher;
        let hasher = rustc_hash::FxBuildHasher;
        Self { corpus: hasher.hash_one(&clause.corpus), doc: hasher.hash_one(&clause.doc) }
    }

    fn closeness(self, other: Self) -> u8 {
        u8::from(self.corpus == other.corpus) + u8::from(self == other)
    }
}

/// Why a phrase is in the glossary, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Evidence {
    Model,
    /// A short form that a name may have.
    Derived,
    WellKnown,
    /// A contract spells it out as something that does not look like a name.
    Spelt,
    /// The contract's own form, definition or use.
    Stated,
    Publisher,
    Denied,
}

/// How a mention must be written. The more ordinary a name is, the more its capitals matter.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Casing {
    Any,
    FirstWord,
    FirstAndLastWord,
    Capitals,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// None for an acronym that stands for no name.
    pub kind: Option<Kind>,
    pub evidence: Evidence,
    pub origin: Origin,
    /// Holds in its own document only, because elsewhere it is just a word.
    pub is_local: bool,
}

impl Entry {
    pub fn new(kind: Kind, evidence: Evidence, origin: Origin) -> Self {
        Self { kind: Some(kind), evidence, origin, is_local: false }
    }
}

/// An entry with its phrase, ready to be added.
pub struct Lesson {
    key: String,
    casing: Casing,
    entry: Entry,
}

impl Lesson {
    pub fn new(sentence: &Sentence, span: &Span, entry: Entry) -> Self {
        Self { key: sentence.key(span), casing: casing(sentence, span, entry.evidence), entry }
    }
}

fn casing(sentence: &Sentence, span: &Span, evidence: Evidence) -> Casing {
    let words = sentence.words_in(span);
    let letters: usize = words.clone().map(|word| word.key.len()).sum();
    let is_upper = words.clone().all(|word| matches!(word.shape, Shape::Upper | Shape::Number));
    let is_coined = words.clone().any(|word| word.is_unknown() && word.key.len() > 3);
    let is_everyday = words.clone().all(|word| word.is(Trait::Everyday));
    let is_one_word = words.clone().count() == 1;
    match evidence {
        Evidence::Denied => Casing::Any,
        _ if is_coined && evidence > Evidence::Model => Casing::Any,
        _ if is_upper
            && (letters <= 3
                || (is_one_word && letters <= 4 && !is_coined)
                || (is_one_word && is_everyday)) =>
        {
            Casing::Capitals
        }
        _ if is_everyday && evidence < Evidence::Publisher => Casing::FirstAndLastWord,
        _ => Casing::FirstWord,
    }
}

/// Entries by [`Sentence::key`]. Each start of a key is there too, with no entries.
#[derive(Default)]
pub struct Glossary(FxHashMap<String, Vec<(Casing, Entry)>>);

impl Extend<Lesson> for Glossary {
    fn extend<I: IntoIterator<Item = Lesson>>(&mut self, lessons: I) {
        for Lesson { key, casing, entry } in lessons {
            if !self.0.contains_key(&key) {
                for (space, _) in key.match_indices(' ') {
                    self.0.entry(key[..space].into()).or_default();
                }
            }
            let entries = self.0.entry(key).or_default();
            if !entries.contains(&(casing, entry)) {
                entries.push((casing, entry));
            }
        }
    }
}

impl Glossary {
    /// Every phrase of the sentence that has an entry; they may overlap.
    pub fn look_up(&self, sentence: &Sentence, origin: Origin) -> Vec<(Span, Entry)> {
        let (mut found, mut key) = (Vec::new(), String::new());
        for start in sentence.all().filter(|&n| sentence.at(n).shape != Shape::Mark) {
            key.clear();
            for last in start..sentence.words.len() {
                let word = sentence.at(last);
                if word.shape == Shape::Mark {
                    if word.is_one_of(&[";", ":"]) || last > start + 60 { break } else { continue }
                }
                key.push_str(&word.key);
                let Some(entries) = self.0.get(&key) else { break };
                let span = start..last + 1;
                let fitting =
                    entries.iter().filter(|(casing, entry)| fits(sentence, &span, *casing, entry));
                let mut fitting = fitting.map(|(_, entry)| entry);
                if let Some(mut best) = closest(fitting.clone(), origin).copied() {
                    // "India" is a place, even where "(India) Limited" makes a company of it.
                    let well_known = fitting.find(|entry| entry.evidence == Evidence::WellKnown);
                    if let Some(known) = well_known
                        .filter(|_| best.kind.is_some() && best.evidence != Evidence::Denied)
                    {
                        best.kind = known.kind;
                    }
                    found.push((span.clone(), best));
                }
                key.push(' ');
            }
        }
        found
    }

    pub fn is_place(&self, lesson: &Lesson) -> bool {
        let mut entries = self.0.get(&lesson.key).into_iter().flatten();
        entries.any(|(_, entry)| entry.kind == Some(Kind::Location))
    }

    /// A name that has lost the space beside it: "theACME", "ACMEs", "AcmeCloud".
    pub fn glued_name(&self, word: &Word, origin: Origin) -> Option<Kind> {
        if !word.is_unknown()
            || word.shape != Shape::Mixed
            || word.key.len() != word.text.len()
            || word.key.len() > 40
        {
            return None;
        }
        let is_upper = |n: usize| word.text.as_bytes()[n].is_ascii_uppercase();
        let cuts = (3..word.key.len()).filter(|&n| is_upper(n - 1) != is_upper(n));
        let mut parts =
            cuts.flat_map(|cut| [&word.key[..cut], &word.key[cut..]]).filter(|part| part.len() > 2);
        parts.find_map(|part| {
            let entries = self.0.get(part)?.iter().map(|(_, entry)| entry);
            let is_word = clausekit_english::Entry::of(part).is(Trait::Ordinary);
            closest(entries, origin)
                .filter(|entry| entry.evidence >= Evidence::Derived && !is_word)?
                .kind
        })
    }
}

/// The user's word is final. Then a document knows best, then its corpus; and a name beats a term.
fn closest<'a>(entries: impl Iterator<Item = &'a Entry>, origin: Origin) -> Option<&'a Entry> {
    entries.filter(|entry| !entry.is_local || entry.origin == origin).max_by_key(|entry| {
        let is_users = entry.evidence >= Evidence::Publisher;
        let closeness =
            if entry.evidence >= Evidence::Spelt { entry.origin.closeness(origin) } else { 0 };
        (
            is_users,
            closeness,
            entry.kind.is_some(),
            entry.evidence,
            entry.kind.map(std::cmp::Reverse),
        )
    })
}

fn fits(sentence: &Sentence, span: &Span, casing: Casing, entry: &Entry) -> bool {
    let mut words = sentence.words_in(span).filter(|word| word.is_word());
    let first = sentence.at(span.start);
    match casing {
        Casing::Any => true,
        Casing::FirstWord => first.shape != Shape::Lower,
        Casing::FirstAndLastWord => {
            first.shape != Shape::Lower
                && words.next_back().is_some_and(|word| word.is_capitalised())
        }
        Casing::Capitals => {
            // "ACT" and "US" are words among other capitals.
            let is_word =
                span.len() == 1 && first.is(Trait::Everyday) && sentence.is_shouted(span.start);
            let is_whole = sentence.words[span.start + 1..span.end]
                .iter()
                .all(|word| word.glued || word.key == "&" || word.shape == Shape::Upper);
            let next = sentence.at(span.end);
            let is_reference =
                next.glued && next.shape == Shape::Number && entry.evidence < Evidence::Stated;
            words.all(|word| word.shape == Shape::Upper)
                && is_whole
                && !is_reference
                && (!is_word || entry.evidence >= Evidence::Stated)
        }
    }
}
