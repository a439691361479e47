//! Splits matches into train, dev and test, with nothing shared between them.
//!
//! [`draw`] puts the matches in a seeded order. [`groups`] or [`documents`] proposes a split for
//! each, and [`Claims`] turns away any that would share something with another split.

mod claims;
mod documents;
mod draw;
mod groups;
mod pairs;
mod settings;

use anyhow::{Result, ensure};
use clausekit_records::{Clause, Match, Progress};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::licence::{known_licence, remove_licence};
use crate::split::match_of;
use crate::{Split, is_to_label};
use claims::Claims;
pub use settings::{By, Settings, Size};

/// What labelling has already settled.
#[derive(Default)]
pub struct Fixed {
    /// These come back as they are, in their own split.
    pub pairs: Vec<(Split, Match)>,
    /// These take no new pairs.
    pub frozen: Vec<Split>,
}

pub struct Partition {
    /// The pairs of train, dev and test.
    pub splits: [Vec<Match>; 3],
    pub account: Account,
}

/// How the splits came about, for the summary and the card.
#[derive(Default, Serialize)]
pub struct Account {
    pub settings: Settings,
    pub frozen: Vec<Split>,
    pub fixed_pairs: usize,
    /// Matches left out because they share something with another split, or with a frozen one.
    pub overlapping: usize,
    /// Matches left out because their split was full.
    pub surplus: usize,
    /// Pairs left out because a licence is unknown.
    pub unlicensed: usize,
    /// Splits that got fewer matches than was asked: the split, how many, and of how many.
    pub short: Vec<(Split, usize, usize)>,
}

pub fn partition(
    mut matches: Vec<Match>,
    mut fixed: Fixed,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Partition> {
    let mut account =
        Account { settings: settings.clone(), frozen: fixed.frozen.clone(), ..Account::default() };
    let licensed = settings.known_licences.then(|| keep_licensed(&mut matches, &mut account));
    let total = matches.len();
    let mut wanted = settings.sizes(total, !fixed.pairs.is_empty())?;
    let to_label = settings.labelled.of(wanted[Split::Train as usize]);
    draw::shuffle(&mut matches, settings, to_label + wanted[1] + wanted[2]);

    let held: FxHashSet<_> =
        fixed.pairs.iter().map(|(split, pair)| (*split, match_of(pair))).collect();
    for split in [Split::Dev, Split::Test] {
        let already = held.iter().filter(|(of, _)| *of == split).count();
        let room = wanted[split as usize].saturating_sub(already);
        wanted[split as usize] = if fixed.frozen.contains(&split) { 0 } else { room };
    }
    matches.retain(|found| !fixed.frozen.iter().any(|&split| held.contains(&(split, &found.id))));
    let placed = place(&matches, &fixed, wanted, &mut account, progress)?;

    // What was drawn for labelling before stays so, and the draw makes up the rest.
    let is_begun = |(split, pair): &&(Split, Match)| *split == Split::Train && is_to_label(pair);
    let mut drawn: FxHashSet<_> =
        fixed.pairs.iter().filter(is_begun).map(|(_, pair)| match_of(pair)).collect();
    let train =
        placed.iter().filter(|(split, _)| *split == Split::Train).map(|(_, found)| &*found.id);
    let to_label = settings.labelled.of(train.clone().count());
    for id in train {
        if drawn.len() < to_label {
            drawn.insert(id);
        }
    }
    let cut = |&(split, found): &(Split, &Match)| {
        pairs::of(found, split, split != Split::Train || drawn.contains(&*found.id))
    };
    let new = placed.iter().flat_map(cut).collect_vec();

    if let Some(licensed) = licensed {
        let before = fixed.pairs.len();
        fixed.pairs.retain(|(_, pair)| pair.clauses.iter().all(|c| licensed.contains(&origin(c))));
        account.unlicensed += before - fixed.pairs.len();
    }
    account.fixed_pairs = fixed.pairs.len();
    Ok(Partition { splits: pairs::arrange(fixed, new, settings.seed), account })
}

/// The matches that get a place, in the order of the draw.
fn place<'a>(
    matches: &'a [Match],
    fixed: &Fixed,
    wanted: [usize; 3],
    account: &mut Account,
    progress: &dyn Progress,
) -> Result<Vec<(Split, &'a Match)>> {
    let settings = &account.settings;
    let mut claims = Claims::new(matches, &fixed.pairs, progress);
    let proposed = match settings.by {
        By::Match => groups::propose(&claims, wanted),
        By::Doc => documents::propose(matches, &fixed.pairs, wanted, settings.seed)?,
    };
    let mut places = vec![None; matches.len()];
    for split in [Split::Test, Split::Dev, Split::Train]
        .into_iter()
        .filter(|split| !fixed.frozen.contains(split))
    {
        let (wanted, mut count) = (wanted[split as usize], 0);
        for index in proposed.iter().positions(|&place| place == Some(split)) {
            if count >= wanted && settings.is_capped(split) {
                account.surplus += 1;
            } else if claims.claim(index, split) {
                places[index] = Some(split);
                count += 1;
            }
        }
        if count < wanted && (count == 0 || settings.is_capped(split)) {
            account.short.push((split, count, wanted));
        }
    }
    let placed = places
        .into_iter()
        .zip(matches)
        .filter_map(|(split, found)| Some((split?, found)))
        .collect_vec();
    account.overlapping = matches.len() - placed.len() - account.surplus;
    Ok(placed)
}

/// Takes clauses of unknown licence out of their matches, and gives the origins of the others.
fn keep_licensed(matches: &mut Vec<Match>, account: &mut Account) -> FxHashSet<String> {
    let pairs_in = |found: &Match| found.clauses.iter().array_combinations::<2>().count();
    let mut licensed = FxHashSet::default();
    for found in matches.iter_mut() {
        let before = pairs_in(found);
        found.clauses.retain(|clause| known_licence(&clause.other).is_some());
        found.clauses.iter_mut().for_each(|clause| remove_licence(&mut clause.other));
        licensed.extend(found.clauses.iter().map(origin));
        if pairs_in(found) < before {
            account.unlicensed += before - pairs_in(found);
            // What is left is another match, to which no label of the whole applies.
            *found = Match { score: found.score, ..Match::new(std::mem::take(&mut found.clauses)) };
        }
    }
    matches.retain(|found| found.clauses.len() > 1);
    licensed
}

/// What a licence covers.
fn origin(clause: &Clause) -> String {
    clause.doc.clone().unwrap_or_else(|| format!("{}/{}", clause.corpus, clause.id))
}

/// Refuses what cannot be cut into pairs.
pub fn check(found: &Match) -> Result<()> {
    let count = found.clauses.len();
    ensure!((2..=100).contains(&count), "a match has 2 to 100 clauses, and this one has {count}");
    Ok(())
}
