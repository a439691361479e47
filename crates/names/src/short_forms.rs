//! The other ways in which a name is written, whether or not the contract defines them.

use clausekit_english::Trait;

use crate::forms::suffix_end;
use crate::glossary::{Entry, Evidence, Lesson};
use crate::mention::{Kind, Span};
use crate::sentence::{Sentence, Word};
use crate::vocabulary::Class;

/// The name itself, and its short forms.
pub fn lessons(sentence: &Sentence, name: &Span, entry: Entry) -> Vec<Lesson> {
    let evidence = match entry.evidence {
        Evidence::Stated => Evidence::Derived,
        other => other,
    };
    let short_forms = match entry.kind {
        // The model is asked about each coined word in its own right.
        Some(Kind::Org) if evidence > Evidence::Model => of_organisation(sentence, name),
        Some(Kind::Person) => rare_words(sentence, name).collect(),
        _ => Vec::new(),
    };
    let short_forms = short_forms.into_iter().map(|span| {
        // One ordinary word, or several everyday ones, are a name only where the whole name is.
        let words = || sentence.words_in(&span);
        let is_telling =
            words().any(Word::is_unknown) || (span.len() > 1 && words().any(Word::is_rare));
        let is_local = !is_telling && evidence < Evidence::Publisher;
        Lesson::new(sentence, &span, Entry { evidence, is_local, ..entry })
    });
    whole(sentence, name, entry).into_iter().chain(short_forms).collect()
}

/// A name of one common word holds in its own document only, and a lone letter or role nowhere.
pub fn whole(sentence: &Sentence, name: &Span, entry: Entry) -> Option<Lesson> {
    let word = sentence.at(name.start);
    let is_common = name.len() == 1 && !word.is_rare() && entry.evidence < Evidence::Publisher;
    let is_generic =
        word.key.len() == 1 || word.has_any(&[Class::Role, Class::Paper, Class::Qualifier]);
    (!is_common || !is_generic)
        .then(|| Lesson::new(sentence, name, Entry { is_local: is_common, ..entry }))
}

/// "Blue Heron Mining Pty Ltd" is also "Blue Heron Mining" and "Blue Heron".
fn of_organisation(sentence: &Sentence, name: &Span) -> Vec<Span> {
    // What follows "of" is a place or a subject, which has a life of its own.
    let head = name.start
        ..name.clone().find(|&n| sentence.at(n).is_one_of(&["of", "for"])).unwrap_or(name.end);
    let coined = rare_words(sentence, &head).filter(|word| sentence.at(word.start).is_unknown());
    let mut forms: Vec<_> = coined.collect();
    if let Some(suffix) = name.clone().skip(1).find(|&n| suffix_end(sentence, n).is_some()) {
        let core = sentence.trim(name.start..suffix, |word| {
            word.key.len() == 1 && !word.text.starts_with(char::is_alphanumeric)
        });
        let is_generic = |word: &Word| {
            word.is_head()
                || word.has_any(&[Class::Role, Class::Qualifier, Class::Paper, Class::Plain])
        };
        let is_name = |span: &Span| {
            let last = sentence.back(span.end, 1);
            let is_cut = span.end < core.end
                && (!last.is_capitalised() || last.entry.function.is_some() || last.key.len() == 1);
            let is_word = span.len() == 1 && !last.is_rare();
            !is_cut && !is_word && !sentence.words_in(span).all(is_generic)
        };
        forms.extend((core.start + 1..=core.end).map(|end| core.start..end).filter(is_name));
    }
    forms
}

fn rare_words(sentence: &Sentence, name: &Span) -> impl Iterator<Item = Span> {
    let is_telling = |word: &Word| word.is_rare() && word.is_capitalised() && word.key.len() > 2;
    name.clone().filter(move |&n| is_telling(sentence.at(n))).map(|n| n..n + 1)
}

/// "Office for National Statistics" gives "ONS", unless that is a word or a common abbreviation.
pub fn initials(sentence: &Sentence, name: &Span) -> Option<String> {
    let words = sentence
        .words_in(name)
        .filter(|word| word.is_capitalised() && word.entry.function.is_none());
    let initials: String = words.filter_map(|word| word.text.chars().next()).collect();
    let as_text = Sentence::new(&initials);
    let is_free = as_text.at(0).is_rare() && !as_text.at(0).is(Trait::Everyday);
    (initials.len() > 2 && is_free).then_some(initials.clone())
}
