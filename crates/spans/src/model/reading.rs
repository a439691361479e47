//! The first stage: each part of a contract is scored on its own.

use std::ops::Range;

use clausekit_learner::{Features, Linear, Pooled, Sequence};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cues;
use super::profile::Profile;
use super::rows::{around, highest};
use crate::outline::Outline;

/// The encoder reads a sentence whose wording reaches this logit for some category: about half.
const PROMISING: f32 = -4.6;

/// Each has a label for every category, unless it says otherwise.
#[derive(Serialize, Deserialize)]
pub struct Readers {
    /// Reads words and pairs of words. It has one more label, for any category.
    pub wording: Linear,
    /// Reads the encoder's states.
    pub meaning: Pooled,
    /// Reads those two's logits for a sentence and its neighbours, and so relates the categories.
    pub setting: Linear,
    /// Has labels only for the categories that take phrases.
    pub phrases: Linear,
}

/// For each sentence, or phrase, the logit of each label.
pub type Logits = Vec<Vec<f32>>;

pub struct Reading<'a> {
    pub outline: &'a Outline<'a>,
    pub profiles: &'a [Profile],
    readers: &'a Readers,
    pub wording: Wording,
    pub meaning: Logits,
    pub setting: Logits,
    pub phrases: Logits,
}

pub struct Wording {
    pub whole: Logits,
    /// The highest of the whole sentence and each of its limbs.
    pub best: Logits,
    /// The sentences that are worth the encoder's time.
    pub promising: Vec<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(
        outline: &'a Outline,
        readers: &'a Readers,
        profiles: &'a [Profile],
        wording: Wording,
        meaning: Logits,
    ) -> Self {
        let setting =
            wording.settings(outline, &meaning).map(|cues| readers.setting.logits(&cues)).collect();
        let phrases = outline
            .phrases
            .par_iter()
            .map(|phrase| readers.phrases.logits(&cues::phrase(outline, phrase)));
        Self { outline, profiles, readers, wording, meaning, setting, phrases: phrases.collect() }
    }

    /// What the readers together make of a sentence.
    pub fn blend(&self, sentence: usize, category: usize) -> f32 {
        [&self.wording.best, &self.meaning, &self.setting]
            .map(|logits| logits[sentence][category])
            .iter()
            .sum::<f32>()
            / 3.0
    }

    /// The logits for the wording of a passage that begins in a sentence.
    pub fn passage(&self, sentence: usize, words: &Range<usize>) -> Vec<f32> {
        self.readers.wording.logits(&cues::wording(
            self.outline,
            &self.outline.sentences[sentence],
            words,
        ))
    }
}

impl Wording {
    pub fn new(outline: &Outline, model: &Linear, profiles: &[Profile]) -> Self {
        let both = outline.sentences.par_iter().map(|sentence| {
            let mut logits =
                sentence.parts().map(|part| model.logits(&cues::wording(outline, sentence, part)));
            let whole = logits.next().expect("a sentence is its own first part");
            (whole.clone(), logits.fold(whole, |best, limb| higher(best, &limb)))
        });
        let (whole, best): (Logits, Logits) = both.unzip();
        let promises = |logits: &Vec<f32>| {
            profiles
                .iter()
                .zip(logits)
                .any(|(profile, &logit)| profile.takes_passages && logit > PROMISING)
        };
        Self { whole, promising: best.iter().positions(promises).collect(), best }
    }

    /// What the encoder reads for the promising sentences.
    pub fn texts(&self, outline: &Outline) -> Vec<String> {
        self.promising.iter().map(|&i| cues::text(outline, &outline.sentences[i])).collect()
    }

    /// From the states of those texts. For the other sentences, their wording stands in.
    pub fn meaning(&self, model: &Pooled, sequences: &[Sequence]) -> Logits {
        let mut meaning =
            self.whole.iter().map(|logits| logits[..logits.len() - 1].to_vec()).collect_vec();
        self.promising
            .iter()
            .zip(model.logits(sequences))
            .for_each(|(&i, logits)| meaning[i] = logits);
        meaning
    }

    /// The cues of each sentence's setting.
    pub fn settings(&self, outline: &Outline, meaning: &Logits) -> impl Iterator<Item = Features> {
        (0..meaning.len()).map(move |i| {
            let near = |category: usize| {
                highest(
                    around(i, 2, meaning.len())
                        .map(|j| self.best[j][category].midpoint(meaning[j][category])),
                )
            };
            let near = (0..meaning[i].len()).map(near).collect_vec();
            cues::setting(outline, i, &[&self.best[i], &meaning[i], &near])
        })
    }
}

fn higher(mut logits: Vec<f32>, others: &[f32]) -> Vec<f32> {
    logits.iter_mut().zip(others).for_each(|(logit, other)| *logit = logit.max(*other));
    logits
}
