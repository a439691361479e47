//! The last stage: what does a candidate add to the better ones of its category?

use super::naming::bare;
use super::reading::Reading;
use super::rows::{ABSENT, Candidate, Rows, highest};
use crate::found::{Found, MOST_SHARED, overlap, shared};
use crate::outline::Outline;
use crate::scoring::Wording;

/// Candidates below this logit are passed over, but for each category's best.
const FLOOR: f32 = -7.0;
/// Spans for one category.
const MOST: usize = 200;

struct Kept {
    candidate: Candidate,
    bytes: std::ops::Range<usize>,
    wording: Wording,
    bare: String,
}

/// Rows by category, then from the best candidate down, without those that repeat a better one.
pub fn rows(reading: &Reading, mut candidates: Vec<Candidate>) -> Rows {
    candidates.sort_by(|a, b| a.category.cmp(&b.category).then(b.logit.total_cmp(&a.logit)));
    let mut rows = Rows::default();
    for of_category in candidates.chunk_by(|a, b| a.category == b.category) {
        let kept = distinct(reading.outline, of_category);
        let expected: f32 = kept.iter().map(|kept| kept.candidate.probability()).sum();
        for (rank, Kept { candidate, bytes, wording, bare }) in kept.iter().enumerate() {
            let better = &kept[..rank];
            let touching = || better.iter().filter(|other| shared(&other.bytes, bytes) > 0);
            let in_text = better
                .iter()
                .filter(|other| other.bare.contains(bare) || bare.contains(&other.bare));
            let own = [
                candidate.logit,
                f32::from(candidate.sentence.is_some()),
                candidate.words.len() as f32,
                rank as f32,
                candidate.logit - kept[0].candidate.logit,
                kept.get(rank + 1).map_or(ABSENT, |next| next.candidate.logit),
                expected,
                better.iter().map(|other| other.candidate.probability()).sum(),
            ];
            let repeats = [
                touching().count() as f32,
                highest(touching().map(|other| other.candidate.logit)) - candidate.logit,
                highest(touching().map(|other| overlap(&other.bytes, bytes))),
                touching().map(|other| shared(&other.bytes, bytes) as f32).sum::<f32>()
                    / bytes.len() as f32,
                highest(better.iter().map(|other| other.wording.jaccard(wording))),
                highest(in_text.map(|other| other.bare.len() as f32 / bare.len() as f32)),
            ];
            rows.push(
                candidate.clone(),
                &[&reading.profiles[candidate.category].traits, &own, &repeats],
            );
        }
    }
    rows
}

fn distinct(outline: &Outline, best_first: &[Candidate]) -> Vec<Kept> {
    let mut kept: Vec<Kept> = Vec::new();
    for candidate in best_first {
        if kept.len() == MOST || candidate.logit < FLOOR && !kept.is_empty() {
            break;
        }
        let bytes = outline.bytes(&candidate.words);
        // A sentence and its limb may both be answers. A phrase or a run of sentences stands alone.
        let may_nest = candidate
            .sentence
            .is_some_and(|i| candidate.words.end <= outline.sentences[i].words.end);
        let leaves_room = |other: &Kept| {
            shared(&other.bytes, &bytes) == 0
                || may_nest && overlap(&other.bytes, &bytes) < MOST_SHARED
        };
        let text = &outline.text[bytes.clone()];
        let bare = bare(text);
        if kept.iter().all(|other| leaves_room(other) && other.bare != bare) {
            kept.push(Kept {
                candidate: candidate.clone(),
                bytes,
                wording: Wording::new(text),
                bare,
            });
        }
    }
    kept
}

pub fn found(outline: &Outline, chosen: Vec<Candidate>) -> Vec<Found> {
    let found = |c: Candidate| Found {
        category: c.category,
        bytes: outline.bytes(&c.words),
        probability: c.probability(),
    };
    chosen.into_iter().map(found).collect()
}
