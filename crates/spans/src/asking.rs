//! Extractive question answering over sliding windows, which is CUAD's own method.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use clausekit_encoder::{Encoding, Matrix, Precision, Tagger};
use clausekit_records::{Progress, Silent};
use itertools::Itertools;

use crate::found::{MOST_SHARED, overlap};
use crate::{Category, Finder, Found};

pub const DEFAULT_ANSWERER: &str = "distilbert/distilbert-base-cased-distilled-squad";

/// Tokens in a window, and those that it shares with the next: the defaults of `transformers`.
const WINDOW: usize = 384;
const OVERLAP: usize = 128;
/// Starts and ends that are tried in each window, and spans that are kept for each question.
const BEST: usize = 20;

/// Asks a model each category's question.
pub struct Answerer {
    tagger: Tagger,
    categories: Vec<Category>,
}

impl Answerer {
    pub fn load(
        name: &str,
        precision: Precision,
        categories: Vec<Category>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Ok(Self { tagger: Tagger::for_answers(name, precision, progress)?, categories })
    }

    /// One softmax spans all windows, so that a window without the answer cannot be sure of one.
    /// "No answer" counts once, by the window that believes it least.
    fn answer(&self, question: &str, text: &str) -> Result<Vec<(Range<usize>, f64)>> {
        let windows = self.tagger.tokenizer().windows(Some(question), text, WINDOW, OVERLAP)?;
        let mut masses: BTreeMap<_, f64> = BTreeMap::new();
        let (mut answered, mut unanswered) = (0.0, f64::INFINITY);
        for (tokens, logits) in windows.iter().zip(self.tagger.logits(&windows, &Silent)?) {
            let window = Window::new(tokens, &logits);
            // A span that lies in two windows must not count twice.
            for (bytes, mass) in window.spans() {
                let best = masses.entry((bytes.start, bytes.end)).or_default();
                *best = mass.max(*best);
            }
            let [starts, ends] =
                [0, 1].map(|side| window.text.iter().map(|&i| window.mass(i, side)).sum::<f64>());
            let (start, end) = (window.mass(0, 0), window.mass(0, 1));
            answered += starts * ends;
            unanswered = unanswered.min(start * ends + starts * end + start * end);
        }
        let mut kept: Vec<(Range<usize>, f64)> = Vec::new();
        for ((start, end), mass) in masses.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)) {
            if kept.len() < BEST
                && kept.iter().all(|(other, _)| overlap(other, &(start..end)) < MOST_SHARED)
            {
                kept.push((start..end, mass / (answered + unanswered)));
            }
        }
        Ok(kept)
    }
}

impl Finder for Answerer {
    fn categories(&self) -> &[Category] {
        &self.categories
    }

    fn find(&self, text: &str) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for (category, Category { question, .. }) in self.categories.iter().enumerate() {
            let answers = self.answer(question, text)?.into_iter();
            found.extend(answers.map(|(bytes, p)| Found {
                category,
                bytes,
                probability: p as f32,
            }));
        }
        Ok(found)
    }
}

struct Window<'a> {
    tokens: &'a Encoding,
    logits: &'a Matrix,
    /// The positions of the contract's tokens.
    text: Vec<usize>,
}

impl<'a> Window<'a> {
    fn new(tokens: &'a Encoding, logits: &'a Matrix) -> Self {
        let text = tokens
            .get_sequence_ids()
            .into_iter()
            .positions(|sequence| sequence == Some(1))
            .collect();
        Self { tokens, logits, text }
    }

    /// `side` is 0 for a start and 1 for an end.
    fn mass(&self, token: usize, side: usize) -> f64 {
        f64::from(self.logits.row(token)[side]).exp()
    }

    /// The likeliest spans in bytes, widened to whole words.
    fn spans(&self) -> impl Iterator<Item = (Range<usize>, f64)> {
        let [starts, ends] = [0, 1].map(|side| {
            let by_mass =
                |&a: &usize, &b: &usize| self.mass(b, side).total_cmp(&self.mass(a, side));
            self.text.iter().copied().sorted_by(by_mass).take(BEST).collect_vec()
        });
        let pairs = starts.into_iter().cartesian_product(ends).filter(|(start, end)| start <= end);
        let spans = pairs.map(|(start, end)| {
            (self.word(start).start..self.word(end).end, self.mass(start, 0) * self.mass(end, 1))
        });
        spans.filter(|(bytes, _)| !bytes.is_empty())
    }

    fn word(&self, token: usize) -> Range<usize> {
        let (words, offsets) = (self.tokens.get_word_ids(), self.tokens.get_offsets());
        let pieces = self.text.iter().filter(|&&other| words[other] == words[token]);
        let (first, last) = pieces.minmax().into_option().unwrap_or((&token, &token));
        offsets[*first].0..offsets[*last].1
    }
}
