//! Predictions of equivalence against their labels, as scikit-learn scores them.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::share;

const RESAMPLES: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub equivalent: bool,
    /// None for a reply that could not be read. It is a miss for the pair's class, and no
    /// prediction of the other.
    pub predicted: Option<bool>,
}

/// Counts by label, then by prediction: not equivalent, equivalent, unreadable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Confusion([[usize; 3]; 2]);

#[derive(Debug, Serialize)]
pub struct LabelScores {
    pub macro_f1: f64,
    pub accuracy: f64,
    pub pairs: usize,
    pub unreadable: usize,
    pub equivalent: ClassScores,
    pub not_equivalent: ClassScores,
    /// Rows are labels and columns predictions, each not equivalent and then equivalent.
    pub confusion: [[usize; 2]; 2],
}

#[derive(Debug, Serialize)]
pub struct ClassScores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub support: usize,
}

impl FromIterator<Outcome> for Confusion {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut counts = [[0; 3]; 2];
        for Outcome { equivalent, predicted } in outcomes {
            counts[usize::from(equivalent)][predicted.map_or(2, usize::from)] += 1;
        }
        Self(counts)
    }
}

impl Confusion {
    /// The mean over the classes that occur, as a label or as a prediction.
    pub fn macro_f1(&self) -> f64 {
        let classes = (0..2).filter(|&class| self.support(class) + self.predictions(class) > 0);
        classes.clone().map(|class| self.class(class).f1).sum::<f64>()
            / classes.count().max(1) as f64
    }

    pub fn scores(&self) -> LabelScores {
        let pairs = self.support(0) + self.support(1);
        LabelScores {
            macro_f1: self.macro_f1(),
            accuracy: share(self.0[0][0] + self.0[1][1], pairs),
            pairs,
            unreadable: self.predictions(2),
            equivalent: self.class(1),
            not_equivalent: self.class(0),
            confusion: self.0.map(|[no, yes, _]| [no, yes]),
        }
    }

    fn support(&self, class: usize) -> usize {
        self.0[class].iter().sum()
    }

    fn predictions(&self, class: usize) -> usize {
        self.0[0][class] + self.0[1][class]
    }

    fn class(&self, class: usize) -> ClassScores {
        let (right, support, predictions) =
            (self.0[class][class], self.support(class), self.predictions(class));
        ClassScores {
            precision: share(right, predictions),
            recall: share(right, support),
            f1: share(2 * right, support + predictions),
            support,
        }
    }
}

/// The middle 95% of macro-F1 over resamples of the pairs. It does not depend on their order.
pub fn macro_f1_interval(outcomes: &[Outcome]) -> [f64; 2] {
    let outcomes =
        outcomes.iter().copied().sorted_by_key(|it| (it.equivalent, it.predicted)).collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut resample = |_| {
        let drawn = outcomes.iter().filter_map(|_| outcomes.choose(&mut random).copied());
        Confusion::from_iter(drawn).macro_f1()
    };
    let scores = (0..RESAMPLES).map(&mut resample).sorted_by(f64::total_cmp).collect_vec();
    [scores[RESAMPLES / 40], scores[RESAMPLES - 1 - RESAMPLES / 40]]
}

/// The threshold with the best macro-F1 for scores and their labels, and that macro-F1. A score at
/// or above it is called equivalent. It lies midway between two scores, where small errors in them
/// change nothing.
pub fn best_threshold(scored: &[(f64, bool)]) -> (f64, f64) {
    let scored = scored.iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).collect_vec();
    let none_called = scored.iter().map(|it| Outcome { equivalent: it.1, predicted: Some(false) });
    let mut confusion = Confusion::from_iter(none_called);
    let mut best = (scored.first().map_or(0.5, |top| top.0.next_up()), confusion.macro_f1());
    for (&&(score, label), &&(next, _)) in scored.iter().tuple_windows() {
        confusion.0[usize::from(label)][0] -= 1;
        confusion.0[usize::from(label)][1] += 1;
        if next < score && confusion.macro_f1() > best.1 {
            best = (score.midpoint(next), confusion.macro_f1());
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_threshold_never_parts_equal_scores() {
        assert_eq!(best_threshold(&[(0.0, false), (1.0, true), (0.5, true)]), (0.25, 1.0));
        let tied = [(1.0, true), (0.5, true), (0.5, false), (0.5, false), (0.0, false)];
        assert_eq!(best_threshold(&tied).0, 0.75);
    }
}
