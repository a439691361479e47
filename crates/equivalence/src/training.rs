//! How the shipped model is made.

use std::collections::BTreeMap;

use anyhow::Result;
use clausekit_encoder::{DEFAULT_EMBEDDER, Embedder, Matrix, Precision};
use clausekit_learner::{
    Example, Features, Linear, LinearSettings, Table, TreeSettings, Trees, folds,
};
use clausekit_records::{Clause, Progress};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;

use crate::Model;
use crate::comparison::{Row, WIDTH, compare};
use crate::model::Comparer;
use crate::profile::{Profile, Profiler};
use crate::sorter::Sorter;
use crate::wording::Wording;

const FOLDS: usize = 4;

/// A clause with what is known of it. An empty list says that it has none of the labels.
#[derive(Deserialize)]
pub struct Sentence {
    pub clause: Clause,
    /// Each is `type/function`, or `type/other`.
    pub functions: Option<Vec<String>>,
    pub categories: Option<Vec<String>>,
}

pub struct Lessons<'a> {
    sentences: &'a [Sentence],
    features: Vec<Features>,
    rarities: BTreeMap<u32, f32>,
}

pub fn embed(clauses: &[&Clause], progress: &dyn Progress) -> Result<Matrix> {
    let embedder = Embedder::load(DEFAULT_EMBEDDER, Precision::Int8, progress)?;
    Ok(embedder.embed(&clauses.iter().map(|clause| &clause.text).collect_vec(), progress)?.vectors)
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
        Ok(Self {
            sentences,
            rarities: counts.into_iter().map(rarity).filter(|&(_, r)| r < Profiler::RARE).collect(),
            features: wordings
                .iter()
                .zip(embeddings.rows())
                .map(|(w, row)| w.features(row))
                .collect(),
        })
    }

    /// Learns from the sentences that `uses` accepts.
    pub fn profiler(&self, uses: impl Fn(&Clause) -> bool) -> Profiler {
        let sorter = |labels_of: &dyn Fn(&Sentence) -> Option<Vec<String>>, cost, min_count| {
            let labelled = self.sentences.iter().zip(&self.features);
            let labelled = labelled
                .filter_map(|(s, features)| Some((s, features, labels_of(s)?)))
                .collect_vec();
            let labels = labelled
                .iter()
                .flat_map(|(.., labels)| labels)
                .sorted()
                .dedup()
                .cloned()
                .collect_vec();
            let used = labelled.iter().filter(|(sentence, ..)| uses(&sentence.clause));
            let examples = used.map(|(_, features, labels)| (*features, &labels[..])).collect_vec();
            Sorter::train(&labels, &examples, cost, min_count)
        };
        let functions = |sentence: &Sentence| {
            Some(
                sentence
                    .functions
                    .as_ref()?
                    .iter()
                    .filter(|f| !f.ends_with("/other"))
                    .cloned()
                    .collect(),
            )
        };
        let types = |sentence: &Sentence| {
            let types = sentence.functions.as_ref()?.iter().filter_map(|f| f.split('/').next());
            Some(types.unique().map(str::to_owned).collect())
        };
        Profiler {
            functions: sorter(&functions, knob("C1", 10.0), 6),
            types: sorter(&types, knob("C2", 3.0), 4),
            categories: sorter(&|sentence| sentence.categories.clone(), knob("C3", 3.0), 6),
            rarities: self.rarities.clone(),
        }
    }

    /// Compares each pair as if its documents were new: each clause is profiled by sorters that
    /// learnt nothing from its document.
    pub fn held_out_rows(
        &self,
        pairs: &[[&Clause; 2]],
        progress: &dyn Progress,
    ) -> Result<Vec<Row>> {
        let clauses = pairs.as_flattened();
        let all =
            self.sentences.iter().map(|sentence| &sentence.clause).chain(clauses.iter().copied());
        let documents = all.filter_map(|clause| clause.doc.as_ref()).collect_vec();
        let fold_of: BTreeMap<_, _> =
            documents.iter().copied().zip(folds(&documents, FOLDS)).collect();
        let fold_of = |clause: &Clause| clause.doc.as_ref().map(|doc| fold_of[doc]);
        let profilers =
            (0..FOLDS).map(|fold| self.profiler(|clause| fold_of(clause) != Some(fold)));
        let (profilers, embeddings) = (profilers.collect_vec(), embed(clauses, progress)?);
        let profile = |index: usize| -> Profile {
            let profiler = &profilers[fold_of(clauses[index]).unwrap_or(0)];
            profiler.profile(&Wording::of(clauses[index]), embeddings.row(index))
        };
        Ok((0..pairs.len())
            .into_par_iter()
            .map(|n| compare(&profile(2 * n), &profile(2 * n + 1)))
            .collect())
    }
}

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// A pair, how far it is equivalent (0 to 1), and how much it counts.
#[derive(Deserialize)]
pub struct Pair {
    pub clauses: [Clause; 2],
    pub target: f32,
    pub weight: f32,
}

pub fn comparer(rows: &[Row], pairs: &[Pair], progress: &dyn Progress) -> Comparer {
    let features_of = |row: &Row| {
        let mut features = Features::default();
        features.add_vector("comparison", row.iter().copied());
        features
    };
    let (features, mut examples, mut table) =
        (rows.iter().map(features_of).collect_vec(), vec![], Table::default());
    for (row, features, pair) in itertools::izip!(rows, &features, pairs) {
        table.push(row, pair.target, pair.weight);
        let shares = [(true, pair.target), (false, 1.0 - pair.target)];
        for (holds, share) in shares.into_iter().filter(|&(_, share)| share > 0.0) {
            examples
                .push(Example { weight: share * pair.weight, ..Example::binary(features, holds) });
        }
    }
    // Read out as plain weights, which are many times faster to apply than hashed ones.
    let linear = Linear::train(&examples, &LinearSettings::default());
    let bias = linear.logit(&Features::default());
    let unit = |column| std::array::from_fn(|n| f32::from(n == column));
    let weights =
        (0..WIDTH).map(|column| linear.logit(&features_of(&unit(column))) - bias).collect();
    let settings = TreeSettings {
        trees: 120,
        depth: 3,
        learning_rate: 0.07,
        min_leaf: 3.0,
        ..Default::default()
    };
    Comparer { weights, bias, trees: Trees::train(&table, &settings, progress) }
}

pub fn model(lessons: &Lessons, comparer: Comparer) -> Model {
    let (embedder, profiler) = (DEFAULT_EMBEDDER.into(), lessons.profiler(|_| true));
    Model { threshold: 0.5, embedder, profiler, comparer, adapter: None }
}
