//! Headings, on a line of their own or run in before a clause's first sentence.

use super::{Ending, Marker, Style};
use crate::words;

const MAX_WORDS: usize = 16;

/// What is known of the text that a heading may start.
pub struct Opening<'a> {
    /// The rest of the paragraph, after any number.
    pub text: &'a str,
    /// How many of its bytes are bold, italic or underlined.
    pub strong: usize,
    pub marker: Option<Marker<'a>>,
}

impl Opening<'_> {
    /// Whether all of it is a heading.
    pub fn is_heading(&self) -> bool {
        let text = self.text;
        if text.len() > 160 || words::count(text) > MAX_WORDS || !words::starts_upper(text) {
            return false;
        }
        let is_strong = self.strong >= text.trim_end_matches(['.', ':']).len();
        let is_numbered = self.marker.is_some_and(|marker| marker.is_clause_number());
        let is_hanging = words::is_joining(words::last(text)) && words::last(text).len() > 1;
        if is_hanging && !(is_strong && is_numbered && text.ends_with(char::is_alphabetic)) {
            return false;
        }
        let is_title =
            words::is_title(text) && !text.trim_end_matches(['.', ':']).contains([':', '_']);
        match Ending::of(text) {
            Ending::Limb => false,
            Ending::Open if text.ends_with(',') => false,
            Ending::Open => {
                is_strong
                    || is_title && !has_modal(text)
                    || words::count(text) <= if is_numbered { 12 } else { 6 }
                        && !words::has_verb(text)
                        && !text.contains(':')
            }
            Ending::Stop if text.ends_with('?') => is_strong || is_numbered,
            Ending::Stop => {
                (is_strong || is_title && self.marker.is_some())
                    && !words::has_verb(text)
                    && super::ends::first_sentence(text) == text.len()
            }
            Ending::Colon => {
                (is_strong || is_title)
                    && !words::has_verb(text)
                    && !words::is_opener(words::first(text))
            }
        }
    }

    /// The length of a heading that the paragraph goes on after, with its punctuation.
    pub fn run_in(&self) -> Option<usize> {
        if !words::starts_upper(self.text) || self.text.starts_with(words::OPENING_QUOTES) {
            return None;
        }
        let length = self
            .by_style()
            .or_else(|| self.by_punctuation())
            .or_else(|| self.by_next_number())
            .or_else(|| self.by_capitals())?;
        let rest = self.text[length..].trim_start_matches(['.', ':', '-', '–', '—', ' ', '\t']);
        (words::starts_upper(rest) && !rest.starts_with('(') || Marker::parse(rest).is_some())
            .then_some(self.text.len() - rest.len())
    }

    fn by_style(&self) -> Option<usize> {
        let (heading, rest) =
            self.text.split_at_checked(self.strong).filter(|(heading, rest)| {
                !heading.is_empty() && words::at_most(heading, MAX_WORDS) && !rest.is_empty()
            })?;
        let is_closed = heading.ends_with(['.', ':', '?', '-', '–', '—'])
            || rest.trim_start_matches(' ').starts_with(['.', ':', '-', '–', '—', '\t']);
        let is_whole = is_closed && !is_abbreviated(heading, rest)
            || words::is_opener(words::first(rest))
                && rest.starts_with(' ')
                && !words::is_joining(words::last(heading));
        let is_one = super::ends::first_sentence(heading) == heading.len();
        (is_whole
            && is_one
            && (words::count(heading) < 7 && !heading.ends_with('.') || !has_modal(heading)))
        .then_some(heading.len())
    }

    /// "Governing Law. This", "Notices: All", "Term - The".
    fn by_punctuation(&self) -> Option<usize> {
        let head = &self.text[..self.text.floor_char_boundary(160)];
        let is_mark = |&(at, c): &(usize, char)| match c {
            '.' => head[at + 1..].starts_with([' ', '\t']),
            '-' | '–' => head[..at].ends_with(' ') || head[at + c.len_utf8()..].starts_with('-'),
            _ => matches!(c, ':' | '—' | '\t'),
        };
        let (at, mark) = head.char_indices().find(is_mark)?;
        let (heading, count) = (head[..at].trim_end(), words::count(head[..at].trim_end()));
        let is_title = count <= MAX_WORDS
            && words::is_title(heading)
            && !has_modal(heading)
            && (!words::is_upper(heading) || !words::has_verb(heading));
        let is_short = self.marker.is_some()
            && count <= 5
            && mark != '\t'
            && !words::has_verb(heading)
            && !words::is_opener(words::first(heading));
        let is_closed = match mark {
            '.' => !is_abbreviated(&self.text[..=at], &self.text[at + 1..]),
            '\t' => self.marker.is_some() && words::is_opener(words::first(&self.text[at..])),
            _ => {
                !words::is_joining(words::last(heading))
                    && !matches!(&*words::bare(heading), "whereas" | "between" | "provided")
            }
        };
        ((is_title || is_short) && is_closed).then_some(heading.len())
    }

    /// "Termination 10.1 Either", "INSURANCE (a) Each".
    fn by_next_number(&self) -> Option<usize> {
        let head = &self.text[..self.text.floor_char_boundary(160)];
        let (at, _) = head.match_indices([' ', '\t']).take(MAX_WORDS).find(|&(at, _)| {
            let rest = &self.text[at + 1..];
            let starts_clause = |marker: Marker| {
                marker.is_first()
                    && words::first(rest).contains(['.', ')'])
                    && words::starts_upper(&rest[marker.length..])
            };
            Marker::parse(rest)
                .filter(|marker| marker.style != Style::Bullet)
                .is_some_and(starts_clause)
        })?;
        let (heading, last) = (&head[..at], words::last(&head[..at]));
        let is_whole = last.ends_with(char::is_alphabetic)
            && !words::is_reference(last)
            && !words::is_joining(last);
        // "John A. Smith" has no number in it.
        let is_initial = self.text[at + 1..].starts_with(char::is_alphabetic)
            && self.marker.is_none()
            && !words::is_upper(heading);
        (is_whole
            && !is_initial
            && words::is_title(heading)
            && !words::has_verb(heading)
            && !words::is_opener(words::first(heading)))
        .then_some(at)
    }

    /// "TERM This Agreement", "Governing Law The laws".
    fn by_capitals(&self) -> Option<usize> {
        let is_heading_word = |word: &&str| {
            (words::is_upper(word) || !words::is_opener(word)) && words::starts_upper(word)
                || matches!(*word, "and" | "of" | "&" | "to" | "by" | "on")
        };
        let count = words::split(self.text).take(8).take_while(is_heading_word).count();
        let length = words::split(self.text)
            .take(count)
            .map(|word| word.len() + 1)
            .sum::<usize>()
            .checked_sub(1)?;
        let (heading, next) = (self.text.get(..length)?, words::split(self.text).nth(count)?);
        let is_prose = words::split(self.text).skip(count + 1).take(2).any(words::starts_lower);
        let is_heading = (self.marker.is_some()
            || is_prose
                && next.len() > 2
                && !words::is_opener(words::first(heading))
                && !heading.contains(','))
            && words::is_opener(next)
            && !words::is_upper(next)
            && heading.ends_with(char::is_alphabetic);
        let is_whole = !words::is_joining(words::last(heading)) && !heading.ends_with("WHEREAS");
        (is_heading && is_whole && !next.ends_with('.')).then_some(length)
    }
}

fn has_modal(text: &str) -> bool {
    words::split(text).any(|word| {
        matches!(
            &*words::bare(word),
            "shall" | "will" | "must" | "means" | "hereby" | "agrees" | "is" | "are"
        )
    })
}

/// Whether the full stop at the end of `heading`, or right after it, ends nothing.
fn is_abbreviated(heading: &str, rest: &str) -> bool {
    let joined = [heading, &rest[..rest.floor_char_boundary(40)]].concat();
    (heading.ends_with('.') || rest.starts_with('.'))
        && super::ends::first_sentence(&joined) > heading.len() + 1
}

/// The "Schedule 2" of a heading such as "Schedule 2: Charges", or the "FIRST SCHEDULE".
pub fn part_label(text: &str) -> Option<&str> {
    if text.len() > 160 || !words::starts_upper(text) {
        return None;
    }
    let is_noun = |word: &str| {
        matches!(
            &*words::bare(word.split(['-', '–', '—']).next().unwrap_or(word)),
            "schedule" | "annex" | "annexure" | "appendix" | "exhibit" | "attachment" | "addendum"
        )
    };
    let index = words::split(text).take(3).position(is_noun)?;
    let noun = text.find(words::split(text).nth(index)?)?;
    let (before, after) = (&text[..noun], text[noun..].trim_start_matches(char::is_alphabetic));
    let number = after.trim_start_matches([' ', '\t', '-', '–', '—', '"', '“', '‘', '\'']);
    let label = number
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .next()?
        .trim_end_matches('.');
    let is_label = label.starts_with(char::is_numeric)
        || words::is_upper(label)
            && (label[1..].bytes().all(|byte| byte.is_ascii_digit())
                || label.bytes().all(|byte| b"IVX".contains(&byte) || byte.is_ascii_digit()));
    let rest = if is_label {
        number[label.len()..].trim_start_matches(['"', '”', '’', '\''])
    } else {
        after
    };
    let is_ordinal = |word: &str| {
        matches!(
            &*words::bare(word),
            "the" | "first" | "second" | "third" | "fourth" | "fifth" | "sixth"
        )
    };
    let is_named = match is_label {
        true => words::split(before)
            .all(|word| word.len() > 3 && words::starts_upper(word) && !words::is_joining(word)),
        false => {
            words::split(before).all(is_ordinal)
                && (rest.is_empty() || rest.trim_start().starts_with([':', '-', '–', '—']))
        }
    };
    let is_sentence = has_modal(rest)
        || words::starts_lower(rest.trim_start())
            && !rest.starts_with(" to ")
            && !rest.starts_with(" (")
        || rest.ends_with([';', ',', '.'])
        || rest.starts_with([',', ')']);
    (is_named && !is_sentence).then(|| &text[..text.len() - rest.len()])
}
