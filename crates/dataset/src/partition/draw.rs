//! The seeded order in which matches are dealt. It does not depend on the order of the input.

use clausekit_records::{Match, digest};
use itertools::Itertools;

use super::Settings;

pub(super) fn lot(seed: u64, purpose: &str, id: &str) -> String {
    digest([&seed.to_le_bytes()[..], purpose.as_bytes(), id.as_bytes()])
}

/// The first `head` matches come evenly from the bands of the score, as far as each band lasts.
pub(super) fn shuffle(matches: &mut Vec<Match>, settings: &Settings, head: usize) {
    matches.sort_by_cached_key(|found| lot(settings.seed, "draw", &found.id));
    let scores = matches.iter().filter_map(|found| found.score);
    let Some((low, high)) = scores.minmax().into_option().filter(|(low, high)| low < high) else {
        return;
    };
    if settings.bands < 2 {
        return;
    }
    let mut taken = vec![0; settings.bands];
    let rounds = matches.drain(..).map(|found| {
        let height = (found.score.unwrap_or(low) - low) / (high - low);
        let band = ((height * settings.bands as f64) as usize).min(settings.bands - 1);
        taken[band] += 1;
        (taken[band], found)
    });
    *matches = rounds.sorted_by_key(|(round, _)| *round).map(|(_, found)| found).collect();
    // Or the split that is dealt first would use up the small bands.
    let head = head.min(matches.len());
    matches[..head].sort_by_cached_key(|found| lot(settings.seed, "deal", &found.id));
}
