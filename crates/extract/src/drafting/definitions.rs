//! Definitions, each of which is a clause however its list is punctuated.

use super::Marker;
use crate::words::{self, OPENING_QUOTES};

/// Whether the text starts with a term and says what it means.
pub fn is_definition(text: &str) -> bool {
    if text.starts_with(OPENING_QUOTES) {
        return is_quoted_definition(text)
            || after_quoted_term(text).is_some_and(|rest| {
                rest.starts_with(['\t', ':'])
                    || matches!(words::first(rest), "is" | "are" | "-" | "–")
            });
    }
    let head = &text[..text.floor_char_boundary(80)];
    let Some(verb) = memchr::memmem::find(head.as_bytes(), b"mean") else { return false };
    let term = words::split(&head[..verb])
        .take_while(|word| !matches!(*word, "has" | "have" | "shall" | "will"));
    let rest = words::split(text).skip(term.clone().count());
    (1..=if words::starts_upper(text) { 6 } else { 3 }).contains(&term.clone().count())
        && !term.clone().any(|word| word.ends_with([',', '.']) || words::is_opener(word))
        && !words::is_joining(words::first(text))
        && !term.last().is_some_and(words::is_joining)
        && says_meaning(rest)
}

/// "**Recipient**: the party that", where `strong` bytes are bold.
pub fn is_strong_definition(text: &str, strong: usize) -> bool {
    text.split_at_checked(strong).is_some_and(|(term, rest)| {
        let has_colon = term.ends_with(':') || rest.starts_with(':');
        has_colon
            && words::at_most(term, 6)
            && words::is_title(term)
            && words::starts_lower(rest.trim_start_matches([':', ' ', '\t']))
    })
}

pub fn is_quoted_definition(text: &str) -> bool {
    after_quoted_term(text).is_some_and(|rest| {
        let rest = words::split(rest)
            .take(14)
            .skip_while(|word| !words::is_verb(word) && !word.ends_with(['.', ';', ')']));
        says_meaning(rest)
    })
}

/// Whether a short paragraph is the term that the next defines. Beside it in a table, less shows it.
pub fn defines(label: &str, text: &str, is_beside: bool) -> bool {
    if label.len() > 120
        || !is_beside && !text.starts_with(['m', 'M', 'h', 's', 'i'])
        || label.ends_with(['.', ';'])
        || is_quoted_definition(text)
    {
        return false;
    }
    let term = Marker::parse(label).map_or(label, |marker| &label[marker.length..]);
    let is_quoted = term.starts_with(OPENING_QUOTES) || term.ends_with(['”', '"']);
    let goes_on = Marker::parse(text).is_none() && words::starts_lower(text);
    is_beside && (is_quoted || goes_on) || says_meaning(words::split(text))
}

fn after_quoted_term(text: &str) -> Option<&str> {
    let term = text.strip_prefix(OPENING_QUOTES)?;
    let closes = |&(at, c): &(usize, char)| {
        matches!(c, '"' | '”' | '’' | '\'' | '“') && !term[at + c.len_utf8()..].starts_with("s ")
    };
    let (at, quote) = term.char_indices().take(90).find(closes)?;
    Some(&term[at + quote.len_utf8()..])
}

fn says_meaning<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let words = Vec::from_iter(words.take(5).map(words::bare));
    match &Vec::from_iter(words.iter().map(|word| word.as_str()))[..] {
        ["means", "of" | "that" | "by" | "to", ..] => false,
        ["means" | "mean" | "includes" | "refers", ..]
        | ["shall" | "will", "mean" | "include" | "refer", ..] => true,
        ["has" | "have" | "shall" | "will", rest @ ..] => {
            rest.iter().any(|word| word.starts_with("meaning"))
        }
        _ => false,
    }
}
