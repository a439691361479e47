//! What is left of a clause without all that cannot change its meaning.

use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;

use crate::spelling::push_common_form;
use crate::term::{Meaning, Term, terms};
use crate::token::{Shape, Tokens};
use crate::{Quantity, Role, Unit, party};

/// A key that two clauses share when they differ only in spelling, case, spacing, punctuation,
/// numbering, cross-references, articles, the way a number is written, or one party label for
/// another of the same role.
pub fn essence(text: &str) -> String {
    let tokens = Tokens::of(text);
    let terms = terms(&tokens);
    let cast = Cast::of(&tokens, &terms);
    let mut key = String::with_capacity(text.len());
    for Term { meaning, tokens: range } in terms {
        match meaning {
            Meaning::Numbering => {}
            Meaning::CrossReference => key.push_str("[§]"),
            // With no unit, 2.10 may be a version or a time, and not 2.1.
            Meaning::Quantity(Quantity { unit: Unit::Count, .. })
                if tokens.word(range.start).contains('.') =>
            {
                range.for_each(|at| push_token(&tokens, at, &mut key));
            }
            Meaning::Quantity(quantity) => {
                _ = write!(key, "[{} {:?}]", quantity.value, quantity.unit);
                // "clear days" and "consecutive days" are counted in their own ways.
                let words = range.map(|at| tokens.word(at));
                key.extend(words.filter(|word| matches!(*word, "clear" | "consecutive" | "full")));
            }
            Meaning::Party(role) if let Some(role) = cast.sole_holder(role) => {
                _ = write!(key, "[{role:?}]");
            }
            Meaning::Citation => range.for_each(|at| _ = write!(key, "[{}]", tokens.word(at))),
            _ => range.for_each(|at| push_token(&tokens, at, &mut key)),
        }
    }
    key
}

fn push_token(tokens: &Tokens, at: usize, key: &mut String) {
    let word = tokens.word(at);
    match tokens[at].shape {
        Shape::Number => _ = write!(key, "[{word}]"),
        // Before a digit these are signs of arithmetic: -5, 1/2, 1:2.
        Shape::Punctuation if tokens.is(at + 1, Shape::Number) && tokens.touches(at + 1) => {
            key.extend(word.replace('–', "-").matches(['-', '/', ':', '*']));
        }
        Shape::Punctuation => {}
        _ if is_article(tokens, at) => {}
        _ => push_common_form(word, key),
    }
}

/// The "A" of "Class A shares" is a name.
fn is_article(tokens: &Tokens, at: usize) -> bool {
    match tokens.word(at) {
        "the" | "an" => true,
        "a" => !(tokens.capitalised(at) && tokens.capitalised(at.wrapping_sub(1))),
        _ => false,
    }
}

/// The distinct party labels of a clause.
struct Cast {
    roles: Vec<Role>,
    open: Role,
}

impl Cast {
    fn of(tokens: &Tokens, terms: &[Term]) -> Self {
        let label = |range: &Range<usize>| tokens.word(range.start);
        let labels = terms.iter().filter_map(|term| match term.meaning {
            Meaning::Party(role) => Some((role, label(&term.tokens))),
            _ => None,
        });
        let roles = labels.sorted().dedup().map(|(role, _)| role).collect_vec();
        Self { open: party::open_role(roles.iter().copied()), roles }
    }

    /// The role, unless it is unknown or two labels share it and so could be swapped unseen.
    fn sole_holder(&self, role: Role) -> Option<Role> {
        let alone = self.roles.iter().filter(|&&other| other == role).count() == 1;
        let role = if role == Role::Open { self.open } else { role };
        (alone && role != Role::Open).then_some(role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_what_cannot_change_the_meaning() {
        let pairs = [
            (
                "The organisation's licence is in its favour.",
                "the Organization’s license is in its favor",
            ),
            ("Each sub-contractor must fulfil it", "Each subcontractor must fulfill it;"),
            (
                "12.3 The fee covers: (a) parts; and (b) work",
                "(4) A fee covers (i) parts and (ii) work",
            ),
            ("Subject to clauses 4.1(a) and 7, it ends", "Subject to Section 9, it ends"),
            ("as in Schedule 2 of this Agreement", "as in Annexure-B of this Agreement"),
            ("within thirty (30) days", "within 30 days"),
            ("It may: a) pay; or b) go", "It may: ● pay; or ● go"),
            ("the caf\u{e9}", "the cafe\u{301}"),
            ("a cap of Rs. 5,00,000/-", "a cap of INR 5 lakh"),
            (
                "The Supplier shall pay the Buyer's costs",
                "The Contractor shall pay Customer's costs",
            ),
            ("The Vendor shall tell the Company", "The Service Provider shall tell the Authority"),
        ];
        for (first, second) in pairs {
            assert_eq!(essence(first), essence(second));
        }
    }

    #[test]
    fn keeps_what_can() {
        let pairs = [
            ("It shall pay", "It shall not pay"),
            ("It shall pay", "It may pay"),
            ("within 30 days", "within 60 days"),
            ("within 30 days", "within 30 working days"),
            ("within 30 days", "within 30 clear days"),
            ("within thirty (30) days", "within thirty (60) days"),
            ("notice: (7) days", "notice: (9) days"),
            ("under clause 5 and 30 days later", "under clause 5 and 60 days later"),
            ("under clause 5, 2 copies", "under clause 5, 3 copies"),
            ("5 Directors form a quorum", "3 Directors form a quorum"),
            ("1.5 Business Days are allowed", "2.5 Business Days are allowed"),
            ("a major refurbishment", "a minor refurbishment"),
            ("a fee of $1,000", "a fee of £1,000"),
            ("a fee of 1.50", "a fee of 150"),
            ("kept at -5 degrees", "kept at 5 degrees"),
            ("version 2.10", "version 2.1"),
            ("a load < 5", "a load > 5"),
            ("Class A shares", "Class shares"),
            ("section 138 of the Companies Act", "section 141 of the Companies Act"),
            ("Article 28 UK GDPR", "Article 32 UK GDPR"),
            ("The Buyer shall pay the Supplier", "The Supplier shall pay the Buyer"),
            ("The Buyer shall insure", "The Supplier shall insure"),
            ("The Company shall insure", "The Supplier shall insure"),
            ("The Council pays the Authority", "The Authority pays the Council"),
            (
                "The Company pays the Owner for the Tenant",
                "The Owner pays the Company for the Tenant",
            ),
            ("The Contractor shall sign", "The Sub-Contractor shall sign"),
            ("किराया देय है", "किराया देय नहीं है"),
        ];
        for (first, second) in pairs {
            assert_ne!(essence(first), essence(second), "{first}");
        }
    }
}
