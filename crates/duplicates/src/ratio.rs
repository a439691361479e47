//! `fuzz.ratio`: 100 less the percentage of two texts' code points that are not common to both.

use rapidfuzz::distance::lcs_seq::{Args, BatchComparator};

/// Up to this many code points, a comparison is cheap.
const SHORT: usize = 200;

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
/// length in rapidfuzz 0.5, so this counts the code points that two texts have in common, in order.
pub(crate) struct Pattern {
    whole: BatchComparator<char>,
    length: usize,
    /// A long text's first two fifths, and their length. They rule most others out at less cost.
    opening: Option<(BatchComparator<char>, usize)>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let length = length(text);
        let opening = (length > SHORT).then_some(length * 2 / 5);
        let opening =
            opening.map(|end| (BatchComparator::new(Vec::from_iter(text.chars().take(end))), end));
        Self { whole: BatchComparator::new(text.chars()), length, opening }
    }

    pub fn within(&self, other: &str, edits: usize) -> bool {
        match other.is_ascii() {
            true => self.shares_enough(other.as_bytes(), edits),
            false => self.shares_enough(&Vec::from_iter(other.chars()), edits),
        }
    }

    fn shares_enough<T: Copy + Into<char>>(&self, other: &[T], edits: usize) -> bool {
        let share = |ours: &BatchComparator<char>, theirs: &[T], least: usize| {
            // The library searches a band that the cutoff bounds; one more keeps us off its edge.
            let cutoff = Args::default().score_cutoff(least.saturating_sub(1));
            ours.similarity_with_args(theirs.iter().map(|&sign| sign.into()), &cutoff)
                >= Some(least)
        };
        let least = (self.length + other.len()).saturating_sub(edits).div_ceil(2);
        if least > self.length.min(other.len()) {
            return false;
        }
        let (deletions, insertions) = (self.length - least, other.len() - least);
        // Whatever the edits, this much of the other text is matched within the opening or inserted.
        let opens_alike = self.opening.as_ref().is_none_or(|(opening, end)| {
            let covered = end.saturating_sub(deletions).min(other.len());
            share(opening, &other[..covered], covered.saturating_sub(insertions))
        });
        opens_alike && share(&self.whole, other, least)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rapidfuzz::distance::indel;

    use super::*;

    #[test]
    fn a_pattern_allows_exactly_the_edits_between_two_texts() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for case in 0..400 {
            let last = ['z', 'é'][case % 2];
            let mut text = |most| -> String {
                (0..random.random_range(0..most)).map(|_| random.random_range('a'..=last)).collect()
            };
            // Edits in a run at the start shift the texts as far apart as they can be.
            let [start, common, end, other_start] =
                [150, 900, 150, 1 + 50 * (case % 3)].map(&mut text);
            let texts = [start + &common, other_start + &common + &end];
            let edits = indel::distance(texts[0].chars(), texts[1].chars());
            for (first, second) in [(&texts[0], &texts[1]), (&texts[1], &texts[0])] {
                assert!(Pattern::new(first).within(second, edits));
                assert!(edits == 0 || !Pattern::new(first).within(second, edits - 1));
            }
        }
    }
}
