//! Trains the stages in the order in which they run.

mod lesson;
mod readers;
mod school;

use anyhow::{Result, ensure};
use clausekit_encoder::States;
use clausekit_learner::TreeSettings;
use clausekit_records::Progress;
use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::reading::{Readers, Reading, Wording};
use super::rows::Candidate;
use super::{Encoder, Model, Profile, choice, extent, naming, relevance};
use crate::{Dataset, Predictions, Scores};
use lesson::Answers;
pub use lesson::Lesson;
use school::School;

pub struct Trained {
    pub model: Model,
    /// By cross-validation, so from models that saw three quarters of the contracts.
    pub held_out: Scores,
    /// The share of the answers that some candidate matches.
    pub ceiling: f64,
}

impl Model {
    pub fn train(dataset: &Dataset, encoder: Encoder, progress: &dyn Progress) -> Result<Trained> {
        let categories = dataset.categories();
        let lessons =
            dataset.contracts.par_iter().map(|contract| Lesson::new(contract, &categories));
        let lessons: Vec<_> = lessons.collect::<Vec<_>>().into_iter().try_collect()?;
        let answered = lessons.iter().filter(|lesson| lesson.answer_count() > 0).count();
        ensure!(
            answered >= 4,
            "training needs 4 contracts with answers or more, and there are {answered}"
        );
        let profiles =
            (0..categories.len()).map(|category| Profile::new(category, &lessons)).collect_vec();
        let states = States::load(&encoder.name, encoder.layers, progress)?;
        let school = School::new(&lessons, progress);

        let wording = readers::wording(&school, &profiles);
        let wordings = school
            .held_out(&wording, |i, model| Wording::new(&lessons[i].outline, model, &profiles));
        let (scaling, sequences) = readers::encode(&school, &wordings, &states)?;
        let meaning = readers::meaning(&school, &wordings, &sequences, states.width());
        let meanings =
            school.held_out(&meaning, |i, model| wordings[i].meaning(model, &sequences[i]));
        drop(sequences);
        let setting = readers::setting(&school, &wordings, &meanings);
        let phrases = readers::phrases(&school, &profiles);
        let readers = izip!(wording, meaning, setting, phrases);
        let mut readers = readers
            .map(|(wording, meaning, setting, phrases)| Readers {
                wording,
                meaning,
                setting,
                phrases,
            })
            .collect_vec();
        let readings = izip!(&lessons, &school.folds, wordings, meanings).map(
            |(lesson, &fold, wording, meaning)| {
                Reading::new(&lesson.outline, &readers[fold], &profiles, wording, meaning)
            },
        );
        let readings = readings.collect_vec();

        let trees = tree_settings(&lessons);
        let (relevance, relevant) =
            school.trees("relevance", |i| relevance::rows(&readings[i]), bears_on, &trees);
        let (extent, passages) =
            school.trees("extents", |i| extent::rows(&readings[i], &relevant[i]), fits, &trees);
        let (naming, phrases) = school.trees("names", |i| naming::rows(&readings[i]), fits, &trees);
        let rows = |i: usize| choice::rows(&readings[i], [&passages[i][..], &phrases[i]].concat());
        let (choice, chosen) = school.trees(
            "choices",
            rows,
            adds,
            &TreeSettings { depth: 4, column_share: 0.7, ..trees },
        );

        let mut predictions = Predictions::default();
        for (contract, lesson, chosen) in izip!(&dataset.contracts, &lessons, chosen) {
            let found = choice::found(&lesson.outline, chosen);
            for span in crate::found::records(&contract.title, &contract.text, &categories, found) {
                predictions.add(span)?;
            }
        }
        let (held_out, ceiling) =
            (Scores::new(dataset, &predictions), ceiling(&lessons, &profiles));
        let readers = readers.pop().expect("the last have seen all");
        let model = Self {
            categories,
            profiles,
            encoder,
            scaling,
            readers,
            relevance,
            extent,
            naming,
            choice,
        };
        Ok(Trained { model, held_out, ceiling })
    }
}

/// With few answers, leaves must be allowed to rest on less.
fn tree_settings(lessons: &[Lesson]) -> TreeSettings {
    let answers: usize = lessons.iter().map(Lesson::answer_count).sum();
    let evidence = (answers as f32 / 2000.0).clamp(0.05, 1.0);
    TreeSettings {
        trees: 150,
        depth: 6,
        learning_rate: 0.06,
        penalty: 20.0 * evidence,
        min_leaf: 3.0 * evidence,
        column_share: 0.4,
        sample_below: 0.15,
    }
}

fn bears_on(lesson: &Lesson, answers: &Answers, candidate: &Candidate, _: &[Candidate]) -> f32 {
    lesson.bears_on(answers, &candidate.words).into()
}

/// A bare match earns less than the very words, so that the best edges come first.
fn fits(lesson: &Lesson, answers: &Answers, candidate: &Candidate, _: &[Candidate]) -> f32 {
    let fit = lesson.fit(answers, &candidate.words);
    match candidate.sentence {
        _ if fit < 0.5 => 0.0,
        Some(_) => fit.midpoint(1.0),
        None => fit,
    }
}

fn adds(lesson: &Lesson, answers: &Answers, candidate: &Candidate, before: &[Candidate]) -> f32 {
    let before = before.iter().filter(|other| other.category == candidate.category);
    lesson.adds(answers, &candidate.words, before.map(|other| &other.words)).into()
}

fn ceiling(lessons: &[Lesson], profiles: &[Profile]) -> f64 {
    let reached: usize =
        lessons.par_iter().map(|lesson| lesson.answers_within_reach(profiles)).sum();
    reached as f64 / lessons.iter().map(Lesson::answer_count).sum::<usize>() as f64
}
