//! nDCG, recall, MRR and MAP of one ranking, as trec_eval computes them.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use clausekit_records::Hit;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::qrels::comparable;
use crate::{Grades, share};

pub struct Measures {
    /// The ranks at which nDCG and recall are taken.
    pub cutoffs: Vec<usize>,
    /// The least grade that is relevant. nDCG gains the grades themselves.
    pub relevant: i32,
    /// Leaves hits without a grade out of the ranking.
    pub judged_only: bool,
}

impl Measures {
    pub fn names(&self) -> Vec<String> {
        let at = |measure| self.cutoffs.iter().map(move |cutoff| format!("{measure}@{cutoff}"));
        at("ndcg").chain(at("recall")).chain(["mrr".into(), "map".into()]).collect()
    }

    /// The figures, in the order of [`names`](Self::names).
    pub fn of(&self, hits: &[Hit], grades: &Grades) -> Result<Vec<f64>> {
        let found = self.ranked_grades(hits, grades)?;
        let ideal =
            grades.values().copied().filter(|&grade| grade > 0).sorted_by_key(|&it| Reverse(it));
        let ideal = ideal.collect_vec();
        let relevant = ideal.iter().filter(|&&grade| grade >= self.relevant).count();
        let ranks =
            found.iter().positions(|&grade| grade >= self.relevant).map(|at| at + 1).collect_vec();

        let ndcg = |&cutoff: &usize| match ideal.is_empty() {
            true => 0.0,
            false => discounted_gain(&found, cutoff) / discounted_gain(&ideal, cutoff),
        };
        let recall = |cutoff| share(ranks.partition_point(|rank| rank <= cutoff), relevant);
        let reciprocal_rank = ranks.first().map_or(0.0, |&rank| share(1, rank));
        let precisions: f64 = ranks.iter().zip(1..).map(|(&rank, seen)| share(seen, rank)).sum();
        let at_cutoffs = self.cutoffs.iter().map(ndcg).chain(self.cutoffs.iter().map(recall));
        Ok(at_cutoffs.chain([reciprocal_rank, precisions / relevant.max(1) as f64]).collect())
    }

    fn ranked_grades(&self, hits: &[Hit], grades: &Grades) -> Result<Vec<i32>> {
        let mut seen = FxHashSet::with_capacity_and_hasher(hits.len(), Default::default());
        if let Some(hit) = hits.iter().find(|hit| !seen.insert(&hit.id)) {
            bail!("the id {:?} is among the hits twice, and judgments go by id alone", hit.id);
        }
        // trec_eval takes a negative grade for no judgment.
        let judged = in_rank_order(hits)
            .map(|hit| grades.get(&comparable(&hit.id)).copied().filter(|&grade| grade >= 0));
        Ok(judged
            .filter_map(|grade| if self.judged_only { grade } else { grade.or(Some(0)) })
            .collect())
    }
}

/// Each corpus's hits stay in their listed order, because those below `rerank --depth` keep scores
/// on another scale. Corpora merge by score, and ties go by id, descending, as in trec_eval.
fn in_rank_order(hits: &[Hit]) -> impl Iterator<Item = &Hit> {
    // trec_eval holds scores in single precision.
    fn key(hit: &Hit) -> (f32, &str) {
        (hit.score as f32, &hit.id)
    }
    let corpora = hits.iter().map(|hit| &hit.corpus).dedup().unique().map(|corpus| {
        let mut list = hits.iter().filter(|hit| hit.corpus == *corpus).collect_vec();
        let ties = list.chunk_by_mut(|a, b| key(a).0 == key(b).0);
        ties.for_each(|tie| tie.sort_by_key(|hit| Reverse(&hit.id)));
        list
    });
    corpora.kmerge_by(|a, b| key(a) > key(b))
}

fn discounted_gain(grades: &[i32], cutoff: usize) -> f64 {
    let ranked = grades.iter().take(cutoff).zip(2..).filter(|(grade, _)| **grade > 0);
    ranked.map(|(&grade, place)| f64::from(grade) / f64::from(place).log2()).sum()
}
