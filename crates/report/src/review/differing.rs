//! Where my contract and its counterparts part on an amount, a period or a duty.

use clausekit_difference::{Kind, Traits};
use clausekit_pages::Callout;
use itertools::Itertools;
use serde::Serialize;

use super::others::{Hit, Neighbours};
use super::rows::Link;

/// Below this word Jaccard a "not" more or less is mostly drafting: "keep secret", "not disclose".
const CLOSE_WORDING: f64 = 0.5;

#[derive(Serialize)]
pub struct Differing<'a> {
    place: Link,
    heading: Option<&'a str>,
    text: &'a str,
    kind: &'static str,
    mine: Vec<String>,
    /// By corpus.
    theirs: Vec<(&'a str, Vec<String>)>,
    #[serde(skip)]
    weight: f64,
}

/// The surest first.
pub fn find<'a>(neighbours: &[Neighbours<'a>]) -> Vec<Differing<'a>> {
    let mut found = Vec::new();
    for (position, near) in neighbours.iter().enumerate() {
        let (text, mine) = (&*near.clause.text, Traits::of(&near.clause.text));
        let counterparts =
            near.counterparts().map(|hit| (hit, Traits::of(&hit.clause.text))).collect_vec();
        for kind in [Kind::Amount, Kind::Period, Kind::Negation, Kind::Modal] {
            let weighed = counterparts.iter().filter_map(|(hit, theirs)| {
                let callout = Callout::new(kind, [(text, &mine), (&hit.clause.text, theirs)]);
                Some((weight(kind, &mine, theirs, hit)?, &*hit.clause.corpus, callout))
            });
            let weighed = weighed.collect_vec();
            let Some(weight) = weighed.iter().map(|(weight, ..)| *weight).reduce(f64::max) else {
                continue;
            };
            found.push(Differing {
                place: Link::to(position, near.clause),
                heading: near.clause.heading.as_deref(),
                text,
                kind: if matches!(kind, Kind::Negation | Kind::Modal) {
                    "duty"
                } else {
                    kind.name()
                },
                mine: weighed[0].2.first.clone(),
                theirs: weighed
                    .into_iter()
                    .map(|(_, corpus, callout)| (corpus, callout.other))
                    .collect(),
                weight,
            });
        }
    }
    found.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    found
}

/// None if the difference is not one for the first page. The contract below it shows them all.
fn weight(kind: Kind, mine: &Traits, theirs: &Traits, hit: &Hit) -> Option<f64> {
    let difference = mine.differences(theirs).into_iter().find(|found| found.kind == kind)?;
    let both_state_it = difference.ranges.iter().all(|side| !side.is_empty());
    let is_close = hit.overlap >= CLOSE_WORDING;
    let importance = match kind {
        Kind::Negation => is_close.then_some(1.0)?,
        Kind::Modal if is_close && both_state_it => 1.0,
        Kind::Modal => both_state_it.then_some(0.3)?,
        _ if both_state_it => 1.0,
        _ if is_close => 0.8,
        _ => 0.2,
    };
    Some(importance * (hit.score.max(hit.overlap) + hit.overlap))
}
