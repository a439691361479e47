//! New scores for the top of each ranking, and groups across its corpora.

use std::iter::zip;
use std::ops::Range;

use anyhow::Result;
use clausekit_records::{Clause, Corpora, Group, Hit, Name, Progress, Ranking, short_score};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::candidates::{self, Candidate, Place};
use crate::groups::{self, Grid};
use crate::{Across, Scorer};

pub struct Options {
    /// What the rankings' `by` becomes.
    pub name: String,
    pub depth: usize,
    pub across: Option<Across>,
    pub beam: usize,
    /// Passes over hits that an earlier query's best group holds.
    pub exclusive: bool,
    /// Orders hits and groups by `priority`, for scores that are probabilities.
    pub prefer_category: bool,
}

/// A clause has many near equivalents, and a lawyer would pick the one filed under its category. A
/// category that is unlikely to be shared, as for most clauses, leaves the order to the score.
fn priority(score: f32, shared_category: f32) -> f32 {
    score.max(f32::MIN_POSITIVE).ln() + 4.0 * (shared_category / 0.12).ln_1p()
}

pub struct Reranker<'a> {
    corpora: &'a Corpora,
    options: Options,
    held: FxHashSet<Place>,
}

/// A ranking taken apart. Its edges are those from the query to each list's top, or else a grid.
struct Work<'a> {
    ranking: Ranking,
    lists: Vec<Vec<Candidate<'a>>>,
    /// The lists that groups draw on.
    partners: Vec<usize>,
}

impl<'a> Reranker<'a> {
    pub fn new(corpora: &'a Corpora, options: Options) -> Self {
        Self { corpora, options, held: FxHashSet::default() }
    }

    /// Takes the rankings of one run in order, a batch at a time.
    pub fn rerank(
        &mut self,
        rankings: Vec<Ranking>,
        scorer: &mut dyn Scorer,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        if !self.options.exclusive {
            return self.rerank_together(rankings, scorer, progress);
        }
        let mut reranked = Vec::new();
        for ranking in rankings {
            let ranking = self.rerank_together(vec![ranking], scorer, progress)?.remove(0);
            let best = match &ranking.groups {
                Some(groups) => groups.iter().take(1).flat_map(|group| &group.ids).collect_vec(),
                None => ranking
                    .hits
                    .iter()
                    .map(|hit| (&hit.corpus, &hit.id))
                    .unique_by(|hit| hit.0)
                    .collect(),
            };
            for (corpus, id) in best {
                self.held.insert(self.corpora.locate(corpus, id)?);
            }
            reranked.push(ranking);
        }
        Ok(reranked)
    }

    fn rerank_together(
        &self,
        rankings: Vec<Ranking>,
        scorer: &mut dyn Scorer,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        let works: Vec<_> =
            rankings.into_par_iter().map(|ranking| self.take_apart(ranking)).collect();
        let mut works: Vec<Work> = works.into_iter().try_collect()?;
        let (mut edges, mut ranges) = (Vec::new(), Vec::new());
        for work in &works {
            let start = edges.len();
            self.add_edges(work, &mut edges);
            ranges.push(start..edges.len());
        }
        let scores = scorer.score(&edges, progress)?;
        let priorities = match self.options.prefer_category {
            true => {
                zip(&scores, scorer.shared_category(&edges)).map(|(&s, c)| priority(s, c)).collect()
            }
            false => scores.clone(),
        };
        for Work { ranking, .. } in &mut works {
            if let Some(clause_type) = scorer.clause_type(&ranking.query) {
                ranking.other.insert("clause_type".into(), clause_type.into());
            }
        }
        let works = works.into_par_iter().zip(ranges);
        let put_together = |(work, at): (_, Range<usize>)| {
            self.put_together(work, &scores[at.clone()], &priorities[at])
        };
        Ok(works.map(put_together).collect())
    }

    fn take_apart(&self, mut ranking: Ranking) -> Result<Work<'a>> {
        let hits = std::mem::take(&mut ranking.hits);
        let mut lists = candidates::by_corpus(self.corpora, &ranking.query, hits)?;
        let mut partners = Vec::new();
        let mut itself = None;
        if self.options.across.is_some() {
            partners = self.corpora.partners(&ranking.query);
            itself = candidates::place_of(self.corpora, &ranking.query);
        }
        for list in &mut lists {
            list.retain(|candidate| {
                !self.held.contains(&candidate.place) && Some(candidate.place) != itself
            });
        }
        Ok(Work { ranking, lists, partners })
    }

    /// The paper's way never looks at the query, once there are hits to compare with each other.
    fn skips_query(&self, work: &Work) -> bool {
        self.options.across == Some(Across::Hits) && work.partners.len() > 1
    }

    fn top<'w>(&self, list: &'w [Candidate<'a>]) -> &'w [Candidate<'a>] {
        &list[..list.len().min(self.options.depth)]
    }

    /// The lists of the grid: the query alone, where it takes part, then each partner's top.
    fn grid_lists<'w>(&self, work: &'w Work<'a>) -> Vec<Vec<&'w Clause>> {
        let query = (!self.skips_query(work)).then(|| vec![&work.ranking.query]);
        let clauses =
            |&corpus: &usize| self.top(&work.lists[corpus]).iter().map(|c| c.clause).collect();
        query.into_iter().chain(work.partners.iter().map(clauses)).collect()
    }

    fn add_edges<'w>(&self, work: &'w Work<'a>, edges: &mut Vec<[&'w Clause; 2]>) {
        if !self.skips_query(work) {
            let hits = work.lists.iter().flat_map(|list| self.top(list));
            edges.extend(hits.map(|candidate| [&work.ranking.query, candidate.clause]));
        }
        edges.extend(groups::edges(&self.grid_lists(work)));
    }

    fn put_together(&self, work: Work<'a>, scores: &[f32], priorities: &[f32]) -> Ranking {
        let rescored = if self.skips_query(&work) { 0 } else { self.options.depth };
        let count = work.lists.iter().map(|list| list.len().min(rescored)).sum();
        let groups =
            self.options.across.map(|_| self.groups(&work, &scores[count..], &priorities[count..]));
        let (mut to_query, mut hits) = (zip(scores, priorities), Vec::new());
        for list in work.lists {
            let mut list = list.into_iter().map(|candidate| candidate.hit);
            let top = list.by_ref().take(rescored).zip(&mut to_query);
            let top = top.sorted_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
            hits.extend(top.map(|(hit, (&score, _))| Hit { score: short_score(score), ..hit }));
            hits.extend(list);
        }
        Ranking { by: self.options.name.clone(), hits, groups, ..work.ranking }
    }

    fn groups(&self, work: &Work, scores: &[f32], priorities: &[f32]) -> Vec<Group> {
        if work.partners.is_empty() {
            return Vec::new();
        }
        let lists = self.grid_lists(work);
        let [scores, priorities] = [scores, priorities]
            .map(|scores| Grid { sizes: lists.iter().map(Vec::len).collect(), scores });
        let group = |(members, priority): (Vec<usize>, f32)| {
            let hits = zip(&members, &lists).skip(lists.len() - work.partners.len());
            let ids = hits.map(|(&member, list)| {
                (Name::new(&list[member].corpus), Name::new(&list[member].id))
            });
            Group {
                ids: ids.collect(),
                score: short_score(scores.mean(&members)),
                priority: self.options.prefer_category.then(|| short_score(priority)),
            }
        };
        priorities.best_groups(self.options.beam).into_iter().map(group).collect()
    }
}
