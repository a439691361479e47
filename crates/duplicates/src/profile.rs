//! Counts that prove most pairs of texts to be far apart, at a few instructions a pair.
//!
//! An insertion or deletion changes one letter's count by one, and the counts of letter pairs by
//! three in all. Sharing a bin and capping a count can only bring profiles closer, so no near pair
//! is ever ruled out.

#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Counts<const BINS: usize>([u8; BINS]);

pub type Letters = Counts<32>;
pub type LetterPairs = Counts<256>;

impl<const BINS: usize> Counts<BINS> {
    fn count(bins: impl Iterator<Item = usize>) -> Self {
        let mut counts = [0u8; BINS];
        bins.for_each(|bin| counts[bin % BINS] = counts[bin % BINS].saturating_add(1));
        Self(counts)
    }

    /// Written so that it compiles to the processor's sum of absolute differences.
    #[inline]
    fn distance(&self, other: &Self) -> usize {
        let gaps = self
            .0
            .iter()
            .zip(&other.0)
            .map(|(&a, &b)| (i32::from(a) - i32::from(b)).unsigned_abs());
        gaps.sum::<u32>() as usize
    }
}

impl Letters {
    pub fn of(text: &str) -> Self {
        Self::count(text.chars().map(|sign| match sign {
            'a'..='z' => sign as usize - 'a' as usize,
            ' ' => 26,
            _ if sign.is_ascii() => 27 + sign as usize % 5,
            _ => sign as usize,
        }))
    }

    #[inline]
    pub fn may_be_within(&self, other: &Self, edits: usize) -> bool {
        self.distance(other) <= edits
    }
}

impl LetterPairs {
    pub fn of(text: &str) -> Self {
        let mut previous = 0;
        Self::count(text.chars().map(|sign| {
            let pair = std::mem::replace(&mut previous, sign as u32) << 11 ^ sign as u32;
            (pair.wrapping_mul(0x9e37_79b1) >> 24) as usize
        }))
    }

    #[inline]
    pub fn may_be_within(&self, other: &Self, edits: usize) -> bool {
        self.distance(other) <= 3 * edits
    }
}
