//! Cross-fitting: each stage learns from what earlier stages said of contracts they had not seen.

use clausekit_learner::{
    Example, Features, Linear, LinearSettings, Pooled, PooledSettings, Sequence, Table,
    TreeSettings, Trees, folds,
};
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;

use super::lesson::{Answers, Lesson};
use crate::model::rows::{Candidate, Rows};

const FOLDS: usize = 4;

pub struct School<'a> {
    pub lessons: &'a [Lesson<'a>],
    /// Of each lesson.
    pub folds: Vec<usize>,
    pub progress: &'a dyn Progress,
}

/// One example for a linear model.
pub struct Case {
    pub features: Features,
    pub labels: Vec<usize>,
    pub weight: f32,
}

/// The target for the last of a contract's candidates so far.
pub type Target = fn(&Lesson, &Answers, &Candidate, &[Candidate]) -> f32;

impl<'a> School<'a> {
    pub fn new(lessons: &'a [Lesson<'a>], progress: &'a dyn Progress) -> Self {
        Self { lessons, folds: folds(0..lessons.len(), FOLDS), progress }
    }

    /// A model for each fold, which has not seen it, and last one that has seen all. `train` gets
    /// the positions of the lessons to learn from, and advances the progress by `steps`.
    fn cross_fit<M>(&self, task: &str, steps: usize, train: impl Fn(Vec<usize>) -> M) -> Vec<M> {
        let count = FOLDS + 1;
        self.progress.start(&format!("learning {task}"), (count * steps) as u64);
        (0..count)
            .map(|fold| train(self.folds.iter().positions(|&own| own != fold).collect()))
            .collect()
    }

    /// Does some work for each lesson, given its position and the model that has not seen it.
    pub fn held_out<'m, M: Sync, T: Send>(
        &self,
        models: &'m [M],
        work: impl Fn(usize, &'m M) -> T + Sync,
    ) -> Vec<T> {
        self.folds.par_iter().enumerate().map(|(i, &fold)| work(i, &models[fold])).collect()
    }

    fn is_asked(&self, lesson: usize, category: usize) -> bool {
        self.lessons[lesson].answers[category].is_some()
    }

    /// `categories` has the category of each label that stands for one.
    pub fn linear(
        &self,
        task: &str,
        cases: impl Fn(usize) -> Vec<Case> + Sync + Send,
        categories: &[usize],
        settings: &LinearSettings,
    ) -> Vec<Linear> {
        let cases: Vec<_> = (0..self.lessons.len()).into_par_iter().map(cases).collect();
        self.cross_fit(task, 1, |seen| {
            let (lessons, examples): (Vec<_>, Vec<_>) = seen
                .iter()
                .flat_map(|&i| cases[i].iter().map(move |case| (i, case.example())))
                .unzip();
            let is_judged = |example: usize, label: usize| {
                categories
                    .get(label)
                    .is_none_or(|&category| self.is_asked(lessons[example], category))
            };
            let model = Linear::train_where(&examples, settings, &is_judged);
            self.progress.advance(1);
            model
        })
    }

    /// For each lesson, its sequences and the categories of each.
    pub fn pooled(
        &self,
        task: &str,
        sequences: &[Vec<Sequence>],
        labels: &[Vec<Vec<usize>>],
        settings: &PooledSettings,
    ) -> Vec<Pooled> {
        self.cross_fit(task, settings.passes, |seen| {
            let of_lesson = |&i: &usize| {
                sequences[i].iter().zip(&labels[i]).map(move |(s, l)| (i, (s, &l[..])))
            };
            let (lessons, examples): (Vec<_>, Vec<_>) = seen.iter().flat_map(of_lesson).unzip();
            let is_judged = |example: usize, category| self.is_asked(lessons[example], category);
            Pooled::train(&examples, settings, &is_judged, self.progress)
        })
    }

    /// The trees that have seen everything, and each lesson's candidates as scored without it.
    pub fn trees(
        &self,
        task: &str,
        rows: impl Fn(usize) -> Rows + Sync + Send,
        target: Target,
        settings: &TreeSettings,
    ) -> (Trees, Vec<Vec<Candidate>>) {
        let rows: Vec<_> = (0..self.lessons.len()).into_par_iter().map(rows).collect();
        let targets = rows.par_iter().zip(self.lessons).map(|(Rows { candidates, .. }, lesson)| {
            let target = |(i, candidate): (usize, &Candidate)| {
                let answers = lesson.answers[candidate.category].as_ref()?;
                Some(target(lesson, answers, candidate, &candidates[..i]))
            };
            candidates.iter().enumerate().map(target).collect_vec()
        });
        let targets: Vec<_> = targets.collect();
        let mut models = self.cross_fit(task, settings.trees, |seen| {
            let mut table = Table::default();
            for (row, target) in seen.iter().flat_map(|&i| rows[i].evidence().zip(&targets[i])) {
                target.iter().for_each(|&target| table.push(row, target, 1.0));
            }
            Trees::train(&table, settings, self.progress)
        });
        let scored = self.held_out(&models, |i, trees| rows[i].score(trees));
        (models.pop().expect("the last has seen all"), scored)
    }
}

impl Case {
    fn example(&self) -> Example<'_> {
        Example { features: &self.features, labels: &self.labels, weight: self.weight }
    }
}
