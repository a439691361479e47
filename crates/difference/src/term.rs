//! Tokens grouped into what they mean.

use std::ops::Range;

use crate::token::Tokens;
use crate::{Modal, Quantity, Role, force, party, quantity, reference};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Negation,
    Modal(Modal),
    Quantity(Quantity),
    Party(Role),
    /// "clause 12.3(a)", of the same contract.
    CrossReference,
    /// "section 138" of a statute.
    Citation,
    /// "12.3" at the start, "(a)" before a limb.
    Numbering,
    /// Any other token.
    Plain,
}

pub struct Term {
    pub meaning: Meaning,
    pub tokens: Range<usize>,
}

/// Every token lies in exactly one term.
pub fn terms(tokens: &Tokens) -> Vec<Term> {
    let mut terms = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while at < tokens.len() {
        let (meaning, end) = read(tokens, at).unwrap_or((Meaning::Plain, at + 1));
        terms.push(Term { meaning, tokens: at..end });
        at = end;
    }
    terms
}

fn read(tokens: &Tokens, at: usize) -> Option<(Meaning, usize)> {
    (reference::numbering(tokens, at).map(|end| (Meaning::Numbering, end)))
        .or_else(|| reference::read(tokens, at))
        .or_else(|| quantity::read(tokens, at).map(|(it, end)| (Meaning::Quantity(it), end)))
        .or_else(|| party::read(tokens, at).map(|(role, end)| (Meaning::Party(role), end)))
        .or_else(|| force::modal(tokens, at).map(|(modal, end)| (Meaning::Modal(modal), end)))
        .or_else(|| force::negates(tokens, at).then_some((Meaning::Negation, at + 1)))
}
