//! What contracts say of their own words: `Acme Widgets Ltd ("Acme")`, `"EMI" means ...`.

use clausekit_english::{Function, Shape, Trait};

use crate::mention::{Kind, Mention, Span};
use crate::sentence::{LONGEST_NAME, Sentence, Word};
use crate::vocabulary::Class;

/// A phrase that a sentence defines.
pub struct Definition {
    pub term: Span,
    /// What it abbreviates, if it is an acronym.
    pub long_form: Option<Span>,
    /// Where the term before it ends, and so where the words that it stands for may start.
    pub after: usize,
}

pub fn find(sentence: &Sentence) -> Vec<Definition> {
    let mut last_end = 0;
    let definitions = defined_terms(sentence).into_iter().map(|term| {
        let is_one_of_two = sentence.at(term.end + 1).is_one_of(&["or", "/"]);
        let end = if is_one_of_two { last_end } else { term.end };
        let after = std::mem::replace(&mut last_end, end);
        Definition { long_form: long_form(sentence, &term), term, after }
    });
    definitions.collect()
}

/// Short phrases in quotes or brackets, after "called", or in front of "means".
fn defined_terms(sentence: &Sentence) -> Vec<Span> {
    const VERBS: &[&str] = &["means", "mean", "refers", "stands", ":"];
    let mut terms = Vec::new();
    for run in sentence.runs() {
        // A row of a glossary: "EMI Equated Monthly Instalment".
        let is_row = run.start == 0
            && long_form(sentence, &(0..1))
                .is_some_and(|long| long.start < 3 && sentence.at(long.start).is_capitalised());
        let run = if is_row { 0..1 } else { run };
        let opening = (run.start.saturating_sub(3)..=run.start)
            .rfind(|&n| !sentence.at(n).glued || sentence.back(n, 1).is_one_of(&["\"", "'", "("]))
            .unwrap_or(run.start);
        let closing = (run.end..run.end + 6).find(|&n| sentence.at(n).is_one_of(&["\"", ")"]));
        let is_quoted =
            sentence.back(opening, 1).is_one_of(&["\"", "'"]) && sentence.at(opening).glued;
        let article = usize::from(sentence.back(run.start, 1).key == "the");
        let before = sentence.back(run.start, 1 + article);
        let verb = run.end + usize::from(sentence.at(run.end).key == "shall");
        let is_bare = (before.key == "(" && sentence.at(run.end).key == ")")
            || before.is_one_of(&["called", "hereinafter", "hereafter"])
            || (before.key == "as"
                && sentence.back(run.start, 2 + article).is_one_of(&["to", "known", "herein"]))
            || (sentence.at(verb).is_one_of(VERBS)
                && (run.start == 0 || sentence.at(verb).key != ":"))
            || is_row;
        let run = run.start
            ..run.end
                + usize::from(
                    sentence.at(run.end).shape == Shape::Number && sentence.at(run.end).glued,
                );
        let end = closing.filter(|&n| sentence.at(n).key == "\"").unwrap_or(run.end);
        if is_quoted {
            terms.push(sentence.trim(opening..end, |word| word.shape == Shape::Mark));
        } else if is_bare {
            terms.push(run);
        }
    }
    terms.retain(|term| !term.is_empty());
    terms.dedup();
    terms
}

impl Definition {
    /// "the Bank" and "Supplier" are roles, whatever they stand for.
    pub fn is_role(&self, sentence: &Sentence) -> bool {
        let Span { start, end } = self.term;
        let has_article = [1, 2].iter().any(|&steps| sentence.back(start, steps).key == "the");
        let word = sentence.at(start);
        let is_word = end == start + 1
            && word.is(Trait::Ordinary)
            && !word.is(Trait::Proper)
            && word.key.len() > 4;
        let is_word =
            is_word || (end == start + 1 && word.shape == Shape::Title && !word.is_rare());
        // "On2" and "S&P" are single words, whatever their parts.
        let is_joined = (start + 1..end).any(|n| {
            sentence.at(n).glued
                && (sentence.at(n).shape == Shape::Number || sentence.at(n).key == "&")
        });
        (is_word && has_article) || (!is_joined && sentence.words_in(&self.term).all(is_generic))
    }

    /// The kind of the name that the term stands for, among the sentence's `names`.
    pub fn kind(&self, sentence: &Sentence, names: &[Mention]) -> Option<Kind> {
        let term = &self.term;
        // "Acme Home Loan (AHL)" is a product. "Acme Ltd, trading as Hall of Fame (HOF)" is a name.
        if let Some(long) = &self.long_form {
            let ends_long = |name: &&Mention| {
                name.span.contains(&(long.end - 1)) && 2 * name.span.len() > long.len()
            };
            return names.iter().find(ends_long).map(|name| name.kind);
        }
        let parties =
            names.iter().filter(|name| matches!(name.kind, Kind::Org | Kind::Person | Kind::Url));
        let before = parties.clone().filter(|name| name.span.end <= term.start);
        let meant = parties.filter(|name| {
            name.span.start >= term.end && is_meant(sentence, term.end..name.span.start)
        });
        let mut words = sentence.words_in(term);
        let is_source = |name: &&Mention| {
            let is_in_name =
                |word: &Word| sentence.words_in(&name.span).any(|own| own.key == word.key);
            let is_whole = !sentence.back(term.end, 1).has(Class::Paper) && name.kind != Kind::Url;
            (is_whole && words.clone().all(|word| is_in_name(word) || word.is_head()))
                || spells(sentence, term, &name.span)
        };
        let source = before.clone().chain(meant.clone()).find(is_source);
        // A coined word or an acronym names what it follows, if nothing has been said in between.
        let is_coined = words.clone().all(|word| {
            let is_short = word.shape == Shape::Upper
                && word.key.len() < 4
                && word.is_unlisted()
                && term.len() == 1;
            word.is_unknown() || is_short || word.key.len() == 1 || word.shape == Shape::Number
        });
        let is_attached = |name: &&Mention| {
            let mut between = sentence.words[name.span.end..term.start].iter();
            name.kind != Kind::Url
                && name.span.start >= self.after
                && !between.any(|word| word.is_one_of(&["shall", "will", "may", "must", "'s"]))
        };
        let nearest = meant
            .chain(before.filter(is_attached))
            .next()
            .filter(|_| is_coined && words.any(|word| word.is_word()));
        source.or(nearest).map(|name| if name.kind == Kind::Url { Kind::Org } else { name.kind })
    }
}

fn is_generic(word: &Word) -> bool {
    word.is_head()
        || word.has_any(&[Class::Role, Class::Paper, Class::Qualifier])
        || word.key.len() == 1
        || (word.entry.function.is_some()
            && (word.shape != Shape::Upper || word.is_one_of(&["you", "we", "us", "your", "our"])))
}

fn is_meant(sentence: &Sentence, between: Span) -> bool {
    const LINKS: &[&str] = &["shall", "mean", "means", "is", "refers", "to", "the"];
    between.len() < 6
        && !sentence.words[between.clone()].iter().any(|word| word.is_one_of(&[")", ",", ";"]))
        && sentence.words_in(&between).all(|word| word.is_one_of(LINKS))
}

/// The words beside an acronym that it abbreviates.
fn long_form(sentence: &Sentence, short: &Span) -> Option<Span> {
    let letters = sentence.words_in(short).map(|word| word.key.len()).sum::<usize>();
    if !(2..=8).contains(&letters)
        || !sentence.words_in(short).all(|word| word.is_acronym() || word.key.len() == 1)
    {
        return None;
    }
    let is_edge = |n: usize| sentence.at(n).is_word() && sentence.at(n).entry.function.is_none();
    let is_unbroken = |span: &Span| {
        !sentence.words[span.clone()].iter().any(|word| word.is_one_of(&[";", ":", "\"", "."]))
    };
    let fits = |long: &Span| {
        is_edge(long.start)
            && is_edge(long.end - 1)
            && is_unbroken(long)
            && spells(sentence, short, long)
    };
    let bracket =
        (short.start.saturating_sub(8)..short.start).rfind(|&n| sentence.at(n).key == "(");
    let before = bracket.map(|n| n - usize::from(sentence.back(n, 1).key == ".")).and_then(|end| {
        (end.saturating_sub(LONGEST_NAME)..end).rev().map(|start| start..end).find(fits)
    });
    before.or_else(|| {
        // A definition may come to it late: "CCS" means the Minister, represented by Crown ...
        let is_definition =
            short.start <= 1 || (short.end..short.end + 3).any(|n| sentence.at(n).key == "means");
        let is_near =
            |n: usize| n < short.end + 5 || (is_definition && sentence.at(n).is_capitalised());
        let starts = (short.end..short.end + 30).filter(|&n| is_near(n) && is_edge(n));
        let ends = |start: usize| start + 1..=(start + LONGEST_NAME).min(sentence.words.len());
        starts.flat_map(|start| ends(start).map(move |end| start..end)).find(fits)
    })
}

/// Whether the acronym's letters are the words' initials. It may pass over small words and one
/// other, and take further letters from inside a word: "CONCOR", "MeitY".
fn spells(sentence: &Sentence, short: &Span, long: &Span) -> bool {
    fn fit(letters: &[u8], words: &[&Word], spare: usize) -> bool {
        let Some((word, rest)) = words.split_first() else { return matches!(letters, [] | [b's']) };
        let shared = letters.iter().zip(word.key.bytes()).take_while(|(a, b)| **a == *b).count();
        let is_small =
            word.entry.function.is_some_and(|f| f != Function::Modal) || word.has(Class::Suffix);
        (1..=shared.min(3)).any(|taken| fit(&letters[taken..], rest, spare))
            || (is_small && fit(letters, rest, spare))
            || (spare > 0
                && !letters.is_empty()
                && word.is_capitalised()
                && fit(letters, rest, spare - 1))
    }
    let letters = sentence.key(short).replace(' ', "");
    let words: Vec<_> = sentence.words_in(long).collect();
    let starts_alike =
        words.first().is_some_and(|word| word.key.bytes().next() == letters.bytes().next());
    starts_alike
        && (2..=12).contains(&words.len())
        && letters.len() <= 8
        && fit(letters.as_bytes(), &words, usize::from(letters.len() > 2))
}
