//! Where my contract and its counterparts part on an amount, a period or a duty.

use clausekit_difference::{Difference, Kind, Traits};
use clausekit_pages::{CLOSE_WORDING, Callout};
use itertools::Itertools;
use serde::Serialize;

use super::others::{Hit, Neighbours};
use super::rows::{Link, own_words};
use crate::sections::Text;

#[derive(Serialize)]
pub struct Differing<'a> {
    place: Link,
    text: &'a str,
    kind: &'static str,
    mine: Vec<String>,
    /// By corpus.
    theirs: Vec<(&'a str, Vec<String>)>,
    /// Other contracts whose counterparts state the same amount or period as mine.
    agreeing: usize,
    is_sure: bool,
    #[serde(skip)]
    weight: f64,
}

/// One difference with one counterpart.
struct Finding<'a> {
    kind: &'static str,
    corpus: &'a str,
    quotes: [Vec<String>; 2],
    is_sure: bool,
    weight: f64,
}

/// The surest first.
pub fn find<'a>(contract: &Text<'a>, neighbours: &[Neighbours<'a>]) -> Vec<Differing<'a>> {
    let mut found = Vec::new();
    for (position, near) in neighbours.iter().enumerate() {
        let findings = near.counterparts().flat_map(|hit| compare(&near.clause.text, hit));
        let findings = findings
            .sorted_by(|a, b| {
                (a.kind, b.is_sure).cmp(&(b.kind, a.is_sure)).then(b.weight.total_cmp(&a.weight))
            })
            .collect_vec();
        found.extend(findings.chunk_by(|a, b| a.kind == b.kind).map(|alike| {
            Differing {
                place: Link::to(position, near.clause),
                text: own_words(contract, near.clause),
                kind: alike[0].kind,
                mine: alike[0].quotes[0].clone(),
                theirs: alike
                    .iter()
                    .map(|one| (one.corpus, one.quotes[1].clone()))
                    .unique_by(|(corpus, _)| *corpus)
                    .sorted()
                    .collect(),
                agreeing: agreeing(near, alike[0].kind),
                is_sure: alike[0].is_sure,
                weight: alike[0].weight,
            }
        }));
    }
    let rank = |item: &Differing| (item.is_sure, item.is_sure || item.kind != "duty");
    let weight = |item: &Differing| item.weight / (1 + item.agreeing) as f64;
    found.sort_by(|a, b| rank(b).cmp(&rank(a)).then(weight(b).total_cmp(&weight(a))));
    found
}

/// One counterpart alone could make a common term of mine look odd.
fn agreeing(near: &Neighbours, name: &str) -> usize {
    let Some(kind) = [Kind::Amount, Kind::Period].into_iter().find(|kind| kind.name() == name)
    else {
        return 0;
    };
    let mine = Traits::of(&near.clause.text);
    let same = near.close().filter(|clause| !mine.differs(&Traits::of(&clause.text), kind));
    same.unique_by(|clause| &clause.doc).count()
}

fn compare<'a>(mine: &str, hit: &Hit<'a>) -> Vec<Finding<'a>> {
    let texts = [mine, &hit.clause.text];
    let traits = texts.map(Traits::of);
    let finding = |difference: Difference| {
        let is_sure = sureness(&difference, &traits, hit.overlap >= CLOSE_WORDING)?;
        let weight = hit.score.max(hit.overlap) + hit.overlap;
        let (kind, quotes) = match difference.kind {
            kind @ (Kind::Amount | Kind::Period) => {
                let Callout { kind, first, other } =
                    Callout::new(kind, [0, 1].map(|side| (texts[side], &traits[side])));
                (kind, [first, other])
            }
            _ => (
                "duty",
                [0, 1].map(|side| vec![excerpt(texts[side], focus(&difference, texts, side))]),
            ),
        };
        Some(Finding { kind, corpus: &hit.clause.corpus, quotes, is_sure, weight })
    };
    traits[0].differences(&traits[1]).into_iter().filter_map(finding).collect()
}

/// Whether the difference is sure to be one of substance. None if it is most likely drafting, which
/// only the contract below the first page shows.
fn sureness(difference: &Difference, traits: &[Traits; 2], is_close: bool) -> Option<bool> {
    let both_state_it = difference.ranges.iter().all(|side| !side.is_empty());
    let main_modals = traits.iter().filter_map(|traits| Some(traits.modals.first()?.value));
    match difference.kind {
        Kind::Amount | Kind::Period => Some(both_state_it || is_close),
        Kind::Modal if is_close && both_state_it => Some(true),
        Kind::Modal if !main_modals.into_iter().all_equal() => Some(false),
        // Elsewhere a "not" more or less is mostly drafting: "keep secret", "not disclose".
        Kind::Negation | Kind::Party if is_close => Some(true),
        _ => None,
    }
}

/// The byte of one side's text at which it differs. For a missing "not", that is where the words
/// before the other side's stand.
fn focus(difference: &Difference, texts: [&str; 2], side: usize) -> usize {
    let lead = |side: usize, at: usize| {
        texts[side][..at].split_whitespace().next_back().unwrap_or_default()
    };
    let (ours, theirs) = (&difference.ranges[side], &difference.ranges[1 - side]);
    let is_shared =
        |at: usize| theirs.iter().any(|their| lead(1 - side, their.start) == lead(side, at));
    let unshared = ours
        .iter()
        .map(|range| range.start)
        .find(|&at| difference.kind != Kind::Negation || !is_shared(at));
    unshared.unwrap_or_else(|| {
        let is_ours =
            |at: usize| ours.iter().any(|our| lead(side, our.start) == lead(1 - side, at));
        let at = theirs.iter().map(|range| range.start).min_by_key(|&at| is_ours(at)).unwrap_or(0);
        let ends =
            texts[side].match_indices(lead(1 - side, at)).map(|(start, word)| start + word.len());
        ends.min_by_key(|end| end.abs_diff(at)).unwrap_or(0)
    })
}

/// Two words before `at`, and four from it.
fn excerpt(text: &str, at: usize) -> String {
    let before = text[..at].split_whitespace().tail(2);
    before.chain(text[at..].split_whitespace().take(4)).join(" ")
}
