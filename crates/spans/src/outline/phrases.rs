//! Names, titles, defined terms, dates and quantities.

use std::ops::Range;

use clausekit_learner::Key;
use rustc_hash::FxHashMap;

use super::{Gap, Shape, Word};

const LONGEST: usize = 14;
/// Places that one wording is offered at: say the cover, the heading and the preamble.
const PLACES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Name,
    Quoted,
    Date,
    Quantity,
}

/// One of the first places where a wording stands.
pub struct Phrase {
    pub kind: Kind,
    pub words: Range<usize>,
    /// How often the wording came before.
    pub earlier: usize,
    /// How often it comes in all. For a defined term, that counts its uses without quotes.
    pub count: usize,
}

pub fn phrases(words: &[Word]) -> Vec<Phrase> {
    let wording = |place: &Range<usize>| {
        let unmarked = words[place.clone()].iter().filter(|word| word.shape != Shape::Mark);
        unmarked.fold(Key::default(), |key, word| key.and(word.text))
    };
    let mut phrases = Vec::new();
    let mut seen: FxHashMap<Key, (usize, bool)> = FxHashMap::default();
    for (kind, words) in (0..words.len()).flat_map(|i| beginning_at(words, i)) {
        let (count, is_defined) = seen.entry(wording(&words)).or_default();
        if !*is_defined && (*count < PLACES || kind == Kind::Quoted) {
            phrases.push(Phrase { kind, words, earlier: *count, count: 0 });
        }
        (*count, *is_defined) = (*count + 1, *is_defined || kind == Kind::Quoted);
    }
    phrases.iter_mut().for_each(|phrase| phrase.count = seen[&wording(&phrase.words)].0);
    phrases
}

fn beginning_at(words: &[Word], i: usize) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let single = [
        (Kind::Date, date(words, i)),
        (Kind::Quantity, quantity(words, i)),
        (Kind::Quoted, quoted(words, i)),
    ];
    let single = single.into_iter().filter_map(|(kind, place)| Some((kind, place?)));
    single.chain(names(words, i).into_iter().map(|place| (Kind::Name, place)))
}

const COMPANY_FORMS: &[&str] = &[
    "inc",
    "incorporated",
    "llc",
    "l.l.c",
    "ltd",
    "limited",
    "corp",
    "corporation",
    "co",
    "lp",
    "l.p",
    "llp",
    "plc",
    "n.a",
    "s.a",
    "b.v",
    "n.v",
    "gmbh",
    "ag",
    "pty",
    "pvt",
];
/// Words that stand beside names in capitals, and never begin or end one.
const FRAMING: &[&str] = &[
    "between", "among", "dated", "made", "whereas", "exhibit", "name", "title", "if", "upon",
    "neither", "each", "when",
];

fn is_name_word(word: &Word) -> bool {
    let is_mixed = || word.text.chars().any(char::is_uppercase);
    (word.is_capitalised() || word.shape != Shape::Mark && is_mixed())
        && !word.is(&["shall", "will", "may", "must"])
        && !word.is_slight
        && !word.is(FRAMING)
}

/// Whether a name may begin or end between two of its words.
fn is_seam(before: &Word, after: &Word) -> bool {
    !is_name_word(before)
        || !is_name_word(after)
        || after.gap >= Gap::Wide
        || before.shape != after.shape
        || before.is(COMPANY_FORMS)
        || before.is(&["agreement", "contract", "deed", "copy", "version", "confidential"])
}

/// The runs of capitalised words that begin here and end at a seam.
fn names(words: &[Word], start: usize) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    let first = &words[start];
    let is_inside = |before: &Word| {
        !is_seam(before, first) || first.gap == Gap::None && before.is(&["-", ".", "&"])
    };
    if !is_name_word(first)
        || first.is(COMPANY_FORMS)
        || words[..start].last().is_some_and(is_inside)
    {
        return names;
    }
    let (mut depth, mut joints, mut is_company) = (0, 0, false);
    for i in start..words.len().min(start + LONGEST) {
        let (word, next) = (&words[i], words.get(i + 1));
        let is_part = is_name_word(word)
            || word.is(&["plc", "ltd", "inc", "llc", "llp"])
            || word.gap == Gap::None && word.is(&["com", "net", "s"]);
        depth += i32::from(word.text == "(") - i32::from(word.text == ")");
        joints = if is_part { 0 } else { joints + 1 };
        let fits = if is_part {
            !is_company || word.is(COMPANY_FORMS)
        } else {
            joins(&words[i - 1], word, next)
        };
        if !fits || joints > 2 || depth < 0 || i > start && word.gap >= Gap::Line {
            break;
        }
        is_company = word.is(COMPANY_FORMS) || is_company && !word.is(&["of", "-"]);
        let goes_on =
            |next: &Word| !is_seam(word, next) || next.gap == Gap::None && next.is(&["-", "&"]);
        if is_part && depth == 0 && !next.is_some_and(goes_on) {
            let has_stop = word.is_abbreviation() && next.is_some_and(|next| next.text == ".");
            names.push(start..i + 1 + usize::from(has_stop));
        }
    }
    names
}

/// Whether a small word or a mark can stand inside a name.
fn joins(before: &Word, word: &Word, after: Option<&Word>) -> bool {
    let Some(after) = after else { return false };
    match word.text {
        "." => before.is_abbreviation() || after.gap == Gap::None,
        "," => after.is(COMPANY_FORMS),
        _ if word.shape == Shape::Number => {
            after.is(COMPANY_FORMS)
                || before.is_capitalised() && word.text.len() == 1 && after.gap == Gap::Space
        }
        _ => word.is(&[
            "of", "and", "for", "the", "de", "to", "on", "a", "s", "&", "-", "/", "(", ")", "'",
            "’",
        ]),
    }
}

fn quoted(words: &[Word], open: usize) -> Option<Range<usize>> {
    let first = words.get(open + 1)?;
    if !words[open].is_quote()
        || first.shape == Shape::Mark
        || first.gap > Gap::None
        || first.text == "s"
    {
        return None;
    }
    let length = words[open + 1..].iter().take(7).position(Word::is_quote)?;
    Some(open..open + length + 2)
}

const MONTHS: &[&str] = &[
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
    "jan",
    "feb",
    "mar",
    "apr",
    "jun",
    "jul",
    "aug",
    "sep",
    "sept",
    "oct",
    "nov",
    "dec",
];

/// The date around a month's name, a year or the middle of `1/2/2003`. Parts may be left blank.
fn date(words: &[Word], at: usize) -> Option<Range<usize>> {
    let is_number = |word: &Word| word.shape == Shape::Number;
    let is_year = |word: &Word| {
        is_number(word)
            && word.text.len() == 4
            && word.text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
    };
    let is_blank = |word: &Word| word.text.starts_with(['_', '*', '[', ']', '●', '•']);
    if let [day, a, month, b, year, ..] = &words[at..]
        && is_number(day)
        && is_number(year)
        && a.is(&["/", "-"])
        && a.text == b.text
        && (is_number(month) || month.is(MONTHS))
    {
        return Some(at..at + 5);
    }
    let word = &words[at];
    if is_number(word) && word.text.len() >= 8 && word.text.matches('.').count() == 2 {
        return Some(at..at + 1);
    }
    let is_month = word.is_capitalised() && word.is(MONTHS);
    if !is_month && !is_year(word) {
        return None;
    }
    let is_day = |word: &Word| {
        is_number(word) && word.text.len() <= 4 && !is_year(word) && !word.text.contains('.')
            || is_blank(word)
            || word.is(&["first"])
    };
    let is_filler =
        |word: &Word| word.is(&["day", "of", ",", "st", "nd", "rd", "th", "t", "h", "s", "d"]);
    let is_inside = |word: &&Word| {
        word.gap < Gap::Line && (is_day(word) || is_filler(word) || word.text == ".")
    };
    let after = words[at + 1..].iter().take(6).take_while(is_inside).count();
    let end = match words.get(at + 1 + after) {
        _ if !is_month => at + 1,
        Some(year) if is_year(year) => at + after + 2,
        _ => at + 1 + words[at + 1..][..after].iter().rposition(is_day).map_or(0, |last| last + 1),
    };
    let before =
        words[..at].iter().rev().take(7).take_while(|word| is_day(word) || is_filler(word)).count();
    let first = (at - before..at)
        .find(|&i| is_day(&words[i]) && words[i + 1].gap < Gap::Line || words[i].text == "day");
    let start = first.unwrap_or(at);
    let is_blank_date = !is_number(&words[start])
        && words[start..end]
            .iter()
            .any(|word| word.text == "day" || word.text.len() > 2 && is_blank(word));
    (end - start > 1 && (is_month || is_blank_date)).then_some(start..end)
}

/// An amount of money, a percentage or a period.
fn quantity(words: &[Word], at: usize) -> Option<Range<usize>> {
    const UNITS: &[&str] =
        &["%", "percent", "day", "days", "weeks", "month", "months", "year", "years"];
    match &words[at..] {
        [sign, number, ..] if number.shape == Shape::Number && sign.is(&["$", "£", "€", "₹"]) => {
            Some(at..at + 2)
        }
        [number, unit, ..] if number.shape == Shape::Number && unit.is(UNITS) => Some(at..at + 2),
        [_, open, number, _, unit, ..]
            if open.text == "(" && number.shape == Shape::Number && unit.is(UNITS) =>
        {
            Some(at..at + 5)
        }
        _ => None,
    }
}
