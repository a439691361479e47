//! The second stage: does a sentence bear on a category, given the rest of the contract?

use clausekit_learner::sigmoid;

use super::reading::Reading;
use super::rows::{ABSENT, Candidate, Rows, around, highest, ranked};
use crate::outline::{Outline, Shape};

/// Sentences below this logit are passed over, but for each category's best.
const FLOOR: f32 = -6.0;
/// Sentences for one category.
const MOST: usize = 200;

/// Rows by category, then from the most promising sentence down.
pub fn rows(reading: &Reading) -> Rows {
    let Reading { outline, profiles, wording, meaning, setting, .. } = reading;
    let (mut rows, count) = (Rows::default(), outline.sentences.len());
    let shapes: Vec<_> = (0..count).map(|i| shape(outline, i)).collect();
    for (category, profile) in profiles.iter().enumerate().filter(|(_, p)| p.takes_passages) {
        let blend: Vec<_> = (0..count).map(|i| reading.blend(i, category)).collect();
        let order = ranked(&blend);
        let at_rank = |rank: usize| order.get(rank).map_or(ABSENT, |&i| blend[i]);
        let expected: f32 = blend.iter().map(|&logit| sigmoid(logit)).sum();
        let kept = order
            .iter()
            .enumerate()
            .take(MOST)
            .take_while(|&(rank, &i)| rank == 0 || blend[i] > FLOOR);
        for (rank, &i) in kept {
            let sentence = &outline.sentences[i];
            let near = |reach| around(i, reach, count);
            let rivals = |logits: &[f32]| {
                highest((0..profiles.len()).filter(|&c| c != category).map(|c| logits[c]))
            };
            let own = [
                blend[i],
                wording.whole[i][category],
                wording.best[i][category],
                setting[i][category],
                meaning[i][category],
                setting[i][category] - wording.best[i][category],
                meaning[i][category] - wording.best[i][category],
                rivals(&meaning[i]),
                wording.whole[i][profiles.len()],
                wording.best[i][profiles.len()],
                rivals(&setting[i]),
                setting[i][category] - rivals(&setting[i]),
            ];
            let in_contract = [
                rank as f32,
                blend[i] - at_rank(usize::from(rank == 0)),
                at_rank(0),
                at_rank(1),
                at_rank(3),
                expected,
                sigmoid(blend[i]) / expected,
                i as f32 - order[0] as f32,
                highest(order[..rank].iter().filter(|&&j| j < i).map(|&j| blend[j])),
            ];
            let neighbours = [
                highest(near(1).map(|j| meaning[j][category])),
                highest(near(1).map(|j| wording.best[j][category])),
                i.checked_sub(1).map_or(ABSENT, |i| blend[i]),
                blend.get(i + 1).copied().unwrap_or(ABSENT),
                highest(near(3).map(|j| blend[j])),
                near(10).map(|j| sigmoid(blend[j])).sum(),
                highest(near(2).map(|j| wording.best[j][profiles.len()])),
                highest(
                    near(8)
                        .filter(|&j| outline.sentences[j].paragraph == sentence.paragraph)
                        .map(|j| blend[j]),
                ),
                highest(
                    near(20)
                        .filter(|&j| outline.sentences[j].heading == sentence.heading)
                        .map(|j| blend[j]),
                ),
            ];
            let candidate = Candidate {
                category,
                words: sentence.words.clone(),
                sentence: Some(i),
                logit: blend[i],
            };
            rows.push(candidate, &[&profile.traits, &own, &in_contract, &neighbours, &shapes[i]]);
        }
    }
    rows
}

/// What a sentence looks like and where it stands, whatever the category.
fn shape(outline: &Outline, index: usize) -> [f32; 12] {
    let sentence = &outline.sentences[index];
    let words = &outline.words[sentence.words.clone()];
    let share =
        |shape| words.iter().filter(|word| word.shape == shape).count() as f32 / words.len() as f32;
    let earlier = || outline.sentences[..index].iter().rev().take(30);
    [
        words.len() as f32,
        sentence.limbs.len() as f32,
        index as f32,
        index as f32 / outline.sentences.len() as f32,
        outline.sentences.len() as f32,
        earlier().take_while(|other| other.paragraph == sentence.paragraph).count() as f32,
        earlier().take_while(|other| other.heading == sentence.heading).count() as f32,
        f32::from(sentence.is_numbered),
        sentence.lead_in.len() as f32,
        share(Shape::Upper),
        share(Shape::Number),
        share(Shape::Title),
    ]
}
