//! Connected clusters of near texts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use clausekit_records::Progress;
use rustc_hash::FxHashMap;

use crate::search::Collector;
use crate::{Search, Threshold};

/// For each text, the position of the first text of its cluster. Two texts are in one cluster when
/// a chain of near pairs joins them.
pub fn clusters(
    texts: &[&str],
    threshold: Threshold,
    search: Search,
    progress: &dyn Progress,
) -> Vec<usize> {
    let distinct = Distinct::of(texts);
    let forest = Forest((0..distinct.texts.len()).map(AtomicUsize::new).collect());
    search.run(&distinct.texts, threshold, &forest, progress);
    distinct.indices.iter().map(|&index| distinct.firsts[forest.root(index)]).collect()
}

/// Texts without their exact copies, in the order of first appearance.
pub(crate) struct Distinct<'a> {
    pub texts: Vec<&'a str>,
    /// Where each distinct text first appears.
    pub firsts: Vec<usize>,
    /// Which distinct text each of the original ones is.
    pub indices: Vec<usize>,
}

impl<'a> Distinct<'a> {
    pub fn of(all: &[&'a str]) -> Self {
        let (mut texts, mut firsts, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        let index = |(position, &text)| {
            *known.entry(text).or_insert_with(|| {
                texts.push(text);
                firsts.push(position);
                texts.len() - 1
            })
        };
        let indices = all.iter().enumerate().map(index).collect();
        Self { texts, firsts, indices }
    }
}

/// Union-find that threads share. A parent is always smaller than its child, so a cluster's root
/// is its first text whatever the order of the joins.
struct Forest(Vec<AtomicUsize>);

impl Forest {
    fn root(&self, mut node: usize) -> usize {
        loop {
            let parent = self.0[node].load(Relaxed);
            let grandparent = self.0[parent].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[node].fetch_min(grandparent, Relaxed);
            node = grandparent;
        }
    }
}

impl Collector for Forest {
    fn wants(&self, first: usize, second: usize) -> bool {
        self.root(first) != self.root(second)
    }

    fn near(&self, first: usize, second: usize) {
        loop {
            let (first, second) = (self.root(first), self.root(second));
            let (low, high) = (first.min(second), first.max(second));
            if low == high || self.0[high].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use clausekit_records::Silent;
    use itertools::Itertools;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Families of texts of many lengths, each member a few edits from an earlier one.
    fn families(most_edits: f64) -> Vec<String> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let signs = "abcdefghij  é₹क😀".chars().collect_vec();
        let mut texts: Vec<Vec<char>> = Vec::new();
        for _ in 0..600 {
            let fresh =
                (0..random.random_range(0..300)).map(|_| *signs.choose(&mut random).unwrap());
            let fresh = fresh.collect();
            let mut text = texts
                .choose(&mut random)
                .filter(|_| !texts.len().is_multiple_of(4))
                .cloned()
                .unwrap_or(fresh);
            for _ in 0..(text.len() as f64 * random.random_range(0.0..most_edits)) as usize {
                let at = random.random_range(0..text.len());
                match random.random_bool(0.5) {
                    true => _ = text.remove(at),
                    false => text.insert(at, *signs.choose(&mut random).unwrap()),
                }
            }
            texts.push(text);
        }
        texts.into_iter().map(String::from_iter).collect()
    }

    fn by_comparing_all(texts: &[&str], threshold: f64) -> Vec<usize> {
        let mut firsts = (0..texts.len()).collect_vec();
        for b in 0..texts.len() {
            for a in (0..b).filter(|&a| crate::ratio(texts[a], texts[b]) >= threshold - 1e-9) {
                let (low, high) = (firsts[a].min(firsts[b]), firsts[a].max(firsts[b]));
                firsts.iter_mut().filter(|first| **first == high).for_each(|first| *first = low);
            }
        }
        firsts
    }

    #[test]
    fn a_complete_search_equals_comparing_all_pairs() {
        let texts = families(0.35);
        let texts = texts.iter().map(String::as_str).collect_vec();
        for threshold in [0.0, 72.5, 90.0, 100.0] {
            let found = clusters(&texts, Threshold(threshold), Search::Complete, &Silent);
            assert_eq!(found, by_comparing_all(&texts, threshold), "at {threshold}");
        }
    }

    #[test]
    fn the_index_finds_the_same_clusters() {
        let texts = families(0.08);
        let texts = texts.iter().map(String::as_str).collect_vec();
        let found = clusters(&texts, Threshold::PAPER, Search::Indexed, &Silent);
        assert_eq!(found, by_comparing_all(&texts, 90.0));
        assert!(found.iter().unique().count() < texts.len() / 2);
    }

    #[test]
    fn a_ratio_of_exactly_the_threshold_is_near() {
        let texts = ["abcdefghij", "abcdefghiX", "abcdefgYYj"];
        assert_eq!(clusters(&texts, Threshold::PAPER, Search::Complete, &Silent), [0, 0, 2]);
    }
}
