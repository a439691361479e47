//! Splitting by document. Matches tie nearly all documents together, so some must go: a local
//! search looks for the sharing out of documents that keeps the most, in the wanted proportions.

use anyhow::{Context, Result, ensure};
use clausekit_records::{Clause, Match};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::Split;

const TRIES_PER_DOCUMENT: usize = 100;

struct Search {
    /// For each match, its documents; and the reverse.
    documents: Vec<Vec<usize>>,
    matches: Vec<Vec<usize>>,
    places: Vec<Split>,
    /// The matches that lie wholly in each split.
    counts: [usize; 3],
}

pub(super) fn propose(
    matches: &[Match],
    fixed: &[(Split, Match)],
    wanted: [usize; 3],
    seed: u64,
) -> Result<Vec<Option<Split>>> {
    let mut numbers = FxHashMap::default();
    let mut number = |clause| {
        let next = numbers.len();
        Ok(*numbers.entry(document(clause)?).or_insert(next))
    };
    let documents = matches.iter().map(|found| found.clauses.iter().map(&mut number).collect());
    let documents = documents.collect::<Result<_>>()?;
    let mut search = Search::new(documents, numbers.len());
    let mut is_fixed = vec![false; numbers.len()];
    for (name, split) in fixed_documents(fixed)? {
        if let Some(&document) = numbers.get(&name) {
            search.put(document, split);
            is_fixed[document] = true;
        }
    }
    search.improve(&is_fixed, wanted, seed);
    Ok((0..matches.len()).map(|index| search.place(index)).collect())
}

fn document(clause: &Clause) -> Result<(&str, &str)> {
    let missing = || format!("the clause {:?} has no \"doc\", which --by doc needs", clause.id);
    Ok((&clause.corpus, clause.doc.as_deref().with_context(missing)?))
}

fn fixed_documents(fixed: &[(Split, Match)]) -> Result<FxHashMap<(&str, &str), Split>> {
    let mut places = FxHashMap::default();
    for (split, pair) in fixed {
        for clause in &pair.clauses {
            ensure!(
                places.insert(document(clause)?, *split).is_none_or(|known| known == *split),
                "labelling began on splits that share documents, so --by doc cannot keep them apart"
            );
        }
    }
    Ok(places)
}

impl Search {
    fn new(mut documents: Vec<Vec<usize>>, count: usize) -> Self {
        let mut matches = vec![Vec::new(); count];
        for (index, documents) in documents.iter_mut().enumerate() {
            *documents = documents.iter().copied().unique().collect();
            documents.iter().for_each(|&document| matches[document].push(index));
        }
        Self {
            counts: [documents.len(), 0, 0],
            documents,
            matches,
            places: vec![Split::Train; count],
        }
    }

    /// Tries moving one document, or all those of one match, and keeps the moves that help.
    fn improve(&mut self, is_fixed: &[bool], wanted: [usize; 3], seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pick = |count: usize| random.random_range(0..count as u64) as usize;
        for _ in 0..TRIES_PER_DOCUMENT * self.places.len() {
            let (document, split) = (pick(self.places.len()), Split::ALL[pick(3)]);
            let mut moved = match pick(2) {
                0 => vec![document],
                _ => self.documents[self.matches[document][pick(self.matches[document].len())]]
                    .clone(),
            };
            moved.retain(|&document| !is_fixed[document]);
            let before = self.shortfall(wanted);
            let homes = moved.iter().map(|&document| self.put(document, split)).collect_vec();
            if self.shortfall(wanted) >= before {
                moved
                    .into_iter()
                    .zip(homes)
                    .for_each(|(document, home)| _ = self.put(document, home));
            }
        }
    }

    /// Squared, so that the split furthest from its size counts most.
    fn shortfall(&self, wanted: [usize; 3]) -> f64 {
        let ratios = wanted
            .iter()
            .zip(self.counts)
            .map(|(&wanted, count)| wanted as f64 / (count as f64 + 0.1));
        ratios.map(|ratio| ratio * ratio).sum()
    }

    /// Gives the split that the document was in.
    fn put(&mut self, document: usize, split: Split) -> Split {
        let before = self.counts_around(document);
        let home = std::mem::replace(&mut self.places[document], split);
        let after = self.counts_around(document);
        self.counts =
            std::array::from_fn(|split| self.counts[split] + after[split] - before[split]);
        home
    }

    fn counts_around(&self, document: usize) -> [usize; 3] {
        let mut counts = [0; 3];
        let places = self.matches[document].iter().filter_map(|&index| self.place(index));
        places.for_each(|split| counts[split as usize] += 1);
        counts
    }

    fn place(&self, index: usize) -> Option<Split> {
        self.documents[index].iter().map(|&document| self.places[document]).all_equal_value().ok()
    }
}
