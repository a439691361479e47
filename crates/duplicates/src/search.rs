//! Finds the near pairs among texts: by length, then by profile, then by counting edits.

use std::cell::LazyCell;
use std::ops::Range;

use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;

use crate::Threshold;
use crate::grams::{BANDS, GramIndex};
use crate::profile::{LetterPairs, Letters};
use crate::ratio::{Pattern, length};

/// Up to here a complete search takes a few seconds.
const MOST_TEXTS_WITHOUT_INDEX: usize = 60_000;
/// Rows that scan the same stretch of profiles while it is in the cache.
const ROWS_PER_TILE: usize = 64;
const COLUMNS_PER_TILE: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    /// Misses no pair, in time that grows with the square of the count.
    Complete,
    /// Compares only texts with many 4-grams in common, in close to linear time.
    Indexed,
    /// The index for more than 60,000 distinct texts, at the thresholds that it is made for.
    Automatic,
}

/// What a search does with pairs, which come in any order and from any thread.
pub(crate) trait Collector: Sync {
    /// Whether it would change anything if these two were near.
    fn wants(&self, first: usize, second: usize) -> bool;
    fn near(&self, first: usize, second: usize);
}

impl Search {
    pub(crate) fn run(
        self,
        texts: &[&str],
        threshold: Threshold,
        collector: &dyn Collector,
        progress: &dyn Progress,
    ) {
        let table = Table::new(texts, threshold, collector);
        let large = texts.len() > MOST_TEXTS_WITHOUT_INDEX && threshold.0 >= Threshold::PAPER.0;
        match self {
            Self::Indexed => table.compare_buckets(progress),
            Self::Automatic if large => table.compare_buckets(progress),
            _ => table.compare_all(progress),
        }
    }
}

/// Texts from short to long, so that those near a text in length follow it.
struct Table<'a> {
    /// Each row's position among the caller's texts.
    positions: Vec<usize>,
    texts: Vec<&'a str>,
    lengths: Vec<usize>,
    letters: Vec<Letters>,

    threshold: Threshold,
    collector: &'a dyn Collector,
}

impl<'a> Table<'a> {
    fn new(texts: &[&'a str], threshold: Threshold, collector: &'a dyn Collector) -> Self {
        let rows = texts.iter().map(|text| length(text)).zip(0..).sorted_unstable();
        let (lengths, positions): (Vec<usize>, Vec<usize>) = rows.unzip();
        let texts = positions.iter().map(|&position| texts[position]).collect_vec();
        let letters = texts.par_iter().map(|text| Letters::of(text)).collect();

        Self { positions, texts, lengths, letters, threshold, collector }
    }

    fn edits(&self, first: usize, second: usize) -> usize {
        self.threshold.edits(self.lengths[first] + self.lengths[second])
    }

    fn near_in_length(&self, short: usize, long: usize) -> bool {
        long - short <= self.threshold.edits(short + long)
    }

    fn compare_all(&self, progress: &dyn Progress) {
        let count = self.texts.len();
        progress.start("comparing", count as u64);
        let pairs: Vec<_> = self.texts.par_iter().map(|text| LetterPairs::of(text)).collect();
        (0..count).into_par_iter().step_by(ROWS_PER_TILE).with_max_len(1).for_each(|first| {
            let rows = first..count.min(first + ROWS_PER_TILE);
            let mut scans =
                rows.clone().map(|row| (row, self.reach(row), Vec::new())).collect_vec();
            for start in (first..self.reach(rows.end - 1)).step_by(COLUMNS_PER_TILE) {
                for (row, reach, candidates) in &mut scans {
                    let columns = start.max(*row + 1)..(start + COLUMNS_PER_TILE).min(*reach);
                    self.sift(*row, columns, &pairs, candidates);
                }
            }
            scans.into_iter().for_each(|(row, _, candidates)| self.confirm(row, candidates));
            progress.advance(rows.len() as u64);
        });
    }

    /// The first row that is too long to be near this one.
    fn reach(&self, row: usize) -> usize {
        let fits = |&long: &usize| self.near_in_length(self.lengths[row], long);
        row + self.lengths[row..].partition_point(fits)
    }

    /// Adds the columns that neither profile rules out. The inner loop of a complete search.
    fn sift(
        &self,
        row: usize,
        columns: Range<usize>,
        pairs: &[LetterPairs],
        candidates: &mut Vec<usize>,
    ) {
        if columns.is_empty() {
            return;
        }
        let (edits, letters) = (self.edits(row, columns.end - 1), &self.letters[row]);
        let (mut passed, mut count) = ([0u32; COLUMNS_PER_TILE], 0);
        for (other, column) in self.letters[columns.clone()].iter().zip(columns) {
            // Without a branch, which the processor could not predict.
            passed[count % COLUMNS_PER_TILE] = column as u32;
            count += usize::from(letters.may_be_within(other, edits));
        }
        let passed = passed[..count].iter().map(|&column| column as usize);
        candidates.extend(passed.filter(|&column| pairs[row].may_be_within(&pairs[column], edits)));
    }

    fn compare_buckets(&self, progress: &dyn Progress) {
        progress.start("comparing", BANDS as u64);
        let index = GramIndex::new(&self.texts);
        (0..BANDS).into_par_iter().with_max_len(1).for_each(|band| {
            index.for_each_bucket(band, |rows| {
                self.compare_bucket(rows, |row, column| index.is_new_candidate(band, row, column));
            });
            progress.advance(1);
        });
    }

    fn compare_bucket(&self, rows: &[usize], is_candidate: impl Fn(usize, usize) -> bool) {
        // Copied side by side, because a bucket's rows lie all over memory.
        let bucket =
            rows.iter().map(|&row| (row, self.lengths[row], self.letters[row])).collect_vec();
        for (at, (row, length, letters)) in bucket.iter().enumerate() {
            let longer = &bucket[at + 1..];
            let reach = longer.partition_point(|(_, long, _)| self.near_in_length(*length, *long));
            let Some((_, longest, _)) = longer[..reach].last() else { continue };
            let edits = self.threshold.edits(length + longest);
            let alike =
                longer[..reach].iter().filter(|(.., other)| letters.may_be_within(other, edits));
            self.confirm(*row, alike.map(|it| it.0).filter(|&column| is_candidate(*row, column)));
        }
    }

    fn confirm(&self, row: usize, candidates: impl IntoIterator<Item = usize>) {
        let pattern = LazyCell::new(|| Pattern::new(self.texts[row]));
        for column in candidates {
            let (first, second) = (self.positions[row], self.positions[column]);
            if self.collector.wants(first, second)
                && pattern.within(self.texts[column], self.edits(row, column))
            {
                self.collector.near(first, second);
            }
        }
    }
}
