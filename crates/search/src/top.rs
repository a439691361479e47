//! The best k of a stream of scores.

use clausekit_encoder::vectorised;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    pub index: u32,
    pub score: f32,
}

/// Takes indices in rising order; of equal scores the earliest wins.
pub struct Top {
    k: usize,
    /// Each candidate as one integer that sorts best first.
    keys: Vec<u64>,
    bar: f32,
}

impl Top {
    /// Only scores above `floor` count.
    pub fn new(k: usize, floor: f32) -> Self {
        Self { k, keys: Vec::new(), bar: floor }
    }

    /// Offers the scores of the indices from `first` on.
    pub fn extend(&mut self, first: usize, scores: &[f32]) {
        const BLOCK: usize = 32;
        let (blocks, rest) = scores.as_chunks::<BLOCK>();
        vectorised(
            #[inline(always)]
            || {
                for (start, block) in (first..).step_by(BLOCK).zip(blocks) {
                    // A bit for each score above the bar, in a few vector instructions. Most are 0.
                    let mut above = 0_u32;
                    for (at, &score) in block.iter().enumerate() {
                        above |= u32::from(score > self.bar) << at;
                    }
                    while above != 0 {
                        let at = above.trailing_zeros() as usize;
                        self.push(start + at, block[at]);
                        above &= above - 1;
                    }
                }
            },
        );
        let start = first + blocks.len() * BLOCK;
        (start..).zip(rest).for_each(|(index, &score)| self.push(index, score));
    }

    #[inline]
    pub fn push(&mut self, index: usize, score: f32) {
        if score > self.bar {
            self.keys.push(u64::from(descending(score.to_bits())) << 32 | index as u64);
            if self.keys.len() / 2 > self.k {
                self.bar = decode(*self.keys.select_nth_unstable(self.k).1).score;
                self.keys.truncate(self.k);
            }
        }
    }

    /// Best first.
    pub fn finish(mut self) -> Vec<Scored> {
        self.keys.sort_unstable();
        self.keys.into_iter().take(self.k).map(decode).collect()
    }
}

/// Maps a float's bits to an integer of the opposite order, and back again.
fn descending(bits: u32) -> u32 {
    if bits >> 31 == 0 { bits ^ 0x7fff_ffff } else { bits }
}

fn decode(key: u64) -> Scored {
    Scored { index: key as u32, score: f32::from_bits(descending((key >> 32) as u32)) }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn equals_a_stable_sort() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..300 {
            let (k, length) = (random.random_range(0..12), random.random_range(0..200));
            let scores: Vec<f32> = (0..length).map(|_| random.random_range(-9..9) as f32).collect();
            let mut top = Top::new(k, -7.0);
            top.extend(0, &scores);
            let all = (0..).zip(scores).map(|(index, score)| Scored { index, score });
            let mut sorted: Vec<_> = all.filter(|hit| hit.score > -7.0).collect();
            sorted.sort_by(|a, b| b.score.total_cmp(&a.score));
            sorted.truncate(k);
            assert_eq!(top.finish(), sorted);
        }
    }
}
