//! Page numbers, running headers and footers, and lines of dashes.
//!
//! A contract printed twice has the ends of its first pages in the middle of its second, and a text
//! file has no pages at all. So a page also ends wherever a page number stands.

use std::hash::Hasher;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::Row;
use crate::drafting::{Marker, part_label};
use crate::words;

/// How many rows from a page's end may be furniture.
const REACH: usize = 7;

/// Gives for each sheet of rows the stretches between its furniture. None is empty.
pub fn remove(
    mut sheets: Vec<Vec<Row>>,
    is_typed: bool,
) -> impl IndexedParallelIterator<Item = Vec<Vec<Row>>> {
    sheets.par_iter_mut().for_each(|rows| rows.retain(|row| !row.texts().all(is_ornament)));
    let rows = Vec::from_iter(sheets.iter().flatten());
    let mut is_furniture = page_numbers(&rows);
    let ends = page_ends(&rows, &is_furniture);
    let running = Running::find(&rows, &ends);
    let found = (ends.par_windows(2).enumerate()).flat_map_iter(|(page, pair)| {
        let sides = [
            (pair[0]..pair[1]).take(REACH + 1).collect(),
            (pair[0]..pair[1]).rev().take(REACH + 1).collect(),
        ];
        sides.map(|side| running.peel(&rows, side, page, &is_furniture, is_typed)).concat()
    });
    found.collect::<Vec<_>>().into_iter().for_each(|index| is_furniture[index] = true);
    if is_typed {
        super::stamps::mark(&rows, &ends, &mut is_furniture);
    }
    let firsts =
        sheets.iter().scan(0, |next, rows| Some(std::mem::replace(next, *next + rows.len())));
    let firsts = Vec::from_iter(firsts);
    sheets.into_par_iter().zip(firsts).map(move |(rows, first)| {
        let mut stretches: Vec<Vec<Row>> = Vec::new();
        let kept = rows.into_iter().zip(first..).filter(|&(_, index)| !is_furniture[index]);
        for (_, rows) in &kept.chunk_by(|&(_, index)| ends.partition_point(|&end| end <= index)) {
            stretches.push(rows.map(|(row, _)| row).collect());
        }
        stretches
    })
}

fn is_ornament(text: &str) -> bool {
    text.len() > 2 && text.chars().all(|c| "-_=—– \t".contains(c))
        || text.eq_ignore_ascii_case("<page>")
}

fn are_apart(a: &Row, b: &Row) -> bool {
    (a.y - b.y).abs() > 1.45 * a.size.min(b.size) || (a.size - b.size).abs() > 0.5
}

/// The index of each page's first row, and the count of rows.
fn page_ends(rows: &[&Row], is_number: &[bool]) -> Vec<usize> {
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

fn page_numbers(rows: &[&Row]) -> Vec<bool> {
    let numbers: Vec<_> = rows
        .par_iter()
        .enumerate()
        .filter_map(|(index, row)| Some((index, page_number(row)?)))
        .collect();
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
    /// Each wording with each page that has it, sorted.
    places: Vec<(u64, usize)>,
    page_count: usize,
}

impl Running {
    fn find(rows: &[&Row], ends: &[usize]) -> Self {
        let keys = ends.par_windows(2).map(|pair| {
            let near = (pair[0]..pair[1])
                .filter(|index| index - pair[0] < REACH || pair[1] - index <= REACH);
            Vec::from_iter(near.filter_map(|index| wording(rows[index])).sorted().dedup())
        });
        let keys: Vec<_> = keys.collect();
        let mut places = Vec::from_iter(
            keys.iter().zip(0..).flat_map(|(keys, page)| keys.iter().map(move |&key| (key, page))),
        );
        places.par_sort_unstable();
        Self { places, page_count: ends.len() - 1 }
    }

    /// The furniture among the rows of `side`, which lead from a page's edge inwards.
    fn peel(
        &self,
        rows: &[&Row],
        mut side: Vec<usize>,
        page: usize,
        is_number: &[bool],
        is_typed: bool,
    ) -> Vec<usize> {
        let is_running = |&&index: &&usize| is_number[index] || self.has(rows[index], page);
        let most = side.iter().take(REACH).take_while(is_running).count();
        // Pages may also start alike, but only furniture stands apart from the text.
        let ends_furniture = |&count: &usize| {
            let last = rows[side[count - 1]];
            is_typed
                || self.is_on_most_pages(last)
                || side.get(count).is_none_or(|&next| are_apart(last, rows[next]))
        };
        side.truncate((1..=most).rfind(ends_furniture).unwrap_or(0));
        side
    }

    fn count(&self, row: &Row, pages: Range<usize>) -> usize {
        let before = |key, page| self.places.partition_point(|&place| place < (key, page));
        wording(row).map_or(0, |key| before(key, pages.end) - before(key, pages.start))
    }

    /// Whether the row recurs on the pages around this one.
    fn has(&self, row: &Row, page: usize) -> bool {
        self.count(row, page.saturating_sub(6)..page + 7)
            >= if self.page_count <= 3 { 2 } else { 3 }
    }

    fn is_on_most_pages(&self, row: &Row) -> bool {
        let pages = self.count(row, 0..self.page_count);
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
