//! Where sentences end.

use super::definitions::is_quoted_definition;
use super::{Marker, Style};
use crate::words::{self, CLOSERS};

/// How a line, a paragraph or a limb ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Stop,
    /// A colon or a dash, which a list follows.
    Colon,
    /// ";", "; and" or "; or".
    Limb,
    Open,
}

impl Ending {
    pub fn of(text: &str) -> Self {
        let last = words::last(text);
        let before = || text[..text.len() - last.len()].trim_end();
        let bare = last.trim_end_matches(CLOSERS);
        match bare.chars().next_back() {
            Some('.')
                if abbreviation(before(), &bare[..bare.len() - 1])
                    == Some(Abbreviation::Leading) =>
            {
                Self::Open
            }
            Some('.') if bare.ends_with(":.") => Self::Colon,
            Some('.' | '?' | '!' | '।' | '。' | '！' | '？' | '؟' | '۔') => Self::Stop,
            Some(':' | '：' | '—') => Self::Colon,
            Some('-' | '–')
                if !bare.trim_end_matches(['-', '–']).ends_with(char::is_alphanumeric) =>
            {
                Self::Colon
            }
            Some(';' | '；' | '؛') => Self::Limb,
            _ if last.len() < 9
                && matches!(&*words::bare(last), "and" | "or" | "and/or" | "but" | "plus")
                && before().ends_with(';') =>
            {
                Self::Limb
            }
            _ => Self::Open,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Abbreviation {
    /// Something always follows it: "Mr.", "cl.", "e.g.".
    Leading,
    /// It may end a sentence too: "Ltd.", "p.m.", an initial.
    Trailing,
}

/// `word` is without its full stop.
fn abbreviation(before: &str, word: &str) -> Option<Abbreviation> {
    let word = word.rsplit(['(', '[', '“', '"', '‘', '-', '—']).next().unwrap_or(word);
    if word.len() > 8 || !word.ends_with(char::is_alphabetic) {
        return None;
    }
    match &*words::bare(word) {
        "no" | "nos" | "rs" | "cl" | "cls" | "ss" | "sec" | "secs" | "art" | "arts" | "para"
        | "paras" | "sch" | "reg" | "regs" | "mr" | "mrs" | "ms" | "dr" | "messrs" | "prof"
        | "smt" | "shri" | "sh" | "m/s" | "e.g" | "eg" | "i.e" | "ie" | "viz" | "cf" | "vs"
        | "pty" | "pvt" | "pte" | "approx" | "w.e.f" | "w.r.t" | "ref" | "vol" | "pp" | "sr"
        | "misc" | "sl" | "dt" | "dtd" | "incl" | "hon" | "attn" => Some(Abbreviation::Leading),
        "s" | "v" if words::starts_lower(word) => Some(Abbreviation::Leading),
        "ltd" | "inc" | "co" | "corp" | "bros" | "etc" | "st" | "rd" | "ave" | "blvd" | "jr"
        | "esq" | "govt" | "dept" | "deptt" | "dist" | "distt" | "rly" | "sq" | "ft" | "seq"
        | "al" | "min" | "max" | "tel" | "ext" | "fig" | "ch" | "stat" | "fed" | "cal" | "civ"
        | "del" | "rev" | "proc" | "treas" | "pub" | "sdn" | "bhd" | "asst" | "dy" | "addl"
        | "engg" | "jan" | "feb" | "mar" | "apr" | "jun" | "jul" | "aug" | "sep" | "sept"
        | "oct" | "nov" | "dec" => Some(Abbreviation::Trailing),
        letter if letter.len() == 1 => {
            (!words::is_reference(words::last(before))).then_some(Abbreviation::Trailing)
        }
        dotted => (dotted.contains('.')
            && dotted.split('.').all(|part| part.len() <= 2 && !part.contains(char::is_numeric)))
        .then_some(Abbreviation::Trailing),
    }
}

/// The length of the first sentence.
pub fn first_sentence(text: &str) -> usize {
    // With the first bytes of other scripts' marks.
    let is_mark = |byte: &u8| {
        matches!(byte, b'.' | b'?' | b'!' | b';' | b':' | 0xd8 | 0xdb | 0xe0 | 0xe3 | 0xef)
    };
    let mut at = 0;
    while let Some(found) = text.as_bytes()[at..].iter().position(is_mark) {
        let mark = at + found;
        at = text.ceil_char_boundary(mark + 1);
        let after = text[at..].trim_start_matches(CLOSERS);
        let (end, next) = (text.len() - after.len(), after.trim_start());
        let is_spaced = next.len() < after.len();
        let ends = match &text[mark..at] {
            "।" | "。" | "！" | "？" | "؟" | "۔" => true,
            ";" | ":" => is_spaced && (is_quoted_definition(next) || starts_clause(next)),
            "?" | "!" => is_spaced && words::starts_upper(next),
            "." if is_spaced => is_full_stop(&text[..mark], next),
            "." => {
                end == at
                    && text[..mark].bytes().rev().take(3).all(|byte| byte.is_ascii_lowercase())
                    && starts_afresh(next)
                    && !words::is_upper(words::first(next))
            }
            _ => false,
        };
        if ends {
            return end;
        }
    }
    text.len()
}

/// Whether a line that ends in a full stop ends a sentence, given the next line.
pub fn ends_sentence(line: &str, next: &str) -> bool {
    line.trim_end_matches(CLOSERS).strip_suffix('.').is_none_or(|before| is_full_stop(before, next))
}

/// "7.2 The", in text that has lost its line breaks.
fn starts_clause(next: &str) -> bool {
    Marker::parse(next).is_some_and(|marker| {
        matches!(marker.style, Style::Decimal(_))
            && marker.label.contains('.')
            && words::is_opener(words::first(&next[marker.length..]))
    })
}

fn starts_afresh(next: &str) -> bool {
    let word = words::first(next);
    words::is_opener(word) && !word.ends_with('.') && !next.starts_with('(')
}

fn is_full_stop(before: &str, next: &str) -> bool {
    let word = if before.ends_with([' ', '\t']) { "" } else { words::last(before) };
    let before = before[..before.len() - word.len()].trim_end();
    let numbered = Marker::parse(next).is_some_and(|marker| {
        let rest = &next[marker.length..];
        words::starts_upper(rest)
            || Marker::parse(rest).is_some()
            || !next.starts_with('(') && marker.label.contains('.')
    });
    let is_capital = words::starts_upper(next)
        && (!next.starts_with('(') || words::is_opener(words::first(next)));
    match abbreviation(before, word) {
        Some(Abbreviation::Leading) => matches!(word, "art" | "no") && starts_afresh(next),
        Some(Abbreviation::Trailing) if word.len() == 1 => {
            starts_afresh(next) && !before.ends_with([':', ';'])
        }
        Some(Abbreviation::Trailing) => {
            let is_subject = || {
                !word.contains('.')
                    && words::split(next).nth(1).is_some_and(words::is_verb)
                    && !words::first(next).ends_with('.')
            };
            starts_afresh(next)
                || is_capital && (word == "etc" || is_subject())
                || numbered && !next.starts_with(char::is_alphabetic)
        }
        // A row of dots is a blank to fill, and "1." after a colon numbers a limb.
        None if word.ends_with(['.', '…']) => starts_afresh(next),
        None if word.len() <= 4
            && before.ends_with([':', ';'])
            && Marker::is_alone(&format!("{word}.")) =>
        {
            false
        }
        None => {
            is_capital
                || numbered
                || next.trim_start_matches(['-', ' ']).starts_with(char::is_numeric)
                    && word.len() > 3
                    && word.ends_with(char::is_lowercase)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_at_the_bar() {
        let cases = [
            "Pay Rs. 500 to M/s. Kavi Pvt. Ltd. under cl. 4.1 (e.g. Fees) by 9.30 a.m. on Monday.| Then stop.",
            "It is sold by Orrin Pty. Ltd.| The Buyer pays.",
            "Ask Mr. C. J. Ash at No. 4 St. Orrin’s Wharf.| Then wait.",
            "It is marked “Private.”| Nothing else is.",
            "The fees are in Exhibit A.| Licensee pays them.",
            "It binds the U.S. Government and Acme, Inc. (“Acme”).| 4.2 Term.",
            "“Fee” means the price;| “Term” means a year.",
            "The fee is due.|The rest is not.",
            "यह पहला वाक्य है।| यह दूसरा है।",
            "هل دُفعت الرسوم؟| نعم.",
        ];
        for case in cases {
            assert_eq!(first_sentence(&case.replace('|', "")), case.find('|').unwrap(), "{case}");
        }
    }
}
