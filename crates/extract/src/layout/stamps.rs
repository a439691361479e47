//! What OCR makes of the stamps and initials at the foot of each page of a signed contract.

use super::Row;
use crate::drafting::{Ending, Marker, part_label};
use crate::spelling::is_known;
use crate::words;

/// How many rows from a page's end may be a stamp's.
const REACH: usize = 20;

/// Marks the rows between each page's end and its text. `ends` are the rows that pages start at.
///
/// Only a file that has plain noise at many of its pages' ends is taken for such a scan.
pub fn mark(rows: &[&Row], ends: &[usize], is_furniture: &mut [bool]) {
    let text = |index: usize| rows[index].pieces[0].styled.text.as_str();
    let turns = &ends[1.min(ends.len() - 1)..ends.len() - 1];
    let is_noisy = |&&end: &&usize| {
        (end.saturating_sub(4)..rows.len().min(end + 2))
            .any(|index| !is_furniture[index] && is_noise(text(index)))
    };
    if turns.len() < 3 || 2 * turns.iter().filter(is_noisy).count() < turns.len() {
        return;
    }
    let stamp = stamp_words(
        turns
            .iter()
            .map(|&end| (end.saturating_sub(10)..rows.len().min(end + 10)).map(text).collect())
            .collect(),
    );
    let is_prose = |index: usize| is_prose(text(index), &stamp);
    let ends_prose = |index: usize| {
        index > 0
            && is_prose(index - 1)
            && Ending::of(text(index - 1)) != Ending::Stop
            && Ending::of(text(index)) != Ending::Open
            && known_share(text(index)) > 0.6
    };
    let starts_clause = |index: usize| {
        let is_numbered = Marker::parse(text(index)).is_some_and(|marker| {
            marker.label.len() > 1 && marker.is_clause_number()
                || text(index).starts_with('(')
                || marker.label.len() == 1 && marker.length > 1
        });
        (is_numbered && (index..rows.len()).take(4).any(is_prose))
            || part_label(text(index)).is_some()
            || text(index).starts_with("ARTICLE")
    };
    for &end in turns {
        let above = (0..end).rev().take(REACH).find(|&index| is_prose(index) || ends_prose(index));
        let below =
            (end..rows.len()).take(REACH).find(|&index| is_prose(index) || starts_clause(index));
        is_furniture[above.map_or(end, |last| last + 1)..below.unwrap_or(end)].fill(true);
    }
}

fn is_noise(text: &str) -> bool {
    words::count(text) <= 3
        && Marker::parse(text).is_none_or(|marker| marker.length == text.len() && text.len() == 1)
        && known_share(text) == 0.0
}

fn known_share(text: &str) -> f32 {
    let is_word = |word: &&str| {
        Some(words::bare(word)).is_some_and(|word| {
            word.len() > 2 && is_known(word.split(['\'', '’', '/']).next().unwrap_or_default())
                || words::is_joining(&word)
                || word == "is"
        })
    };
    words::split(text).filter(is_word).count() as f32 / words::count(text) as f32
}

/// The pairs of words that stand near most pages' ends in rows with many capitals: a name, an address.
fn stamp_words(turns: Vec<Vec<&str>>) -> Vec<String> {
    use itertools::Itertools;
    let has_capitals = |text: &&&str| {
        2 * words::split(text).filter(|word| words::starts_lower(word)).count() < words::count(text)
    };
    let near = turns
        .iter()
        .flat_map(|rows| rows.iter().filter(has_capitals).flat_map(|text| pairs(text)).unique());
    near.counts()
        .into_iter()
        .filter(|&(_, count)| count > 2 && 3 * count > turns.len())
        .map(|(pair, _)| pair)
        .collect()
}

fn pairs(text: &str) -> impl Iterator<Item = String> {
    words::split(text)
        .zip(words::split(text).skip(1))
        .map(|(first, second)| format!("{first} {second}"))
}

fn is_prose(text: &str, stamp: &[String]) -> bool {
    let lower = words::split(text).filter(|word| words::starts_lower(word)).count();
    let stamped = pairs(text).filter(|pair| stamp.contains(pair)).count();
    text.len() > 35
        && known_share(text) > 0.6
        && 3 * lower >= words::count(text)
        && 3 * stamped < words::count(text)
}
