//! Scores for matches, rankings and predicted labels. Shares are fractions.

mod labels;
mod matches;
mod qrels;
mod ranking;

pub use labels::{ClassScores, Confusion, LabelScores, Outcome, best_threshold, macro_f1_interval};
pub use matches::{ClauseTypes, MatchScores, MatchTally};
pub use qrels::{Grades, Qrels};
pub use ranking::Measures;

/// A share of nothing is 0, as in trec_eval and scikit-learn.
fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
