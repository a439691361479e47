//! The words to mark when two clauses stand side by side.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::token::{Shape, Token, Tokens};

/// Aligning words takes time that grows with the square of their number.
const MOST_WORDS: usize = 5000;

/// For each text, in order, the runs of words that the other lacks at that place.
/// Case and punctuation do not count.
pub fn differing_words(first: &str, second: &str) -> [Vec<Range<usize>>; 2] {
    let tokens = [first, second].map(Tokens::of);
    let words: [Vec<&Token>; 2] = tokens
        .each_ref()
        .map(|tokens| tokens.iter().filter(|token| token.shape != Shape::Punctuation).collect());
    let [old, new] = words.each_ref().map(|words| Vec::from_iter(words.iter().map(|w| &w.lower)));
    if old.len().max(new.len()) > MOST_WORDS && old != new {
        return [first, second].map(|text| std::iter::once(0..text.len()).collect());
    }
    let mut marks = [Vec::new(), Vec::new()];
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old, new) = change.as_tag_tuple();
        for (side, run) in [old, new].into_iter().enumerate() {
            if tag != DiffTag::Equal && !run.is_empty() {
                marks[side]
                    .push(words[side][run.start].range.start..words[side][run.end - 1].range.end);
            }
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_runs_of_words_in_each_text() {
        let texts = ["The café shall pay £5, in cash.", "the café shall not ever pay £50 in cash"];
        let marks = differing_words(texts[0], texts[1]);
        let marked =
            |side: usize| Vec::from_iter(marks[side].iter().map(|r| &texts[side][r.clone()]));
        assert_eq!(marked(0), ["5"]);
        assert_eq!(marked(1), ["not ever", "50"]);
    }
}
