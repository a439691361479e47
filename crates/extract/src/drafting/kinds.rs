//! Tells the terms of a contract from notes, and from text that is no sentence.

use super::Ending;
use super::segments::Segment;
use crate::{Kind, words};

/// A bracket that stays open for longer was never closed.
const LONGEST_NOTE: usize = 30;

/// "[Guidance note: ...", "Drafting note: ...", "[Delete if ...".
#[rustfmt::skip]
pub fn starts_note(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(40)];
    let is_bracketed = head.starts_with(['[', '<']);
    let label = head.split([':', '–', '—']).next().filter(|label| label.len() < head.len());
    let is_cue = |word: &str| {
        matches!(
            &*words::bare(word),
            "note" | "notes" | "guidance" | "nb" | "n.b" | "ntd" | "instruction"
            | "instructions" | "tip"
        )
    };
    let is_order = || {
        matches!(&*words::bare(words::first(head)), "insert" | "delete" | "please" | "drafting")
            && text
                .bytes()
                .take(2000)
                .position(|byte| byte == b']')
                .is_none_or(|close| close + 2 >= text.len())
    };
    let is_label = |label: &str| {
        words::count(label.trim()) <= 4
            && (is_cue(words::first(label)) && !label.contains(" of ")
                || is_cue(words::last(label))
                    && matches!(
                        &*words::bare(words::first(label)),
                        "drafting" | "guidance" | "explanatory" | "user" | "important"
                        | "please" | "drafter's" | "drafter’s"
                    ))
    };
    is_bracketed && (words::split(head).take(3).any(is_cue) || is_order())
        || label.is_some_and(is_label)
}

/// Carries each note on from its first segment: to its closing bracket, or else to the end of its paragraph.
pub fn mark_notes(segments: &mut [Segment]) {
    let mut at = 0;
    while let Some(segment) = segments.get(at) {
        if !segment.is_note {
            at += 1;
            continue;
        }
        let mut depth = 0;
        let closed = segments[at..].iter().take(LONGEST_NOTE).position(|segment| {
            let count = |bracket| {
                [segment.heading.unwrap_or_default(), segment.text]
                    .map(|text| text.matches(bracket).count() as i32)
            };
            depth += count('[').iter().sum::<i32>() - count(']').iter().sum::<i32>();
            depth <= 0
        });
        let is_bracketed = segment.heading.unwrap_or(segment.text).starts_with('[');
        let goes_on = |pair: &&[Segment]| {
            pair[1].role.is_none()
                || pair[0].ending != Ending::Stop
                    && pair[1].marker().is_some_and(|marker| !marker.is_clause_number())
                    && words::starts_lower(pair[1].text)
        };
        let in_paragraph = || segments[at..].windows(2).take_while(goes_on).count();
        let end = at + 1 + closed.filter(|_| is_bracketed).unwrap_or_else(in_paragraph);

        segments[at..end].iter_mut().for_each(|segment| segment.is_note = true);
        at = end;
    }
}

/// The kind of a passage that starts with `first`.
pub fn of(text: &str, first: &Segment, has_limbs: bool) -> Kind {
    let is_list = has_limbs && first.ending == Ending::Colon && !words::is_title(first.text);
    if first.is_note {
        Kind::Note
    } else if first.is_definition && words::count(text) > 2
        || (is_list || is_sentence(text)) && is_prose(text)
    {
        Kind::Clause
    } else {
        Kind::Other
    }
}

fn is_sentence(text: &str) -> bool {
    let ending = Ending::of(text);
    let is_foreign = || text.chars().filter(|&c| c > '\u{36f}' && c.is_alphabetic()).count() > 5;
    match ending {
        Ending::Stop | Ending::Limb if !words::starts_lower(text) => {
            words::is_upper(text) && words::count(text) > 14
                || !words::is_title(text)
                || words::has_verb(text)
                || is_foreign()
        }
        Ending::Colon => words::has_verb(text) && !is_bare_lead_in(text),
        _ => words::has_verb(text) || is_foreign(),
    }
}

/// Not figures, blanks or a signature block.
fn is_prose(text: &str) -> bool {
    let letters = text.bytes().filter(|byte| byte.is_ascii_alphabetic() || *byte > 127).count();
    5 * letters >= 2 * text.len() && !is_signature(text)
}

/// A lead-in that says nothing without the list that it has lost.
fn is_bare_lead_in(text: &str) -> bool {
    let last = words::last(text.trim_end_matches([':', '-', '–', '—', ' ']));
    let lower = text.to_lowercase();
    let is_formula = [
        "agree as follows",
        "agreed as follows",
        "hereto as follows",
        "following meaning",
        "witnesseth as",
    ]
    .iter()
    .any(|formula| lower.contains(formula));
    is_formula || (words::is_joining(last) || words::is_verb(last)) && !lower.contains("follow")
}

fn is_signature(text: &str) -> bool {
    let first = words::bare(words::first(text));
    let mut second = words::split(text).skip(1).take(4).map(words::bare);
    matches!(&*first, "signed" | "executed" | "signature" | "sealed")
        && second.any(|word| matches!(&*word, "by" | "for" | "on" | "as" | "of" | "sealed"))
        || text.matches(':').count() >= 3
            && words::split(text)
                .filter(|word| {
                    matches!(
                        *word,
                        "Name:" | "Title:" | "By:" | "Date:" | "Signature:" | "Position:"
                    )
                })
                .count()
                >= 2
}
