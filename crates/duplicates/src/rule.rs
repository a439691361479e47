//! Which texts go, and for which.

use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use clausekit_difference::essence;
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use crate::clusters::Distinct;
use crate::ratio::length;
use crate::search::Collector;
use crate::{Search, Threshold, clusters};

#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// A text goes only for one that is itself near and has the same [`essence`].
    SameMeaning(Threshold),
    /// The paper's: one text stays of each connected cluster.
    Plain(Threshold),
}

impl Rule {
    /// For each text, the position of the one that stays for it, which may be its own.
    /// The longest in code points stays, then the earliest.
    pub fn keepers(self, texts: &[&str], progress: &dyn Progress) -> Vec<usize> {
        let groups = match self {
            Self::SameMeaning(_) => essences(texts, progress),
            Self::Plain(threshold) => {
                let firsts = clusters(texts, threshold, Search::Automatic, progress);
                firsts.into_iter().map(|first| first as u128).collect()
            }
        };
        let rank = |at: usize| (groups[at], Reverse(length(texts[at])), at);
        let ranked = (0..texts.len()).map(rank).sorted_unstable().collect_vec();
        let mut keepers = vec![0; texts.len()];
        for group in ranked.chunk_by(|a, b| a.0 == b.0) {
            let mut kept: Vec<usize> = Vec::new();
            for &(.., at) in group {
                let keeper = kept.iter().copied().find(|&keeper| match self {
                    Self::SameMeaning(threshold) => threshold.joins(texts[keeper], texts[at]),
                    Self::Plain(_) => true,
                });
                kept.extend(keeper.is_none().then_some(at));
                keepers[at] = keeper.unwrap_or(at);
            }
        }
        keepers
    }

    /// For each text, the position of the first of `others` that it duplicates, with no chains.
    pub fn found_among(
        self,
        texts: &[&str],
        others: &[&str],
        progress: &dyn Progress,
    ) -> Vec<Option<usize>> {
        match self {
            Self::SameMeaning(threshold) => {
                let holders = essences(others, progress).into_iter().zip(0..).into_group_map();
                let found = |(essence, text): (u128, &&str)| {
                    let mut holders = holders.get(&essence)?.iter().copied();
                    holders.find(|&other: &usize| threshold.joins(others[other], text))
                };
                essences(texts, progress).into_par_iter().zip(texts).map(found).collect()
            }
            Self::Plain(threshold) => first_near(texts, others, threshold, progress),
        }
    }
}

fn essences(texts: &[&str], progress: &dyn Progress) -> Vec<u128> {
    progress.start("reading clauses", texts.len() as u64);
    let batches = texts.par_chunks(1024).inspect(|batch| progress.advance(batch.len() as u64));
    batches
        .flat_map_iter(|batch| batch.iter().map(|text| xxh3_128(essence(text).as_bytes())))
        .collect()
}

fn first_near(
    texts: &[&str],
    others: &[&str],
    threshold: Threshold,
    progress: &dyn Progress,
) -> Vec<Option<usize>> {
    let (texts, others) = (Distinct::of(texts), Distinct::of(others));
    let firsts = texts.texts.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let nearest = FirstOther(firsts);
    let both = [&texts.texts[..], &others.texts[..]].concat();
    Search::Automatic.run(&both, threshold, &nearest, progress);
    let position = |&text: &usize| others.firsts.get(nearest.0[text].load(Relaxed)).copied();
    texts.indices.iter().map(position).collect()
}

/// The first near other of each text, in a search over the texts followed by the others.
struct FirstOther(Vec<AtomicUsize>);

impl FirstOther {
    fn sides(&self, first: usize, second: usize) -> Option<(&AtomicUsize, usize)> {
        Some((self.0.get(first.min(second))?, first.max(second).checked_sub(self.0.len())?))
    }
}

impl Collector for FirstOther {
    fn wants(&self, first: usize, second: usize) -> bool {
        self.sides(first, second).is_some_and(|(known, other)| other < known.load(Relaxed))
    }

    fn near(&self, first: usize, second: usize) {
        if let Some((known, other)) = self.sides(first, second) {
            known.fetch_min(other, Relaxed);
        }
    }
}
