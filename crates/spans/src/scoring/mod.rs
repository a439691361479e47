//! CUAD's figures, exactly as its `evaluate.py` computes them.

mod predictions;
mod wording;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::{Dataset, Question};
pub use predictions::Predictions;
pub(crate) use wording::{Gold, Wording};

#[derive(Serialize)]
pub struct Scores {
    #[serde(flatten)]
    pub overall: Figures,
    pub categories: BTreeMap<String, Figures>,
    pub curve: Vec<Point>,
}

#[derive(Serialize)]
pub struct Figures {
    pub aupr: f64,
    pub prec_at_80_recall: f64,
    pub prec_at_90_recall: f64,
    pub answers: usize,
}

/// What the predictions above a threshold achieve. With none, the precision is NaN (`null`).
#[derive(Serialize)]
pub struct Point {
    pub threshold: f64,
    pub precision: f64,
    pub recall: f64,
}

/// Probabilities: of the best match of each answer (0 without one), and of each false prediction.
struct Outcome {
    answers: Vec<f64>,
    false_alarms: Vec<f64>,
}

impl Scores {
    pub fn new(gold: &Dataset, predictions: &Predictions) -> Self {
        let asked: Vec<_> = gold.contracts.iter().flat_map(|contract| contract.asked()).collect();
        let outcomes: Vec<_> =
            asked.par_iter().map(|(_, question)| Outcome::new(question, predictions)).collect();
        let by_category = asked.iter().map(|&(name, _)| name).zip(&outcomes).into_group_map();
        let categories =
            by_category.into_iter().map(|(name, outcomes)| (name.to_owned(), measure(&outcomes).0));
        let (overall, curve) = measure(&outcomes.iter().collect_vec());
        Self { overall, categories: categories.collect(), curve }
    }
}

impl Outcome {
    fn new(question: &Question, predictions: &Predictions) -> Self {
        let gold = Gold::new(question);
        let (mut answers, mut false_alarms) = (vec![0.0f64; question.answers.len()], Vec::new());
        let predicted = predictions.0.get(&question.id).into_iter().flatten();
        for (text, &probability) in predicted.filter(|(text, _)| !text.is_empty()) {
            match &gold.matches(text)[..] {
                [] => false_alarms.push(probability),
                found => found.iter().for_each(|&i| answers[i] = answers[i].max(probability)),
            }
        }
        Self { answers, false_alarms }
    }
}

/// numpy's `arange(0.99, 0, -0.01)` with its rounding, then 0.001 and 0.
fn thresholds() -> impl Iterator<Item = f64> {
    let step = (0.99 - 0.01) - 0.99;
    (0..99).map(move |i| 0.99 + f64::from(i) * step).chain([0.001, 0.0])
}

fn measure(outcomes: &[&Outcome]) -> (Figures, Vec<Point>) {
    let answers = outcomes.iter().flat_map(|outcome| &outcome.answers).collect_vec();
    let false_alarms = outcomes.iter().flat_map(|outcome| &outcome.false_alarms).collect_vec();
    let point = |threshold| {
        let above = |all: &[&f64]| all.iter().filter(|&&&p| p > threshold).count() as f64;
        let (right, wrong) = (above(&answers), above(&false_alarms));
        Point {
            threshold,
            precision: right / (right + wrong),
            recall: right / answers.len() as f64,
        }
    };
    let curve = thresholds().map(point).collect_vec();
    let envelope = envelope(&curve);
    let trapezoids = envelope.iter().tuple_windows().map(|(a, b)| (b.0 - a.0) * (a.1 + b.1) / 2.0);
    let area: f64 = trapezoids.sum();
    // The official script never reaches the last threshold here.
    let precision_at = |wanted| {
        let reached = envelope[..curve.len()].iter().find(|&&(recall, _)| recall >= wanted);
        reached.map_or(0.0, |&(_, precision)| precision)
    };
    let figures = Figures {
        aupr: if area.is_nan() { 0.0 } else { area },
        prec_at_80_recall: precision_at(0.8),
        prec_at_90_recall: precision_at(0.9),
        answers: answers.len(),
    };
    (figures, curve)
}

/// From (0, 1) on: each recall, with the best precision at its threshold or any lower one.
fn envelope(curve: &[Point]) -> Vec<(f64, f64)> {
    let mut points = vec![(0.0, 1.0)];
    points.extend(curve.iter().map(|point| (point.recall, point.precision)));
    (1..points.len()).rev().for_each(|i| points[i - 1].1 = points[i - 1].1.max(points[i].1));
    points
}
