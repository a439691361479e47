//! Matches written as their pairs.

use clausekit_records::Match;
use itertools::Itertools;

use super::{Fixed, draw::lot};
use crate::{Split, split::match_of};

/// The pairs hold nothing of the matcher's opinion.
pub(super) fn of(found: &Match, split: Split, to_label: bool) -> Vec<(Split, Match)> {
    let mut pairs = match found.clauses.len() {
        2 => vec![Match { score: None, predicted: None, probability: None, ..found.clone() }],
        _ => ring(found),
    };
    for pair in &mut pairs {
        pair.clauses.iter_mut().for_each(|clause| _ = clause.other.shift_remove("score"));
        pair.other.insert("match".into(), found.id.clone().into());
        pair.other.insert("split".into(), split.name().into());
        pair.other.insert("to_label".into(), to_label.into());
    }
    pairs.into_iter().map(|pair| (split, pair)).collect()
}

/// Goes round the clauses from the first corpus by name (AU-UK, UK-IN, IN-AU), then across.
fn ring(found: &Match) -> Vec<Match> {
    let count = found.clauses.len();
    let start = found.clauses.iter().position_min_by_key(|clause| &clause.corpus).unwrap_or(0);
    let edges = (1..=count / 2).cartesian_product(0..count).take(count * (count - 1) / 2);
    let pair = |(step, from): (usize, usize)| {
        let clauses = [from, from + step].map(|at| found.clauses[(start + at) % count].clone());
        Match { other: found.other.clone(), ..Match::new(clauses.into()) }
    };
    edges.map(pair).collect()
}

/// Gives each pair once, a fixed one before a new one, in an order that says nothing of the score.
pub(super) fn arrange(fixed: Fixed, new: Vec<(Split, Match)>, seed: u64) -> [Vec<Match>; 3] {
    let new_order = new.iter().enumerate().map(|(at, (_, pair))| (pair.id.clone(), at));
    let new_order: rustc_hash::FxHashMap<_, _> = new_order.rev().collect();
    let mut splits = [const { Vec::new() }; 3];
    let clauses = |pair: &Match| Match::new(pair.clauses.clone()).id;
    for (split, pair) in fixed.pairs.into_iter().chain(new).unique_by(|(_, pair)| clauses(pair)) {
        splits[split as usize].push(pair);
    }
    for split in Split::ALL.into_iter().filter(|split| !fixed.frozen.contains(split)) {
        let order =
            |pair: &Match| (lot(seed, "write", match_of(pair)), new_order.get(&pair.id).copied());
        splits[split as usize].sort_by_cached_key(order);
    }
    splits
}
