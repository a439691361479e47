//! Trains the first stage. Each function gives a model for each fold, and then one for all.

use anyhow::Result;
use clausekit_encoder::States;
use clausekit_learner::{Linear, LinearSettings, Pooled, PooledSettings, Scaling, Sequence};
use clausekit_records::Silent;
use itertools::Itertools;

use super::school::{Case, School};
use crate::model::cues;
use crate::model::profile::Profile;
use crate::model::reading::{Logits, Wording};

/// Sentences that the encoder's channels are measured on.
const SCALING_SAMPLE: usize = 200;

/// A feature must be seen more often in a larger set, which keeps the model small.
fn min_count(school: &School, at_most: usize) -> usize {
    (school.lessons.len() * at_most / 300).clamp(2, at_most)
}

/// Nearly all of a contract is irrelevant to a category, so what does not bear on it counts half.
fn weighted_down(cost: f32) -> LinearSettings {
    LinearSettings {
        cost: cost / 2.0,
        positive_weight: 2.0,
        passes: 6,
        ..LinearSettings::default()
    }
}

pub fn wording(school: &School, profiles: &[Profile]) -> Vec<Linear> {
    let any = profiles.len();
    let cases = |i: usize| {
        let (lesson, mut cases) = (&school.lessons[i], Vec::new());
        for sentence in &lesson.outline.sentences {
            for part in sentence.parts() {
                let mut labels = lesson.labels(part);
                labels.extend(labels.iter().any(|&c| profiles[c].takes_passages).then_some(any));
                let weight = if *part == sentence.words { 1.0 } else { 0.5 };
                cases.push(Case {
                    features: cues::wording(&lesson.outline, sentence, part),
                    labels,
                    weight,
                });
            }
        }
        cases
    };
    let settings = LinearSettings {
        labels: any + 1,
        favour_telling: true,
        min_count: min_count(school, 14),
        ..weighted_down(5.0)
    };
    school.linear("wording", cases, &(0..any).collect_vec(), &settings)
}

/// The encoder's states for each lesson's promising sentences.
pub fn encode(
    school: &School,
    wordings: &[Wording],
    states: &States,
) -> Result<(Scaling, Vec<Vec<Sequence>>)> {
    let texts = school
        .lessons
        .iter()
        .zip(wordings)
        .map(|(lesson, wording)| wording.texts(&lesson.outline))
        .collect_vec();
    let count: usize = texts.iter().map(Vec::len).sum();
    let sample = texts.iter().flatten().step_by(1 + count / SCALING_SAMPLE).cloned().collect_vec();
    let scaling =
        Scaling::fit(&states.map(&sample, &Silent, <[f32]>::to_vec)?.concat(), states.width());
    school.progress.start("encoding sentences", count as u64);
    let sequences =
        texts.iter().map(|texts| states.map(texts, school.progress, |s| scaling.apply(s)));
    let sequences = sequences.try_collect()?;
    Ok((scaling, sequences))
}

pub fn meaning(
    school: &School,
    wordings: &[Wording],
    sequences: &[Vec<Sequence>],
    width: usize,
) -> Vec<Pooled> {
    let labels = school.lessons.iter().zip(wordings).map(|(lesson, wording)| {
        wording
            .promising
            .iter()
            .map(|&i| lesson.labels(&lesson.outline.sentences[i].words))
            .collect()
    });
    // A small set needs more passes for as many steps.
    let passes = (30_000 / sequences.iter().map(Vec::len).sum::<usize>().max(1)).clamp(5, 30);
    let settings =
        PooledSettings { width, labels: school.lessons[0].answers.len(), units: 768, passes };
    school.pooled("meaning", sequences, &labels.collect_vec(), &settings)
}

pub fn setting(school: &School, wordings: &[Wording], meanings: &[Logits]) -> Vec<Linear> {
    let cases = |i: usize| {
        let lesson = &school.lessons[i];
        let sentences =
            wordings[i].settings(&lesson.outline, &meanings[i]).zip(&lesson.outline.sentences);
        sentences
            .map(|(features, sentence)| Case {
                features,
                labels: lesson.labels(&sentence.words),
                weight: 1.0,
            })
            .collect()
    };
    let labels = school.lessons[0].answers.len();
    let settings =
        LinearSettings { labels, min_count: min_count(school, 10), ..weighted_down(2.0) };
    school.linear("settings", cases, &(0..labels).collect_vec(), &settings)
}

pub fn phrases(school: &School, profiles: &[Profile]) -> Vec<Linear> {
    let categories = profiles.iter().positions(|profile| profile.takes_phrases).collect_vec();
    let cases = |i: usize| {
        let lesson = &school.lessons[i];
        let cases = lesson.outline.phrases.iter().map(|phrase| {
            let answers = |&category: &usize| {
                lesson.answers[category]
                    .as_ref()
                    .is_some_and(|a| lesson.fit(a, &phrase.words) >= 0.6)
            };
            let labels = categories.iter().positions(answers).collect();
            Case { features: cues::phrase(&lesson.outline, phrase), labels, weight: 1.0 }
        });
        cases.collect()
    };
    let settings = LinearSettings {
        labels: categories.len(),
        favour_telling: false,
        min_count: min_count(school, 5),
        ..weighted_down(2.0)
    };
    school.linear("phrases", cases, &categories, &settings)
}
