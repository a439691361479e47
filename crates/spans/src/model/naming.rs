//! The third stage for phrases: which names, titles and dates answer a category?

use clausekit_learner::sigmoid;

use super::cues;
use super::reading::Reading;
use super::rows::{ABSENT, Candidate, Rows, highest, ranked};
use crate::found::shared;
use crate::outline::{Phrase, Shape};

/// Phrases below this logit are passed over, but for each category's best.
const FLOOR: f32 = -6.0;
/// Phrases for one category.
const MOST: usize = 120;

pub fn rows(reading: &Reading) -> Rows {
    let Reading { outline, profiles, .. } = reading;
    let mut rows = Rows::default();
    let taking = profiles.iter().enumerate().filter(|(_, profile)| profile.takes_phrases);
    for (label, (category, profile)) in taking.enumerate() {
        let logits: Vec<_> = reading.phrases.iter().map(|logits| logits[label]).collect();
        let order = ranked(&logits).into_iter().enumerate().take(MOST);
        let kept: Vec<_> =
            order.take_while(|&(rank, i)| rank == 0 || logits[i] > FLOOR).map(|(_, i)| i).collect();
        let place = |i: usize| &outline.phrases[i].words;
        let expected: f32 = kept.iter().map(|&i| sigmoid(logits[i])).sum();
        let best_sentence = highest(reading.setting.iter().map(|logits| logits[category]));
        let texts: Vec<_> = kept.iter().map(|&i| bare(outline.quote(place(i)))).collect();
        for (rank, &i) in kept.iter().enumerate() {
            let (words, text) = (place(i), &texts[rank]);
            let others = || kept.iter().zip(&texts).filter(|&(&j, _)| j != i);
            let by_place = |test: &dyn Fn(&std::ops::Range<usize>) -> bool| {
                highest(others().filter(|(j, _)| test(place(**j))).map(|(&j, _)| logits[j]))
            };
            let by_text = |test: &dyn Fn(&str) -> bool| {
                highest(others().filter(|(_, text)| test(text)).map(|(&j, _)| logits[j]))
            };
            let sentence = outline.sentences.partition_point(|s| s.words.end <= words.start);
            let own = [
                logits[i],
                highest(
                    reading.phrases[i]
                        .iter()
                        .enumerate()
                        .filter(|&(l, _)| l != label)
                        .map(|(_, &logit)| logit),
                ),
                reading.setting.get(sentence).map_or(ABSENT, |logits| logits[category]),
                best_sentence,
                rank as f32,
                logits[i] - logits[kept[0]],
                expected,
                words.start as f32 - place(kept[0]).start as f32,
            ];
            let rivals = [
                by_place(&|other| shared(other, words) == words.len()),
                by_place(&|other| shared(other, words) == other.len()),
                logits[i] - by_place(&|other| shared(other, words) > 0),
                logits[i] - by_place(&|other| shared(other, words) == 0),
                by_place(&|other| other.end <= words.start),
                by_place(&|other| other.end <= words.start && words.start < other.end + 40),
                by_place(&|other| words.end <= other.start && other.start < words.end + 8),
                by_place(&|other| words.end <= other.start && other.start < words.end + 40),
                by_text(&|other| other == text),
                by_text(&|other| other != text && other.contains(text)),
                by_text(&|other| other != text && text.contains(other)),
            ];
            let candidate =
                Candidate { category, words: words.clone(), sentence: None, logit: logits[i] };
            rows.push(
                candidate,
                &[&profile.traits[..3], &own, &rivals, &shape(reading, &outline.phrases[i])],
            );
        }
    }
    rows
}

/// Letters and digits in lower case, by which one name is known in two spellings.
pub fn bare(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn shape(reading: &Reading, phrase: &Phrase) -> [f32; 14] {
    let (all, first) = (&reading.outline.words, &phrase.words);
    let words = &all[first.clone()];
    let count = |shape| words.iter().filter(|word| word.shape == shape).count() as f32;
    let named = || words.iter().filter(|word| word.shape != Shape::Mark);
    [
        f32::from(phrase.kind as u8),
        first.start as f32,
        first.start as f32 / all.len() as f32,
        phrase.count as f32,
        phrase.earlier as f32,
        cues::since_between(reading.outline, first) as f32,
        cues::until_definition(reading.outline, first) as f32,
        words.len() as f32,
        count(Shape::Upper),
        count(Shape::Mark),
        count(Shape::Lower),
        named().map(|word| word.acts).max().unwrap_or(0).into(),
        named().map(|word| word.acts).min().unwrap_or(0).into(),
        words[1..].iter().map(|word| word.gap as u8).max().unwrap_or(0).into(),
    ]
}
