//! Where in a text an answer could lie: sentences, their limbs, and short phrases.
//!
//! Unlike extraction, this leaves the text as it is, since answers point into it, and offers more
//! cuts than are right, since a model chooses among them. Ranges count words unless they say bytes.

mod phrases;
mod sentences;
mod words;

use std::ops::Range;

pub use phrases::Phrase;
pub use sentences::Sentence;
pub use words::{Gap, Shape, Word};

pub struct Outline<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    pub sentences: Vec<Sentence>,
    pub phrases: Vec<Phrase>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words::words(text);
        Self {
            text,
            sentences: sentences::sentences(&words),
            phrases: phrases::phrases(&words),
            words,
        }
    }

    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        let last = &self.words[words.end - 1];
        self.words[words.start].start..last.start + last.text.len()
    }

    pub fn quote(&self, words: &Range<usize>) -> &'a str {
        &self.text[self.bytes(words)]
    }

    /// The passages that begin in a sentence: itself first, then runs of its limbs, then runs of
    /// sentences. Each comes with the number of sentences that it touches.
    pub fn passages(&self, first: usize) -> Vec<(Range<usize>, usize)> {
        let Sentence { words, limbs, .. } = &self.sentences[first];
        let mut passages = vec![(words.clone(), 1)];
        for (i, from) in limbs.iter().enumerate() {
            for (j, to) in limbs.iter().enumerate().skip(i) {
                let at_edge = (i == 0, j + 1 == limbs.len());
                if at_edge != (true, true) && (j - i < 3 || j - i < 6 && at_edge != (false, false))
                {
                    passages.push((from.start..to.end, 1));
                }
            }
        }
        let following = self.sentences[first + 1..].iter().zip(2..=6);
        let near = following.take_while(|(last, _)| last.words.end - words.start <= 400);
        let runs = near.filter(|&(_, count)| count != 5);
        passages.extend(runs.map(|(last, count)| (words.start..last.words.end, count)));
        passages
    }
}
