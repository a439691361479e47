//! Capitalised phrases that may be names, and that no rule settles.

use clausekit_english::{Function, Shape, Trait};

use crate::forms::{complement_end, name_start};
use crate::mention::{Span, covers};
use crate::sentence::{LONGEST_NAME, Sentence, Word};
use crate::usage::Usage;
use crate::vocabulary::Class;

/// Why a phrase may be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// It has a word that no dictionary has: "Zentrix".
    Coined,
    /// It is an acronym that is not common, and that no contract spells out.
    Acronym,
    /// It ends as the names of bodies do: "Productivity Commission".
    Headed,
    /// It stands where a contract introduces its parties.
    Party,
    /// It is ordinary words with no article, where a body would stand: "approval from Network Rail".
    Bare,
    /// It has an ordinary word that is also a name, or that acts as one: "Smith", "Harbour shall".
    Ordinary,
}

pub struct Doubt {
    pub span: Span,
    pub sign: Sign,
    /// The capitalised words around it, which the name may turn out to include.
    pub run: Span,
    /// It is the subject of a duty, with no article before it.
    pub acts: bool,
}

/// The spans of a sentence that are in no doubt.
pub struct Settled {
    /// Names, laws, roles, and what the user allows.
    pub sure: Vec<Span>,
    /// Acronyms that seem to stand for no name. One that acts as a party is one after all.
    pub spelt: Vec<Span>,
    pub places: Vec<Span>,
}

pub fn find(sentence: &Sentence, settled: &Settled, usage: &Usage) -> Vec<Doubt> {
    let is_among = |spans: &[Span], span: &Span| spans.iter().any(|other| covers(other, span));
    let is_party_name =
        |span: &Span| acts(sentence, span) || usage.is_in_file_name(&sentence.key(span));
    let is_settled = |span: &Span| {
        is_among(&settled.sure, span) || (is_among(&settled.spelt, span) && !is_party_name(span))
    };
    let mut doubts = Vec::new();
    for run in sentence.runs() {
        let heads = run.clone().filter_map(|n| body(sentence, n)).map(|span| (span, Sign::Headed));
        let party = is_party(sentence, &run).then(|| (run.clone(), Sign::Party));
        let is_open = |n| is_suspect(sentence, n, usage) && !is_settled(&(n..n + 1));
        let words = suspects(sentence, &run, is_open);
        for (span, sign) in heads
            .chain(party.or_else(|| bare(sentence, &run, &settled.places)))
            .chain(words)
            .chain(ampersand(sentence, &run))
        {
            let is_institution =
                sentence.back(span.end, 1).has(Class::Institution) && span.len() > 2;
            let may_be_term = matches!(sign, Sign::Ordinary | Sign::Bare)
                || (sign == Sign::Headed && !is_institution);
            let is_term =
                may_be_term && [&span, &run].iter().any(|span| usage.is_term(&sentence.key(span)));
            if !is_settled(&span) && !is_term {
                let start = span.start.saturating_sub(4).max(run.start).min(span.start);
                let run = start..(span.end + 4).min(run.end).max(span.end);
                doubts.push(Doubt { acts: acts(sentence, &span), span, sign, run });
            }
        }
    }
    doubts
}

/// The phrase around "Commission" or "Bank", unless it is a role or a thing: "Issuing Bank",
/// "Performance Bank Guarantee", "Catering Service".
fn body(sentence: &Sentence, head: usize) -> Option<Span> {
    let word = sentence.at(head);
    if !word.is_head() || sentence.at(head + 1).is_head() {
        return None;
    }
    let span = name_start(sentence, head + 1).min(head)..complement_end(sentence, head + 1);
    let others = span.clone().filter(|&n| n != head).map(|n| sentence.at(n));
    let others =
        others.filter(|word| word.is_word() && word.entry.function.is_none() && word.key.len() > 1);
    let is_proper = |word: &Word| {
        word.is(Trait::People)
            || word.has(Class::Official)
            || (word.is_unknown() && !word.is_acronym())
    };
    let generic = [Class::Qualifier, Class::Role, Class::Paper, Class::Plain, Class::Body];
    let telling = others.clone().filter(|word| !word.has_any(&generic)).count();
    let is_last = !sentence.is_name_word(span.end);
    let is_named = match word.key.as_str() {
        _ if others.clone().any(is_proper) => true,
        _ if word.has(Class::Institution) || acts(sentence, &span) => telling > 0,
        "service" => false,
        _ => is_last && (telling > 1 || (telling > 0 && others.count() > 1)),
    };
    let is_one_of_many =
        sentence.back(span.start, 1).is_one_of(&["a", "an", "any", "each"]) && is_last;
    (is_named && !is_one_of_many).then_some(span)
}

/// "between World Energy Solutions ("WES") and Andy North, having an address at".
fn is_party(sentence: &Sentence, run: &Span) -> bool {
    let skipped = (1..5).find(|&n| {
        sentence.back(run.start, n).is_word() && sentence.back(run.start, n).key != "the"
    });
    let is_listed = skipped
        .is_some_and(|n| sentence.back(run.start, n).is_one_of(&["between", "among", "and"]));
    let is_generic = sentence.words_in(run).any(|word| word.has_any(&[Class::Role, Class::Paper]));
    let has_article = sentence.back(run.start, 1).text == "the";
    let is_described = sentence.at(run.end).is_one_of(&["(", ",", "of"]);
    if sentence.back(run.start, 2).key == "behalf" && !is_generic {
        return sentence.words_in(run).any(Word::is_rare) && run.len() < LONGEST_NAME;
    }
    if !is_listed
        || is_generic
        || has_article
        || !is_described
        || !(2..LONGEST_NAME).contains(&run.len())
    {
        return false;
    }
    let before = sentence.words[..run.start].iter().rev().take(200);
    let opens = before.clone().any(|word| word.is_one_of(&["between", "among"]));
    let is_duty = before
        .clone()
        .any(|word| word.entry.function == Some(Function::Modal) && word.shape == Shape::Lower);
    opens
        && !is_duty
        && sentence.words[run.end..]
            .iter()
            .take(60)
            .any(|word| word.is_one_of(&["\"", "hereinafter"]))
}

/// "Sydney Water", "Transport for NSW", "Network Rail may". The model takes many a defined term for
/// a body, so the phrase must hold a place or a rare word, or must act.
fn bare(sentence: &Sentence, run: &Span, places: &[Span]) -> Option<(Span, Sign)> {
    const LEADS: &[&str] =
        &["by", "from", "with", "to", "through", "between", "use", "or", "and", "the"];
    const GENERIC: [Class; 6] = [
        Class::Role,
        Class::Paper,
        Class::Plain,
        Class::Instrument,
        Class::Statute,
        Class::Qualifier,
    ];
    let complement =
        places.iter().find(|place| place.start == run.end + 1 && sentence.at(run.end).key == "for");
    let span = run.start..complement.map_or(run.end, |place| place.end);
    let is_place = |n: &usize| places.iter().any(|place| place.contains(n));
    let others = span.clone().filter(|n| !is_place(n)).map(|n| sentence.at(n));
    if !(2..6).contains(&span.len())
        || others.clone().any(|word| {
            word.has_any(&GENERIC) || word.is_unknown() || word.is_head() || word.key.len() == 1
        })
    {
        return None;
    }
    let (before, has_place) = (sentence.back(run.start, 1), span.clone().any(|n| is_place(&n)));
    let is_plural = sentence.back(span.end, 1).key.ends_with('s');
    let is_joint_subject =
        run.start == 0 && sentence.at(run.end).key == "and" && sentence.is_name_word(run.end + 1);
    let is_subject = (acts(sentence, &span) || is_joint_subject) && !sentence.is_shouted(run.start);
    let is_object = before.is_one_of(LEADS)
        && (has_place || (before.key != "the" && others.clone().any(Word::is_rare)));
    (has_place || !is_plural).then_some((span, Sign::Bare)).filter(|_| is_subject || is_object)
}

/// "PM&C", whose parts are too short to be suspects.
fn ampersand(sentence: &Sentence, run: &Span) -> Option<(Span, Sign)> {
    const COMMON: &[&str] = &[
        "r d", "o m", "m a", "t c", "t cs", "p l", "h s", "q a", "m e", "t m", "wh s", "oh s",
        "d o", "e o",
    ];
    let sign = run.clone().find(|&n| sentence.at(n).key == "&" && sentence.at(n).glued)?;
    let span = sign - 1..sign + 2;
    let is_acronym =
        sentence.words_in(&span).all(|word| word.shape == Shape::Upper && word.key.len() < 4);
    (is_acronym && !COMMON.contains(&&*sentence.key(&span))).then_some((span, Sign::Acronym))
}

/// An acronym stands alone, and other suspects that lie together are one name.
fn suspects(sentence: &Sentence, run: &Span, is_open: impl Fn(usize) -> bool) -> Vec<(Span, Sign)> {
    let (mut found, mut end) = (Vec::new(), run.start);
    while let Some(start) = (end..run.end).find(|&n| is_open(n)) {
        end = start + 1;
        while !is_acronym(sentence, start) && end - start < LONGEST_NAME {
            let next = end + usize::from(sentence.is_joint(end));
            if next >= run.end || !is_open(next) || is_acronym(sentence, next) {
                break;
            }
            end = next + 1;
        }
        let span = start..end;
        let words = sentence.words_in(&span);
        let acts = acts(sentence, &span) || acts(sentence, run);
        let is_business =
            sentence.at(end).has(Class::Trade) && end < run.end && !sentence.is_shouted(end);
        let sign = match sentence.at(start).key.len() {
            2 if span.len() == 1 && !acts => continue,
            _ if is_acronym(sentence, start) => Sign::Acronym,
            _ if words.clone().any(Word::is_unknown) => Sign::Coined,
            _ if acts || is_business || words.clone().any(|word| word.is(Trait::Proper)) => {
                Sign::Ordinary
            }
            _ => continue,
        };
        found.push((span, sign));
    }
    found
}

fn is_suspect(sentence: &Sentence, position: usize, usage: &Usage) -> bool {
    let (word, next) = (sentence.at(position), sentence.at(position + 1));
    // The model reads Latin letters only, and a few capitals before digits are a reference.
    let is_reference = next.glued && next.shape == Shape::Number && word.key.len() < 4;
    if !word.is_capitalised() || !word.key.is_ascii() || is_reference {
        return false;
    }
    let is_proper = |word: &Word| {
        word.is(Trait::Proper)
            && word.key.len() > 2
            && word.is_capitalised()
            && !word.has_any(&[Class::Role, Class::Paper, Class::Plain])
    };
    let is_in_full_name =
        is_proper(word) && (is_proper(next) || is_proper(sentence.back(position, 1)));
    let acts = acts(sentence, &(position..position + 1));
    let is_short_name = acts
        && word.shape == Shape::Upper
        && (3..5).contains(&word.key.len())
        && word.is_unlisted()
        && word.entry.function.is_none()
        && !sentence.is_shouted(position);
    is_in_full_name || is_short_name || (word.is_rare() && (acts || !usage.is_common(word)))
}

/// "Harbour shall pay" and "ABC's", but not "the Harbour shall" or "Payment shall be made".
fn acts(sentence: &Sentence, span: &Span) -> bool {
    let (before, next) = (sentence.back(span.start, 1), sentence.at(span.end));
    let verb = sentence.at(span.end + 1 + usize::from(sentence.at(span.end + 1).key == "not"));
    let is_active = next.entry.function == Some(Function::Modal)
        && !verb.is_one_of(&[
            "be", "mean", "include", "apply", "contain", "comprise", "consist", "cover",
        ]);
    let is_bare = !before.is_word()
        || before.is_one_of(&["and", "or", "then"])
        || matches!(before.entry.function, Some(Function::Subordinator | Function::Relative));
    let owns = next.key == "'s"
        && sentence.back(span.end, 1).shape == Shape::Upper
        && before.entry.function != Some(Function::Determiner);
    owns || (is_bare
        && (is_active
            || next.is_one_of(&[
                "agrees",
                "hereby",
                "acknowledges",
                "warrants",
                "represents",
                "covenants",
                "grants",
            ])))
}

/// A longer word in capitals is more often a name than an acronym.
fn is_acronym(sentence: &Sentence, position: usize) -> bool {
    let word = sentence.at(position);
    word.is_acronym()
        && word.key.len() < 6
        && !(word.is(Trait::Ordinary) && sentence.is_shouted(position))
}
