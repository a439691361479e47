//! Trains the sorters.

use std::collections::BTreeMap;

use anyhow::Result;
use clausekit_learner::{Features, LinearSettings};
use clausekit_records::{Clause, Progress};
use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{Sentence, embed};
use crate::profile::{Profile, Profiler};
use crate::sorter::Sorter;
use crate::wording::Wording;

const FOLDS: usize = 4;

pub struct Lessons<'a> {
    sentences: &'a [Sentence],
    features: Vec<Features>,
    rarities: BTreeMap<u32, f32>,
}

impl<'a> Lessons<'a> {
    pub fn new(sentences: &'a [Sentence], progress: &dyn Progress) -> Result<Self> {
        let clauses = sentences.iter().map(|sentence| &sentence.clause).collect_vec();
        let embeddings = embed(&clauses, progress)?;
        let mut wordings: Vec<_> = clauses.into_par_iter().map(Wording::of).collect();
        // Users' clauses often come without a heading.
        wordings.iter_mut().step_by(3).for_each(|wording| wording.heading.clear());
        let counts = wordings.iter().flat_map(|wording| wording.stems.iter().unique()).counts();
        let rarity =
            |(&stem, count): (&u32, usize)| (stem, (sentences.len() as f32 / count as f32).ln());
        let rarities = counts.into_iter().map(rarity).filter(|&(_, r)| r < Profiler::RARE);
        let features = wordings.iter().zip(embeddings.rows()).map(|(w, row)| w.features(row));
        Ok(Self { sentences, rarities: rarities.collect(), features: features.collect() })
    }

    /// Learns from the sentences that `uses` accepts.
    pub fn profiler(&self, uses: impl Fn(&Clause) -> bool) -> Profiler {
        let sorter = |labels_of: fn(&Sentence) -> Option<Vec<&str>>, settings| {
            let labelled = self.sentences.iter().zip(&self.features);
            let labelled =
                labelled.filter_map(|(s, row)| Some((s, row, labels_of(s)?))).collect_vec();
            let labels = labelled.iter().flat_map(|(.., labels)| labels.clone()).sorted().dedup();
            let used = labelled.iter().filter(|(sentence, ..)| uses(&sentence.clause));
            let examples = used.map(|(_, features, labels)| (*features, &labels[..])).collect_vec();
            Sorter::train(&labels.collect_vec(), &examples, settings)
        };
        let settings = |cost, min_count, favour_telling| LinearSettings {
            cost,
            min_count,
            favour_telling,
            ..Default::default()
        };
        Profiler {
            functions: sorter(Sentence::functions, settings(10.0, 20, false)),
            types: sorter(Sentence::types, settings(3.0, 6, false)),
            categories: sorter(Sentence::categories, settings(3.0, 6, true)),
            rarities: self.rarities.clone(),
        }
    }

    /// Profiles each clause as if its document were new, by sorters that learnt nothing from it.
    pub fn held_out_profiles(
        &self,
        clauses: &[&Clause],
        progress: &dyn Progress,
    ) -> Result<Vec<Profile>> {
        let without = |fold| self.profiler(|clause| fold_of(clause) != Some(fold));
        let (profilers, embeddings) =
            ((0..FOLDS).map(without).collect_vec(), embed(clauses, progress)?);
        let profiles = clauses.par_iter().enumerate().map(|(index, clause)| {
            profilers[fold_of(clause).unwrap_or(0)]
                .profile(&Wording::of(clause), embeddings.row(index))
        });
        Ok(profiles.collect())
    }
}

/// Sentences that were written for training have no document, and are always learnt.
fn fold_of(clause: &Clause) -> Option<usize> {
    Some(xxh3_64(clause.doc.as_ref()?.as_bytes()) as usize % FOLDS)
}

impl Sentence {
    fn functions(&self) -> Option<Vec<&str>> {
        let functions = self.functions.as_ref()?.iter().map(String::as_str);
        Some(functions.filter(|function| !function.ends_with("/other")).collect())
    }

    fn types(&self) -> Option<Vec<&str>> {
        let types =
            self.functions.as_ref()?.iter().filter_map(|function| function.split('/').next());
        Some(types.unique().collect())
    }

    fn categories(&self) -> Option<Vec<&str>> {
        Some(self.categories.as_ref()?.iter().map(String::as_str).collect())
    }
}
