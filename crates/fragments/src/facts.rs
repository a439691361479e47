//! What can be said of a text's start, subject, verbs and end.

use clausekit_english::{Function, Shape, Token, Trait};

use crate::grammar::Grammar;
use crate::outline::{LIMB, Outline, class};
use crate::vetter::Reason;

const PARTIES: &[&str] = &[
    "party",
    "parties",
    "supplier",
    "buyer",
    "contractor",
    "customer",
    "company",
    "employee",
    "borrower",
    "bank",
    "tenant",
    "landlord",
    "licensee",
    "licensor",
    "recipient",
    "we",
    "agreement",
    "contract",
    "clause",
];

pub struct Text<'a> {
    pub outline: Outline<'a>,
    pub grammar: Grammar,
}

impl Text<'_> {
    pub fn body(&self) -> &[Token<'_>] {
        &self.outline.body
    }

    fn first_word(&self) -> Option<&Token<'_>> {
        self.body().iter().find(|token| token.is_word())
    }

    pub fn main_verb(&self) -> Option<&Token<'_>> {
        self.grammar.verb().map(|verb| &self.body()[verb])
    }

    pub fn subject(&self) -> &[Token<'_>] {
        &self.body()[self.grammar.subject.clone()]
    }

    fn starts_in_lower_case(&self) -> bool {
        self.first_word().is_some_and(|word| word.shape == Shape::Lower)
    }

    fn ends_open(&self) -> bool {
        self.body().last().is_some_and(|last| last.is_word() || last.is_one_of(&[":", ","]))
    }

    /// "... the requirements of" or "... a penalty of Rs."
    fn ends_in_mid_phrase(&self) -> bool {
        let last = self.body().iter().rev().find(|token| !token.is_one_of(&[".", ":", LIMB]));
        last.is_some_and(|last| {
            use Function::{Auxiliary, Determiner, Modal, Preposition, Relative};
            matches!(
                last.entry.function,
                Some(Auxiliary | Determiner | Modal | Preposition | Relative)
            ) || last.is_one_of(&["be", "rs", "e", "g", "viz", "following"])
        })
    }

    /// A definition needs no verb: `Term: the ...` or `"Term" the ...`.
    fn defines(&self) -> bool {
        let body = self.body();
        let is_quoted = body.first().is_some_and(|first| first.is_one_of(&["\"", "'"]));
        let end = body
            .iter()
            .take(10)
            .skip(1)
            .position(|token| token.is_one_of(&["\"", "'", ":", "means"]));
        let rest = end.map_or(&[][..], |end| &body[end + 2..]);
        (is_quoted || body.first().is_some_and(Token::is_capitalised))
            && rest.len() > 3
            && rest[0].shape == Shape::Lower
    }

    pub fn share(&self, counts: impl Fn(&Token) -> bool) -> f32 {
        let all = &self.outline.all;
        all.iter().filter(|token| counts(token)).count() as f32 / all.len().max(1) as f32
    }

    fn has(&self, keys: &[&str]) -> bool {
        self.body().iter().any(|token| token.is_one_of(keys))
    }

    fn verb_is(&self, keys: &[&str]) -> bool {
        self.grammar.main_verbs.iter().any(|&verb| self.body()[verb].is_one_of(keys))
    }

    /// What holds of the sentence. The models know a fact by its place in this list.
    pub fn facts(&self) -> Vec<bool> {
        [self.start(), self.subject_facts(), self.verbs(), self.end(), self.voice()].concat()
    }

    fn start(&self) -> Vec<bool> {
        let nothing = Token::default();
        let first = self.first_word().unwrap_or(&nothing);
        let has_pause = self.subject().iter().any(|token| token.is_one_of(&[",", "then"]));
        vec![
            self.starts_in_lower_case(),
            self.starts_in_lower_case() && self.grammar.starts.is_empty(),
            class(first) == "VERB" || first.is_one_of(&["be", "not", "to"]),
            first.is(Trait::BaseVerb),
            first.is(Trait::VerbInIng),
            first.is_one_of(&["be", "ensure", "provide", "not", "please"]),
            first.is_one_of(&["they", "these", "it"]),
            first.is_one_of(&["whereas", "now"]),
            first.is_one_of(&["if", "where", "in", "when"]) && !has_pause,
            first.entry.function == Some(Function::Determiner),
            first.entry.function == Some(Function::Subordinator),
            first.entry.function == Some(Function::Preposition),
            first.entry.function == Some(Function::Pronoun),
            first.shape == Shape::Upper,
            self.body().first().is_some_and(|first| first.key == "\""),
            self.body().iter().take(8).any(|token| token.key == ":"),
            self.defines(),
            self.outline.label == Some("(a)"),
            self.outline.label == Some("1.1"),
            self.outline.label == Some("1.1.1"),
        ]
    }

    fn subject_facts(&self) -> Vec<bool> {
        let (subject, nothing) = (self.subject(), Token::default());
        let [first, last] = [subject.first(), subject.last()].map(|end| end.unwrap_or(&nothing));
        vec![
            subject.is_empty() && !self.grammar.main_verbs.is_empty(),
            self.grammar.subject.start > 0,
            first.is_capitalised() && first.entry.function.is_some(),
            first.shape == Shape::Lower,
            class(first) == "VERB",
            subject.len() > 25,
            subject.iter().any(|token| token.entry.function == Some(Function::Relative)),
            subject.iter().any(|token| token.is_one_of(&[LIMB, ";"])),
            subject.iter().any(|token| token.key == ")"),
            subject.iter().rev().take(3).any(|token| token.is_one_of(PARTIES)),
            last.is_one_of(&["and", "or", "but", ","]),
            last.is_one_of(&["this", "it", "they", "these", "there"]),
        ]
    }

    fn verbs(&self) -> Vec<bool> {
        let Grammar { main_verbs, subordinate_verbs, starts, .. } = &self.grammar;
        let soon_acts = |start| main_verbs.iter().any(|verb| (start + 1..start + 8).contains(verb));
        vec![
            main_verbs.is_empty(),
            main_verbs.is_empty() && *subordinate_verbs == 0,
            self.grammar.verb().is_none(),
            self.grammar.verb().is_none() && !self.defines(),
            main_verbs.len() > 1,
            starts.iter().copied().any(soon_acts),
            self.verb_is(&["shall", "must"]),
            self.verb_is(&["will", "may", "can", "cannot"]),
            self.verb_is(&["should", "would", "could", "might"]),
            self.verb_is(&["means", "mean", "includes"]),
            self.verb_is(&["is", "are"]),
            !self.verb_is(&["shall", "must", "will", "may"]) && !self.defines(),
        ]
    }

    fn end(&self) -> Vec<bool> {
        let ends_with = |keys: &[&str]| self.body().last().is_some_and(|last| last.is_one_of(keys));
        vec![
            self.outline.ends_in_label,
            self.outline.ends_in_label && !self.verb_is(&["shall", "must", "will"]),
            ends_with(&["."]),
            ends_with(&[";", "and", "or"]),
            ends_with(&[":", "-"]),
            self.ends_open(),
            self.ends_in_mid_phrase(),
            self.ends_in_mid_phrase() && self.grammar.main_verbs.len() < 2,
        ]
    }

    /// Whether it speaks as a contract, a guide or a form does.
    fn voice(&self) -> Vec<bool> {
        let is_blank = |run: &[Token]| run.iter().all(|token| token.is_one_of(&[".", "_", "..."]));
        vec![
            self.has(&["shall", "must", "means", "agrees", "agree", "hereby"]),
            self.has(&["please", "click", "insert", "note", "example", "see", "visit", "tick"]),
            self.has(&[
                "advised",
                "recommended",
                "requested",
                "website",
                "portal",
                "should",
                "might",
            ]),
            self.has(&["further", "more"])
                && self.has(&["information", "details", "guidance"])
                && self.has(&["available", "found", "provided", "website"]),
            self.outline.all.windows(4).any(is_blank),
        ]
    }

    pub fn reason(&self) -> Reason {
        let is_prose =
            self.share(|token| token.shape == Shape::Lower && token.is(Trait::Ordinary)) > 0.35;
        let reasons = [
            (!is_prose, Reason::NoProse),
            (self.starts_in_lower_case(), Reason::NoStart),
            (self.grammar.main_verbs.is_empty(), Reason::NoMainClause),
            (self.ends_open() || self.ends_in_mid_phrase(), Reason::NoEnd),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map_or(Reason::NoTerm, |(_, reason)| reason)
    }
}
