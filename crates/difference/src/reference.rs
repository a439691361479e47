//! Numbers that are addresses: a clause's own numbering, cross-references and citations.

use crate::quantity::{self, Unit};
use crate::term::Meaning;
use crate::token::{Shape, Tokens};

/// How far after "section 12 of" the name of a statute may end.
const LONGEST_TITLE: usize = 14;

/// The end of "12.3" or "a)" at the start of a text, or of "(b)" before a limb.
pub fn numbering(tokens: &Tokens, at: usize) -> Option<usize> {
    let end = match bracketed_label(tokens, at) {
        Some(end) => {
            let lettered = tokens.is(at + 1, Shape::Letters) && !tokens.capitalised(at + 1);
            (lettered || opens_limb(tokens, at)).then_some(end)?
        }
        None if !is_label(tokens, at) => return None,
        None if at == 0 => leading_label(tokens)?,
        // "a)" and "ii)". A digit there may end a ratio in brackets: (1:2).
        None if tokens.is(at, Shape::Letters) && opens_limb(tokens, at) => {
            tokens.phrase(at + 1, &[")"])?
        }
        None => return None,
    };
    let number = if tokens.word(at) == "(" { at + 1 } else { at };
    (!is_measure(tokens, number)).then_some(end)
}

fn opens_limb(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.before(at), "" | ":" | ";" | "-" | "—" | "." | ")")
        || matches!(tokens.before(at), "and" | "or") && tokens.before(at - 1) == ";"
}

fn leading_label(tokens: &Tokens) -> Option<usize> {
    if matches!(tokens.word(1), "." | ")") {
        return Some(2);
    }
    // "5 Directors form a quorum" starts with a count, and "5 The Directors" with a label.
    let opens_sentence = tokens.word(0).contains('.')
        || matches!(tokens.word(1), "the" | "a" | "an" | "this" | "if" | "each" | "any" | "all");
    let starts = tokens.capitalised(1) && opens_sentence || bracketed_label(tokens, 1).is_some();
    (tokens.is(0, Shape::Number) && starts).then_some(1)
}

/// "clauses 3.1(a) and 4", "Schedule B", "section 138 of the Act".
pub fn read(tokens: &Tokens, at: usize) -> Option<(Meaning, usize)> {
    let word = tokens.word(at);
    let singular = word.strip_suffix('s').unwrap_or(word);
    #[rustfmt::skip]
    let names_a_part = matches!(
        singular,
        "clause" | "subclause" | "section" | "subsection" | "paragraph" | "subparagraph" | "para"
            | "article" | "schedule" | "annex" | "annexe" | "annexure" | "appendix" | "appendice"
            | "attachment" | "exhibit" | "part" | "item" | "condition" | "chapter" | "regulation"
    );
    if !names_a_part {
        return None;
    }
    let first = tokens.skip(tokens.skip(at + 1, &["no"]), &[".", "-", "–"]);
    let mut end = address(tokens, first)?;
    loop {
        let next = tokens.skip(tokens.skip(end, &[",", "-", "–"]), &["and", "or", "to", "&"]);
        let listed = singular != word || tokens.word(next).contains('.');
        match address(tokens, next) {
            Some(further) if next > end && listed => end = further,
            _ => break,
        }
    }
    let cited = singular == "regulation" || names_a_statute(tokens, at, end);
    Some((if cited { Meaning::Citation } else { Meaning::CrossReference }, end))
}

/// "12.3A(a)(ii)", "IV", "B2".
fn address(tokens: &Tokens, at: usize) -> Option<usize> {
    let article = tokens.word(at) == "a" && !tokens.capitalised(at);
    let mut end = match bracketed_label(tokens, at) {
        Some(end) => end,
        None if is_label(tokens, at) && !article && !is_measure(tokens, at) => at + 1,
        None => return None,
    };
    loop {
        end = match bracketed_label(tokens, end) {
            Some(further) => further,
            None if tokens.touches(end) && is_label(tokens, end) => end + 1,
            None => return Some(end),
        };
    }
}

fn names_a_statute(tokens: &Tokens, start: usize, end: usize) -> bool {
    let is_statute = |at| {
        matches!(
            tokens.word(at),
            "act"
                | "code"
                | "regulation"
                | "regulations"
                | "rules"
                | "directive"
                | "ordinance"
                | "gdpr"
                | "constitution"
                | "ipc"
                | "law"
        )
    };
    let in_title = |&at: &usize| {
        tokens.capitalised(at)
            || tokens.is(at, Shape::Number)
            || is_statute(at)
            || matches!(
                tokens.word(at),
                "of" | "the" | "to" | "and" | "&" | "said" | "(" | ")" | "-"
            )
    };
    let reach = if matches!(tokens.word(end), "of" | "to") { LONGEST_TITLE } else { 2 };
    (end..end + reach).take_while(in_title).any(is_statute)
        || (start.saturating_sub(3)..start).rev().take_while(in_title).any(is_statute)
}

fn bracketed_label(tokens: &Tokens, at: usize) -> Option<usize> {
    let found = tokens.word(at) == "(" && is_label(tokens, at + 1) && tokens.word(at + 2) == ")";
    found.then_some(at + 3)
}

fn is_label(tokens: &Tokens, at: usize) -> bool {
    let word = tokens.word(at);
    let roman = word.len() <= 6 && word.bytes().all(|letter| b"ivx".contains(&letter));
    tokens.is(at, Shape::Number) || tokens.is(at, Shape::Letters) && (word.len() == 1 || roman)
}

fn is_measure(tokens: &Tokens, at: usize) -> bool {
    quantity::read(tokens, at).is_some_and(|(quantity, _)| quantity.unit != Unit::Count)
}
