//! Page numbers, running headers and footers, and lines of dashes.
//!
//! A contract printed twice has the ends of its first pages in the middle of its second, and a text
//! file has no pages at all. So a page also ends wherever a page number stands.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::Row;
use crate::drafting::{Marker, part_label};
use crate::words;

/// How many rows from a page's end may be furniture.
const REACH: usize = 7;

/// The stretches of rows between the furniture. None is empty.
pub fn remove(mut rows: Vec<Row>, is_typed: bool) -> Vec<Vec<Row>> {
    rows.retain(|row| !row.texts().all(is_ornament));
    let mut is_furniture = page_numbers(&rows);
    let ends = page_ends(&rows, &is_furniture);
    let running = Running::find(&rows, &ends);
    for (page, pair) in ends.windows(2).enumerate() {
        let downwards = Vec::from_iter((pair[0]..pair[1]).take(REACH + 1));
        let upwards = Vec::from_iter((pair[0]..pair[1]).rev().take(REACH + 1));
        for side in [downwards, upwards] {
            let is_running =
                |&&index: &&usize| is_furniture[index] || running.has(&rows[index], page);
            let most = side.iter().take(REACH).take_while(is_running).count();
            // Pages may also start alike, but only furniture stands apart from the text.
            let stands_apart = |&count: &usize| {
                side.get(count)
                    .is_none_or(|&next| is_typed || are_apart(&rows[side[count - 1]], &rows[next]))
            };
            let count = if running.is_on_most_pages(&rows[side[most.max(1) - 1]]) {
                most
            } else {
                (1..=most).rfind(stands_apart).unwrap_or(0)
            };
            side[..count].iter().for_each(|&index| is_furniture[index] = true);
        }
    }
    if is_typed {
        super::stamps::mark(&rows, &ends, &mut is_furniture);
    }
    let mut rows = rows.into_iter().zip(is_furniture);
    let stretches = ends.windows(2).map(|pair| {
        Vec::from_iter(
            rows.by_ref()
                .take(pair[1] - pair[0])
                .filter(|(_, is_furniture)| !is_furniture)
                .map(|(row, _)| row),
        )
    });
    stretches.filter(|rows| !rows.is_empty()).collect()
}

fn is_ornament(text: &str) -> bool {
    text.len() > 2 && text.chars().all(|c| "-_=—– \t".contains(c))
        || text.eq_ignore_ascii_case("<page>")
}

fn are_apart(a: &Row, b: &Row) -> bool {
    (a.y - b.y).abs() > 1.45 * a.size.min(b.size) || (a.size - b.size).abs() > 0.5
}

/// The index of each page's first row, and the count of rows.
fn page_ends(rows: &[Row], is_number: &[bool]) -> Vec<usize> {
    let is_turn = |index: usize| {
        index == 0 || index == rows.len() || rows[index - 1].page != rows[index].page
    };
    // A number close to the paper's edge has only more furniture, or nothing, beyond it.
    let is_near_turn =
        |index: usize| (index.saturating_sub(1)..=(index + 1).min(rows.len())).any(is_turn);
    (0..=rows.len())
        .filter(|&index| is_turn(index) || is_number[index - 1] && !is_near_turn(index))
        .collect()
}

fn page_numbers(rows: &[Row]) -> Vec<bool> {
    let numbers = Vec::from_iter(
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, page_number(row)?))),
    );
    let mut is_number = vec![false; rows.len()];
    for (place, &(index, (value, is_plain))) in numbers.iter().enumerate() {
        let row = &rows[index];
        let neighbours = [index.wrapping_sub(1), index + 1]
            .map(|other| rows.get(other).filter(|other| other.page == row.page));
        let stands_alone = neighbours.iter().flatten().all(|other| {
            (other.y - row.y).abs() > 1.9 * row.size && other.left() + 50.0 < row.left()
        });
        let is_in_series = numbers[place.saturating_sub(8)..numbers.len().min(place + 9)]
            .iter()
            .any(|&(other, (next, _))| {
                (15..200).contains(&other.abs_diff(index))
                    && (1..=2).contains(&next.abs_diff(value))
                    && (other < index) == (next < value)
            });
        is_number[index] =
            !is_plain || neighbours.iter().any(Option::is_none) || stands_alone || is_in_series;
    }
    is_number
}

/// The value of "7", "- 7 -", "Page 7 of 9", "A-7" or "vii", and whether it is the number alone.
fn page_number(row: &Row) -> Option<(u32, bool)> {
    if row.texts().map(str::len).sum::<usize>() > 24 {
        return None;
    }
    let text = Vec::from_iter(row.texts()).join(" ").to_lowercase();
    let parts = text
        .split([' ', '\t', '-', '–', '—', '/', '|', ':', '[', ']', '<', '>'])
        .filter(|part| !part.is_empty());
    let parts = Vec::from_iter(parts);
    let number = match parts[..] {
        ["page", number]
        | ["page", "no" | "no.", number]
        | [number, "page"]
        | [number, "p", "a", "g", "e"] => number,
        ["page", number, "of", _] | [number, "of", _] | ["page", number, _] | [number] => number,
        [letter, number] if letter.len() == 1 && text == format!("{letter}-{number}") => number,
        [number, total]
            if text.contains('/') && total.len() < 4 && total.parse::<u32>().is_ok() =>
        {
            number
        }
        _ => return None,
    };
    let is_roman = number.len() < 5
        && number.chars().all(|c| "ivx".contains(c))
        && !row.texts().any(words::is_upper);
    let value = if is_roman { 0 } else { number.parse().ok().filter(|&value| value < 1900)? };
    Some((value, number == text))
}

/// The rows near pages' ends, by their wording.
struct Running {
    pages: FxHashMap<u64, Vec<usize>>,
    page_count: usize,
}

impl Running {
    fn find(rows: &[Row], ends: &[usize]) -> Self {
        let mut pages: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (page, pair) in ends.windows(2).enumerate() {
            let near = (pair[0]..pair[1])
                .filter(|index| index - pair[0] < REACH || pair[1] - index <= REACH);
            for key in near.filter_map(|index| wording(&rows[index])) {
                let pages = pages.entry(key).or_default();
                if pages.last() != Some(&page) {
                    pages.push(page);
                }
            }
        }
        Self { pages, page_count: ends.len() - 1 }
    }

    fn pages_of(&self, row: &Row) -> &[usize] {
        wording(row).and_then(|key| self.pages.get(&key)).map_or(&[], Vec::as_slice)
    }

    /// Whether the row recurs on the pages around this one.
    fn has(&self, row: &Row, page: usize) -> bool {
        let pages = self.pages_of(row);
        let near = pages.partition_point(|&other| other <= page + 6)
            - pages.partition_point(|&other| other + 6 < page);
        near >= if self.page_count <= 3 { 2 } else { 3 }
    }

    fn is_on_most_pages(&self, row: &Row) -> bool {
        let pages = self.pages_of(row).len();
        pages > 4 && 2 * pages > self.page_count
    }
}

/// A hash of a row's letters. Digits count only where they number a clause or a schedule.
fn wording(row: &Row) -> Option<u64> {
    let first = &row.pieces[0].styled.text;
    if row.pieces.len() == 1 && Marker::is_alone(first) {
        return None;
    }
    let is_numbered = row.pieces.len() == 1 && part_label(first).is_some()
        || Marker::parse(first).is_some_and(|marker| {
            marker.is_clause_number() && marker.label.contains('.')
                || first.starts_with(char::is_alphabetic)
        });
    let counts = |byte: &u8| {
        byte.is_ascii_alphabetic() || *byte > 127 || is_numbered && byte.is_ascii_digit()
    };
    let has_letters = row.texts().any(|text| text.contains(char::is_alphabetic));
    // Facing pages swap the pieces of a row, and a sum does not mind.
    let hashes = row.texts().map(|text| {
        let mut hasher = FxHasher::default();
        text.bytes()
            .filter(|byte| counts(byte) || !has_letters && *byte != b' ')
            .for_each(|byte| hasher.write_u8(byte | 32));
        hasher.finish()
    });
    Some(hashes.fold(0, u64::wrapping_add))
}
