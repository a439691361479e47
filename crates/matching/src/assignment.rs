//! Which query gets which clauses.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use anyhow::Result;
use clausekit_records::{Clause, Corpora, Fields, Group, Match, Ranking};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::json;

use crate::candidates::{self, Place};

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// The highest priority claims first; of equal ones, the earlier query.
    BestFirst,
    AsRead,
}

/// A query and what it would take, with no more of its ranking than that.
pub struct Claimant {
    query: Clause,
    place: Option<Place>,
    other: Fields,
    wishes: Wishes,
}

/// Each list is best first.
enum Wishes {
    Groups(Vec<Claim>),
    /// A list for each corpus.
    Hits(Vec<Vec<(Place, f64)>>),
}

#[derive(Clone)]
struct Claim {
    places: Box<[Place]>,
    score: f64,
    /// The score, unless the group has a priority of its own.
    priority: f64,
}

impl Claimant {
    pub fn new(corpora: &Corpora, ranking: Ranking) -> Result<Self> {
        let Ranking { query, hits, groups, other, .. } = ranking;
        let (lists, place) =
            (partner_hits(corpora, &query, hits)?, candidates::place_of(corpora, &query));
        let wishes = match groups {
            None => Wishes::Hits(lists),
            Some(groups) => {
                let priority = |group: &Group| group.priority.unwrap_or(group.score);
                let claims = groups
                    .iter()
                    .sorted_by(|a, b| priority(b).total_cmp(&priority(a)))
                    .map(|group| {
                        let places = group
                            .ids
                            .iter()
                            .map(|(corpus, id)| candidates::locate(corpora, &query, corpus, id));
                        let places = places.process_results(|places| places.sorted().collect())?;
                        Ok(Claim { places, score: group.score, priority: priority(group) })
                    });
                Wishes::Groups(claims.collect::<Result<_>>()?)
            }
        };
        Ok(Self { query, place, other, wishes })
    }

    fn best_claim(&self, taken: &FxHashSet<Place>) -> Option<Claim> {
        if self.place.is_some_and(|place| taken.contains(&place)) {
            return None;
        }
        let is_free = |place: &Place| !taken.contains(place) && Some(*place) != self.place;
        let claim = match &self.wishes {
            Wishes::Groups(claims) => {
                claims.iter().find(|claim| claim.places.iter().all(is_free))?.clone()
            }
            Wishes::Hits(lists) => {
                let best =
                    lists.iter().map(|list| list.iter().find(|(place, _)| is_free(place)).copied());
                let (places, scores): (Vec<_>, Vec<_>) = best.collect::<Option<_>>()?;
                let score = mean(&scores);
                Claim { places: places.into(), score, priority: score }
            }
        };
        (!claim.places.is_empty()).then_some(claim)
    }
}

/// The query's hits in each corpus that must supply a counterpart. Hits that a reranker passed over
/// have scores on another scale, so no hit counts for more than the one before it.
fn partner_hits(
    corpora: &Corpora,
    query: &Clause,
    hits: Vec<clausekit_records::Hit>,
) -> Result<Vec<Vec<(Place, f64)>>> {
    let (lists, itself) =
        (candidates::by_corpus(corpora, query, hits)?, candidates::place_of(corpora, query));
    let capped = |corpus: usize| {
        let others = lists[corpus].iter().filter(|candidate| Some(candidate.place) != itself);
        let capped = others.scan(f64::INFINITY, |cap, candidate| {
            *cap = candidate.hit.score.min(*cap);
            Some((candidate.place, *cap))
        });
        capped.collect()
    };
    Ok(corpora.partners(query).into_iter().map(capped).collect())
}

/// Matches that share no clause: by falling score, or in the order of the queries.
pub fn assign(
    corpora: &Corpora,
    claimants: &[Claimant],
    order: Order,
    min_score: f64,
) -> Vec<Match> {
    let turn =
        |score, index| (Score(if order == Order::BestFirst { score } else { 0.0 }), Reverse(index));
    let mut waiting: BinaryHeap<_> =
        (0..claimants.len()).map(|index| turn(f64::INFINITY, index)).collect();
    let (mut taken, mut matches) = (FxHashSet::default(), Vec::new());
    while let Some(current) = waiting.pop() {
        let (index, claimant) = (current.1.0, &claimants[current.1.0]);
        // Best first, a least score only cuts the list short. In order, it keeps poor claims away.
        let may_claim = |claim: &Claim| order == Order::BestFirst || claim.score >= min_score;
        let Some(claim) = claimant.best_claim(&taken).filter(may_claim) else { continue };
        // A claim only ever gets worse, so one that has lost a clause waits for its new turn.
        if turn(claim.priority, index) < current {
            waiting.push(turn(claim.priority, index));
            continue;
        }
        taken.extend(claim.places.iter().copied().chain(claimant.place));
        let found = new_match(corpora, claimant.query.clone(), &claim.places);
        matches.push(Match { score: Some(claim.score), other: claimant.other.clone(), ..found });
    }
    if order == Order::BestFirst {
        matches.retain(|found| found.score >= Some(min_score));
        matches.sort_by_key(|found| Reverse(found.score.map(Score)));
    }
    matches
}

/// The query with its best hit in each corpus, and in `none` the corpora that have no such hit.
pub fn best_of_each_corpus(corpora: &Corpora, ranking: Ranking, min_score: f64) -> Result<Match> {
    let Ranking { query, hits, mut other, .. } = ranking;
    let (mut places, mut scores, mut none) = (Vec::new(), Vec::new(), Vec::new());
    for (corpus, list) in
        corpora.partners(&query).into_iter().zip(partner_hits(corpora, &query, hits)?)
    {
        match list.first() {
            Some(&(place, score)) if score >= min_score => {
                places.push(place);
                scores.push(score);
            }
            _ => none.push(&corpora[corpus].name),
        }
    }
    other.extend([("scores".into(), json!(scores)), ("none".into(), json!(none))]);
    let score = (!scores.is_empty()).then(|| mean(&scores));
    Ok(Match { score, other, ..new_match(corpora, query, &places) })
}

fn new_match(corpora: &Corpora, query: Clause, places: &[Place]) -> Match {
    let hits = places.iter().map(|&(corpus, clause)| corpora[corpus].clauses[clause].clone());
    Match::new([query].into_iter().chain(hits).collect())
}

fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

#[derive(PartialEq)]
struct Score(f64);

impl Eq for Score {}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}
