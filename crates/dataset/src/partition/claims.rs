//! Which split has each cluster of near-duplicate clauses.

use clausekit_duplicates::{Search, Threshold, clusters};
use clausekit_records::{Match, Progress};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Split;

pub(super) struct Claims {
    /// For each match, the clusters of its clauses.
    pub clusters: Vec<Vec<usize>>,
    /// For each cluster, whether train, dev and test hold it.
    holders: Vec<[bool; 3]>,
}

impl Claims {
    pub fn new(matches: &[Match], fixed: &[(Split, Match)], progress: &dyn Progress) -> Self {
        let everything = || matches.iter().chain(fixed.iter().map(|(_, pair)| pair));
        let clauses = || everything().flat_map(|found| &found.clauses);
        let texts = clauses().map(|clause| &*clause.text).unique().collect_vec();
        let numbers: FxHashMap<_, _> = texts.iter().copied().zip(0..).collect();
        let mut sets = Sets(clusters(&texts, Threshold::PAPER, Search::Complete, progress));
        // A stored clause may have been anonymised otherwise than it is today.
        let mut first_texts = FxHashMap::default();
        for clause in clauses() {
            let text = numbers[&*clause.text];
            sets.join(text, *first_texts.entry((&clause.corpus, &clause.id)).or_insert(text));
        }
        let clusters_of = |found: &Match| {
            found.clauses.iter().map(|c| sets.find(numbers[&*c.text])).collect_vec()
        };
        let mut clusters = everything().map(clusters_of).collect_vec();
        let mut holders = vec![[false; 3]; texts.len()];
        for ((split, _), held) in fixed.iter().zip(clusters.split_off(matches.len())) {
            held.into_iter().for_each(|cluster| holders[cluster][*split as usize] = true);
        }
        Self { clusters, holders }
    }

    pub fn cluster_count(&self) -> usize {
        self.holders.len()
    }

    /// The splits that hold a cluster of this match.
    pub fn holders(&self, index: usize) -> impl Iterator<Item = Split> {
        let holds = move |split: &Split| {
            self.clusters[index].iter().any(|&c| self.holders[c][*split as usize])
        };
        Split::ALL.into_iter().filter(holds)
    }

    /// False if another split came first.
    pub fn claim(&mut self, index: usize, split: Split) -> bool {
        let is_free = self.holders(index).all(|holder| holder == split);
        if is_free {
            self.clusters[index].iter().for_each(|&c| self.holders[c][split as usize] = true);
        }
        is_free
    }
}

/// Disjoint sets of numbers: each points to a smaller one of its set, or to itself.
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        self.0[first.max(second)] = first.min(second);
    }
}
