//! Puts placeholders where the names are.

use std::cmp::Reverse;

use itertools::{Either, Itertools};

use crate::doubts::Settled;
use crate::glossary::{Evidence, Origin};
use crate::mention::{Kind, Mention, Span, covers};
use crate::sentence::Sentence;
use crate::{Lists, Names, addresses, forms, patterns, statutes};

/// A text without its names.
pub struct Replaced<'a> {
    pub text: String,
    pub names: Vec<(&'a str, Kind)>,
}

impl<'a> Replaced<'a> {
    /// `mentions` are in order and apart.
    fn new(sentence: &Sentence<'a>, mentions: Vec<Mention>) -> Self {
        let (mut text, mut names, mut copied) = (String::new(), Vec::new(), 0);
        for Mention { span, kind } in mentions {
            let bytes = sentence.bytes(&span);
            text.extend([&sentence.text[copied..bytes.start], "<", kind.label(), ">"]);
            copied = bytes.end + usize::from(ends_in_abbreviation(sentence, &span));
            names.push((&sentence.text[bytes], kind));
        }
        Self { text: text + &sentence.text[copied..], names }
    }
}

impl Lists {
    /// Replaces the denied names, and nothing else.
    pub(crate) fn replace_denied<'a>(&self, text: &'a str) -> Replaced<'a> {
        let sentence = Sentence::new(text);
        let found = self.names.look_up(&sentence, Origin::default()).into_iter();
        let denied = found.filter(|(_, entry)| entry.evidence == Evidence::Denied);
        let names = denied.filter_map(|(span, entry)| Some(Mention { span, kind: entry.kind? }));
        Replaced::new(&sentence, merge(names.collect()))
    }
}

impl Names {
    pub fn replace<'a>(&self, text: &'a str, origin: Origin) -> Replaced<'a> {
        let sentence = Sentence::new(text);
        Replaced::new(&sentence, self.mentions(&sentence, origin))
    }

    /// The names of a sentence, in order and apart.
    pub(crate) fn mentions(&self, sentence: &Sentence, origin: Origin) -> Vec<Mention> {
        let titles = statutes::find(sentence);
        let allowed = self.allowed_spans(sentence);
        let is_allowed = |name: &Mention| allowed.iter().any(|span| covers(span, &name.span));
        let is_title = |name: &Mention| {
            titles.iter().any(|title| covers(&title.span, &name.span) && title.keeps(name.kind))
        };
        let mut names = patterns::find(sentence);
        let mut denied = Vec::new();
        for (span, entry) in self.glossary.look_up(sentence, origin) {
            let Some(name) = entry.kind.map(|kind| Mention { span, kind }) else { continue };
            match entry.evidence {
                Evidence::Denied => denied.push(name),
                evidence if evidence == Evidence::Publisher || !is_title(&name) => names.push(name),
                _ => {}
            }
        }
        names.extend(sentence.all().filter_map(|n| {
            let kind = self.glossary.glued_name(sentence.at(n), origin)?;
            Some(Mention { span: n..n + 1, kind })
        }));
        let addresses = addresses::find(sentence, &names);
        names.extend(addresses.into_iter().filter(|address| !is_title(address)));
        names.retain(|name| !is_allowed(name));
        merge(denied.into_iter().chain(names).collect())
    }

    pub(crate) fn settled(&self, sentence: &Sentence, origin: Origin) -> Settled {
        let names = self.mentions(sentence, origin);
        let places = names.iter().filter(|name| name.kind == Kind::Location);
        let places = places.map(|place| place.span.clone()).collect();
        let names = names.into_iter().map(|name| name.span);
        let known = self.glossary.look_up(sentence, origin).into_iter();
        let (spelt, known): (Vec<_>, Vec<_>) =
            known.partition_map(|(span, entry)| match entry.evidence {
                Evidence::Spelt => Either::Left(span),
                _ => Either::Right(span),
            });
        let laws = statutes::find(sentence).into_iter().filter(|title| title.is_law);
        let sure = names.chain(known).chain(laws.map(|title| title.span));
        Settled { sure: sure.chain(self.allowed_spans(sentence)).collect(), spelt, places }
    }

    /// To allow "Acme" is to allow "Acme Pty Ltd".
    fn allowed_spans(&self, sentence: &Sentence) -> Vec<Span> {
        let found = self.allowed.look_up(sentence, Origin::default()).into_iter();
        found.map(|(span, _)| span.start..forms::after_suffixes(sentence, span.end)).collect()
    }
}

/// Names that overlap become one, of the longest's kind; so do neighbours of one kind.
fn merge(mut names: Vec<Mention>) -> Vec<Mention> {
    names.sort_by_key(|name| (name.span.start, Reverse(name.span.end)));
    let merged = names.into_iter().coalesce(|first, second| {
        let touches = second.span.start == first.span.end && second.kind == first.kind;
        if second.span.start >= first.span.end && !touches {
            return Err((first, second));
        }
        let kind = if second.span.len() > first.span.len() { second.kind } else { first.kind };
        Ok(Mention { span: first.span.start..first.span.end.max(second.span.end), kind })
    });
    merged.collect()
}

/// The point of "Ltd." or "U.K." goes with the name, unless it also ends a sentence.
fn ends_in_abbreviation(sentence: &Sentence, span: &Span) -> bool {
    let (last, next) = (sentence.back(span.end, 1), sentence.at(span.end + 1));
    let is_short =
        last.is_one_of(&["ltd", "inc", "co", "corp"]) || (last.is_word() && last.key.len() == 1);
    let goes_on = next.text.starts_with(|c: char| c.is_lowercase() || "(,;:".contains(c));
    is_short && sentence.at(span.end).text == "." && sentence.at(span.end).glued && goes_on
}
