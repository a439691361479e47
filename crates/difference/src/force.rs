//! A clause's force: its modal verbs and negations.

use serde::Serialize;

use crate::token::{Shape, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Modal {
    /// shall, must, will, agrees to; also "may not", which binds as "shall not" does.
    Duty,
    /// may, can, is entitled to, has the right to.
    Permission,
    /// should.
    Advice,
}

pub fn modal(tokens: &Tokens, at: usize) -> Option<(Modal, usize)> {
    let next = tokens.word(at + 1);
    let (modal, end) = match tokens.word(at) {
        "shall" | "will" => match right(tokens, tokens.skip(at + 1, &["be", "have"])) {
            Some(end) => (Modal::Permission, end),
            None => (Modal::Duty, at + 1),
        },
        "must" => (Modal::Duty, at + 1),
        "agrees" | "agree" | "undertakes" | "undertake" if next == "to" => (Modal::Duty, at + 2),
        "agrees" | "agree" | "undertakes" | "undertake" if next == "not" => (Modal::Duty, at + 1),
        "is" | "are" if next == "required" || next == "obliged" => {
            (Modal::Duty, tokens.phrase(at + 2, &["to"])?)
        }
        "is" | "are" | "has" | "have" | "reserves" => (Modal::Permission, right(tokens, at + 1)?),
        "may" if tokens.before(at) == "case" || is_month(tokens, at) => return None,
        "may" | "can" => (Modal::Permission, at + 1),
        "should" => (Modal::Advice, at + 1),
        _ => return None,
    };
    let forbids = tokens.word(end) == "not" || matches!(tokens.word(0), "no" | "neither");
    Some((if modal == Modal::Permission && forbids { Modal::Duty } else { modal }, end))
}

fn right(tokens: &Tokens, at: usize) -> Option<usize> {
    let phrases: [&[&str]; 3] = [&["entitled", "to"], &["the", "right", "to"], &["at", "liberty"]];
    phrases.iter().find_map(|words| tokens.phrase(at, words))
}

fn is_month(tokens: &Tokens, at: usize) -> bool {
    let dated = tokens.is(tokens.skip(at + 1, &[","]), Shape::Number)
        || tokens.is(at.wrapping_sub(1), Shape::Number)
        || matches!(tokens.before(at), "of" | "in" | "st" | "nd" | "rd" | "th");
    tokens.capitalised(at) && dated
}

/// Set phrases that deny nothing ("not limited to", "no later than", "No. 5") do not count.
pub fn negates(tokens: &Tokens, at: usize) -> bool {
    let (previous, next) = (tokens.before(at), tokens.word(at + 1));
    match tokens.word(at) {
        "not" | "no" if tokens.word(at + 2) == "than" => false,
        "not" if next == "exceeding" || previous == "but" && next == "limited" => false,
        "not" => !(previous == "or" && tokens.before(at - 1) == "whether"),
        "no" => !tokens.is(tokens.skip(at + 1, &["."]), Shape::Number) && next != ".",
        "never" | "neither" | "none" | "nothing" | "cannot" => true,
        "t" => matches!(previous, "'" | "’") && tokens.before(at - 1).ends_with('n'),
        _ => false,
    }
}
