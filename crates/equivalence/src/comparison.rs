//! A pair of profiles as a row of numbers, the same in either order.

use clausekit_encoder::dot;

use crate::profile::{Guess, Profile};
use crate::sparse::Sparse;

pub const WIDTH: usize = 29;
pub type Row = [f32; WIDTH];

pub fn compare(a: &Profile, b: &Profile) -> Row {
    let (mut words, mut covered) = (0.0, [0.0_f32; 2]);
    a.words.for_shared(&b.words, |&ours, &theirs| {
        words += ours * theirs;
        covered = [covered[0] + ours * ours, covered[1] + theirs * theirs];
    });
    let if_both = |a: &Option<Sparse>, b: &Option<Sparse>| Some(a.as_ref()?.dot(b.as_ref()?));
    let wording = [
        dot(&a.embedding, &b.embedding),
        words,
        covered[0].max(covered[1]),
        a.actions.dot(&b.actions),
        if_both(&a.heading, &b.heading).unwrap_or(0.0),
        if_both(&a.term, &b.term).map_or(0.0, |same| same - 0.5),
        f32::from(a.term.is_some() != b.term.is_some()),
        f32::from(a.modal.zip(b.modal).is_some_and(|(a, b)| a != b)),
        f32::from(a.negated != b.negated),
        a.length.min(b.length) - 3.0,
        (a.length - b.length).abs(),
    ];
    let kinds: [_; 3] = std::array::from_fn(|n| compare_guesses(&a.guesses[n], &b.guesses[n]));
    let mut row = [0.0; WIDTH];
    row[..wording.len()].copy_from_slice(&wording);
    row[wording.len()..].copy_from_slice(kinds.as_flattened());
    row
}

fn compare_guesses(a: &Guess, b: &Guess) -> [f32; 6] {
    let [both, leanings] = a.agreement(b);
    [
        both.sqrt(),
        (both + 1e-4).ln() / 5.0,
        both / (a.certainty * b.certainty + 1e-6).max(both),
        leanings,
        a.certainty.min(b.certainty),
        a.certainty.max(b.certainty),
    ]
}
