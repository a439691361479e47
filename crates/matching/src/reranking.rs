//! New scores for the top of each ranking, and groups across its corpora.

use anyhow::Result;
use clausekit_records::{Clause, Corpora, Group, Name, Progress, Ranking, short_score};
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
        for Work { ranking, .. } in &mut works {
            if let Some(clause_type) = scorer.clause_type(&ranking.query) {
                ranking.other.insert("clause_type".into(), clause_type.into());
            }
        }
        let works = works.into_par_iter().zip(ranges);
        Ok(works.map(|(work, range)| self.put_together(work, &scores[range])).collect())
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

    fn put_together(&self, mut work: Work<'a>, scores: &[f32]) -> Ranking {
        let rescored = if self.skips_query(&work) { 0 } else { self.options.depth };
        let count = work.lists.iter().map(|list| list.len().min(rescored)).sum();
        let (mut to_query, grid) = (scores[..count].iter(), &scores[count..]);
        let groups = self.options.across.map(|_| self.groups(&work, grid));
        for list in &mut work.lists {
            let top = list.len().min(rescored);
            for (candidate, &score) in list[..top].iter_mut().zip(&mut to_query) {
                candidate.hit.score = short_score(score);
            }
            list[..top].sort_by(|a, b| b.hit.score.total_cmp(&a.hit.score));
        }
        let hits = work.lists.into_iter().flatten().map(|candidate| candidate.hit).collect();
        Ranking { by: self.options.name.clone(), hits, groups, ..work.ranking }
    }

    fn groups(&self, work: &Work, scores: &[f32]) -> Vec<Group> {
        if work.partners.is_empty() {
            return Vec::new();
        }
        let lists = self.grid_lists(work);
        let grid = Grid { sizes: lists.iter().map(Vec::len).collect(), scores };
        let group = |(members, score): (Vec<usize>, f32)| {
            let hits = members.into_iter().zip(&lists).skip(lists.len() - work.partners.len());
            let ids = hits.map(|(member, list)| {
                (Name::new(&list[member].corpus), Name::new(&list[member].id))
            });
            Group { ids: ids.collect(), score: short_score(score) }
        };
        grid.best_groups(self.options.beam).into_iter().map(group).collect()
    }
}
