//! Clauses side by side, with their differences marked.

use std::ops::Range;

use clausekit_difference::{Kind, Mention, Modal, Traits, differing_words, word_jaccard};
use serde::Serialize;

use crate::cut;

/// The first text is compared with each of the others.
#[derive(Serialize)]
pub struct Compared(pub Vec<Side>);

#[derive(Clone, Serialize)]
pub struct Side {
    /// The whole text, in order.
    pub pieces: Vec<(String, Mark)>,
    /// Against the first text, which so has none.
    pub callouts: Vec<Callout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    #[serde(rename = "")]
    Shared,
    /// Wording that the other side lacks.
    Word,
    /// An amount, period, negation or modal verb on which the sides differ.
    Term,
}

/// Each side lists all its terms of the kind, so that an empty list truly means "none".
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Callout {
    pub kind: &'static str,
    pub first: Vec<String>,
    pub other: Vec<String>,
}

impl Callout {
    pub fn new(kind: Kind, sides: [(&str, &Traits); 2]) -> Self {
        let [first, other] = sides.map(|(text, traits)| quoted(text, traits, kind));
        Self { kind: kind.name(), first, other }
    }
}

/// The word Jaccard from which two sentences are worded alike.
pub const CLOSE_WORDING: f64 = 0.5;
const CALLED_OUT: [Kind; 4] = [Kind::Amount, Kind::Period, Kind::Negation, Kind::Modal];

impl Compared {
    pub fn new(texts: &[&str]) -> Self {
        let Some((&first, others)) = texts.split_first() else { return Self(Vec::new()) };
        let first_traits = Traits::of(first);
        let (mut sides, mut first_words, mut first_terms) = (Vec::new(), Vec::new(), Vec::new());
        for &other in others {
            let traits = Traits::of(other);
            let (mut terms, mut callouts) = (Vec::new(), Vec::new());
            let mut differences = first_traits.differences(&traits);
            let is_close = word_jaccard(first, other) >= CLOSE_WORDING;
            differences
                .retain(|found| is_of_substance(found.kind, [&first_traits, &traits], is_close));
            for kind in CALLED_OUT {
                let Some(found) = differences.iter().find(|found| found.kind == kind) else {
                    continue;
                };
                first_terms.extend_from_slice(&found.ranges[0]);
                terms.extend_from_slice(&found.ranges[1]);
                callouts.push(Callout::new(kind, [(first, &first_traits), (other, &traits)]));
            }
            let [ours, words] = differing_words(first, other);
            first_words.extend(ours);
            sides.push(Side { pieces: mark(other, &terms, &words, 1), callouts });
        }
        let pieces = mark(first, &first_terms, &first_words, others.len().max(1));
        sides.insert(0, Side { pieces, callouts: Vec::new() });
        Self(sides)
    }
}

/// In sentences that are worded apart, most differences in force are only drafting.
fn is_of_substance(kind: Kind, sides: [&Traits; 2], is_close: bool) -> bool {
    // A bare present tense binds as "shall" does: "means", "shall mean".
    let main = |traits: &Traits| traits.modals.first().map_or(Modal::Duty, |modal| modal.value);
    let only_duties =
        sides.iter().flat_map(|traits| &traits.modals).all(|modal| modal.value == Modal::Duty);
    match kind {
        Kind::Modal => !only_duties && (is_close || main(sides[0]) != main(sides[1])),
        Kind::Negation => is_close || sides.iter().any(|traits| traits.negations.is_empty()),
        _ => true,
    }
}

/// Words are marked where `needed` of the ranges in `words` cover them: where no other side has them.
fn mark(
    text: &str,
    terms: &[Range<usize>],
    words: &[Range<usize>],
    needed: usize,
) -> Vec<(String, Mark)> {
    let mut pieces: Vec<(String, Mark)> = Vec::new();
    for (range, covering) in cut(0..text.len(), &[terms, words].concat()) {
        let mark = match covering.first() {
            Some(&index) if index < terms.len() => Mark::Term,
            _ if covering.len() >= needed => Mark::Word,
            _ => Mark::Shared,
        };
        match pieces.last_mut() {
            Some((piece, last)) if *last == mark => piece.push_str(&text[range]),
            _ => pieces.push((text[range].into(), mark)),
        }
    }
    pieces
}

fn quoted(text: &str, traits: &Traits, kind: Kind) -> Vec<String> {
    fn words<T>(text: &str, mentions: &[Mention<T>]) -> Vec<String> {
        mentions.iter().map(|mention| text[mention.range.clone()].to_owned()).collect()
    }
    let mut quoted = match kind {
        Kind::Amount => words(text, &traits.amounts),
        Kind::Period => words(text, &traits.periods),
        Kind::Modal => words(text, &traits.modals),
        // Here it is the number of them that differs, so repeats stay.
        _ => return words(text, &traits.negations),
    };
    let mut seen = std::collections::BTreeSet::new();
    quoted.retain(|words| seen.insert(words.to_lowercase()));
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_calls_out_what_differs() {
        let texts = ["Buyer shall pay “é” in 30 days.", "Buyer must pay “é” in 45 days."];
        let Compared(sides) = Compared::new(&texts);
        for (side, text) in sides.iter().zip(texts) {
            assert_eq!(side.pieces.iter().map(|piece| &*piece.0).collect::<String>(), text);
        }
        assert!(sides[1].pieces.contains(&("must".into(), Mark::Word)));
        assert!(sides[1].pieces.contains(&("45 days".into(), Mark::Term)));
        let (first, other) = (vec!["30 days".into()], vec!["45 days".into()]);
        assert_eq!(sides[1].callouts, [Callout { kind: "period", first, other }]);
    }
}
