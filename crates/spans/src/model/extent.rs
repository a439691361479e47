//! The third stage for passages: where does an answer in a relevant sentence begin and end?

use std::ops::Range;

use clausekit_learner::sigmoid;
use rustc_hash::FxHashMap;

use super::reading::Reading;
use super::rows::{ABSENT, Candidate, Rows, highest, ranked};
use crate::outline::{Gap, Word};

/// Sentences that are less relevant than this offer no passage.
const FLOOR: f32 = -6.5;
/// Below this, a sentence offers only itself and its best part.
const LIKELY: f32 = -3.5;
/// Parts of one sentence for one category.
const MOST_PARTS: usize = 8;

struct Passage {
    words: Range<usize>,
    sentences: usize,
    logits: Vec<f32>,
}

pub fn rows(reading: &Reading, relevant: &[Candidate]) -> Rows {
    let (mut rows, outline) = (Rows::default(), reading.outline);
    let mut read: FxHashMap<usize, Vec<Passage>> = FxHashMap::default();
    for of_category in relevant.chunk_by(|a, b| a.category == b.category) {
        let category = of_category[0].category;
        let logits: FxHashMap<_, _> =
            of_category.iter().filter_map(|c| Some((c.sentence?, c.logit))).collect();
        let relevance = |sentence: usize| logits.get(&sentence).copied().unwrap_or(ABSENT);
        let top = highest(of_category.iter().map(|c| c.logit));
        let expected = of_category.iter().map(Candidate::probability).sum();
        for candidate in of_category.iter().filter(|c| c.logit > FLOOR || c.logit == top) {
            let Some(i) = candidate.sentence else { continue };
            let passages = read.entry(i).or_insert_with(|| {
                let passage = |(words, sentences)| Passage {
                    logits: reading.passage(i, &words),
                    words,
                    sentences,
                };
                outline.passages(i).into_iter().map(passage).collect()
            });
            let own: Vec<_> = passages.iter().map(|passage| passage.logits[category]).collect();
            let parts = ranked(&own).into_iter().filter(|&p| p > 0 && passages[p].sentences == 1);
            let parts = parts.take(if candidate.logit > LIKELY { MOST_PARTS } else { 1 });
            let is_run = |&p: &usize| {
                passages[p].sentences > 1
                    && candidate.logit.min(relevance(i + passages[p].sentences - 1)) > LIKELY
            };
            let (sentence, best) = (&outline.sentences[i], reading.wording.best[i][category]);
            for (rank, p) in
                [0].into_iter().chain(parts).chain((0..own.len()).filter(is_run)).enumerate()
            {
                let Passage { words, sentences, logits } = &passages[p];
                let last = i + sentences - 1;
                let outside = |other: &&Passage| {
                    other.words.end <= words.start || other.words.start >= words.end
                };
                let in_contract = [
                    candidate.logit,
                    candidate.logit - top,
                    expected,
                    i.checked_sub(1).map_or(ABSENT, relevance),
                    relevance(last),
                    relevance(last + 1),
                    (i..=last).map(|j| sigmoid(relevance(j))).sum::<f32>() / *sentences as f32,
                ];
                let wording = [
                    own[p],
                    own[p] - own[0],
                    own[p] - best,
                    own[0] - best,
                    own[p]
                        - highest(
                            passages.iter().filter(outside).map(|other| other.logits[category]),
                        ),
                    logits[reading.profiles.len()],
                    logits[reading.profiles.len()] - passages[0].logits[reading.profiles.len()],
                    rank as f32,
                ];
                let size = [
                    words.len() as f32,
                    words.len() as f32 / sentence.words.len() as f32,
                    sentence.words.len() as f32,
                    sentence.limbs.len() as f32,
                    *sentences as f32,
                    (words.start - sentence.words.start) as f32,
                    sentence.words.end.saturating_sub(words.end) as f32,
                    (outline.sentences[last].paragraph - sentence.paragraph) as f32,
                ];
                let traits = &reading.profiles[category].traits;
                let candidate = Candidate { words: words.clone(), ..candidate.clone() };
                rows.push(
                    candidate,
                    &[traits, &in_contract, &wording, &size, &edges(&outline.words, words)],
                );
            }
        }
    }
    rows
}

/// The punctuation and the gaps at a passage's edges and inside it.
fn edges(all: &[Word], passage: &Range<usize>) -> [f32; 11] {
    let mark = |word: &Word| {
        [".", ";", ":", ")", ","]
            .iter()
            .position(|&mark| mark == word.text)
            .map_or(9.0, |i| i as f32)
    };
    let words = &all[passage.clone()];
    let inside =
        |text| words[..words.len() - 1].iter().filter(|word| word.text == text).count() as f32;
    [
        passage.start.checked_sub(1).map_or(0.0, |before| mark(&all[before])),
        mark(&words[words.len() - 1]),
        f32::from(words[0].is_capitalised()),
        f32::from(words[0].gap as u8),
        all.get(passage.end).map_or(9.0, |next| f32::from(next.gap as u8)),
        words[1..].iter().filter(|word| word.gap == Gap::Line).count() as f32,
        words[1..].iter().filter(|word| word.gap == Gap::Page).count() as f32,
        all[passage.end..]
            .iter()
            .take(20)
            .position(|word| word.gap == Gap::Page)
            .map_or(99.0, |i| i as f32),
        inside(";"),
        inside(":"),
        inside("."),
    ]
}
