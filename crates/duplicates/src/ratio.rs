//! `fuzz.ratio`: 100 less the percentage of two texts' code points that are not common to both.

use rapidfuzz::distance::indel;

/// The least ratio, from 0 to 100, at which two texts are near.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold(pub f64);

impl Threshold {
    /// LAUKIN's.
    pub const PAPER: Self = Self(90.0);

    /// The most insertions and deletions between near texts with `total` code points together.
    pub(crate) fn edits(self, total: usize) -> usize {
        // The margin keeps a ratio of exactly 90.1 from being rounded out.
        (total as f64 * (100.0 - self.0) / 100.0 + 1e-9) as usize
    }

    pub(crate) fn joins(self, first: &str, second: &str) -> bool {
        first == second
            || Pattern::new(first).within(second, self.edits(length(first) + length(second)))
    }
}

pub fn ratio(first: &str, second: &str) -> f64 {
    100.0 * rapidfuzz::fuzz::ratio(first.chars(), second.chars())
}

pub(crate) fn length(text: &str) -> usize {
    text.chars().count()
}

/// A text prepared for many comparisons. `fuzz::RatioBatchComparator` would divide by the wrong
/// length in rapidfuzz 0.5, so this counts edits.
pub(crate) struct Pattern(indel::BatchComparator<char>);

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self(indel::BatchComparator::new(text.chars()))
    }

    pub fn within(&self, other: &str, edits: usize) -> bool {
        let cutoff = indel::Args::default().score_cutoff(edits);
        let distance = match other.is_ascii() {
            true => self.0.distance_with_args(other.bytes().map(char::from), &cutoff),
            false => self.0.distance_with_args(other.chars(), &cutoff),
        };
        distance.is_some()
    }
}
