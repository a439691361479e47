//! My contract from top to bottom: each clause with its counterparts, and the text between them.

use std::ops::Range;

use clausekit_pages::{Compared, Mark, Side};
use clausekit_records::Clause;
use itertools::Itertools;
use serde::Serialize;

use super::categories::Categories;
use super::others::{Hit, Neighbours};
use crate::citation::{citation, place};
use crate::sections::{Pointer, Sections, Text};

/// Up to this many characters, what stands before a clause on its line is its number.
const LONGEST_NUMBER: usize = 12;

#[derive(Serialize)]
pub struct Row<'a> {
    /// What was not compared, between this clause and the one before.
    before: &'a str,
    categories_before: Vec<&'a str>,
    number: &'a str,
    /// None after the last clause.
    clause: Option<Mine<'a>>,
}

#[derive(Serialize)]
struct Mine<'a> {
    place: String,
    is_note: bool,
    pieces: Vec<(String, Mark)>,
    categories: &'a [&'a str],
    /// By corpus: its counterpart, or its nearest hits.
    columns: Vec<Vec<Theirs<'a>>>,
}

#[derive(Serialize)]
struct Theirs<'a> {
    citation: String,
    text: &'a str,
    score: f64,
    pointer: Option<Pointer>,
    /// Only a counterpart is marked.
    side: Option<Side>,
}

/// A way from the first page to a row.
#[derive(Serialize)]
pub struct Link {
    anchor: String,
    pub label: String,
}

impl Link {
    pub fn to(position: usize, clause: &Clause) -> Self {
        let label = match (&clause.section, clause.page) {
            (Some(section), _) => clause.part.iter().chain([section]).join(", "),
            (None, Some(page)) => format!("page {page}"),
            (None, None) => clause
                .part
                .clone()
                .or(clause.heading.clone())
                .unwrap_or(format!("sentence {}", position + 1)),
        };
        Self { anchor: format!("clause-{position}"), label }
    }

    pub fn before(position: usize, page: Option<u32>) -> Self {
        Self {
            anchor: format!("before-{position}"),
            label: page.map_or("here".into(), |page| format!("page {page}")),
        }
    }
}

pub fn range_of(clause: &Clause) -> Range<usize> {
    clause.start.unwrap_or(0)..clause.end.unwrap_or(0)
}

pub fn of<'a>(
    text: &Text<'a>,
    neighbours: &'a [Neighbours],
    categories: &'a Categories,
    sections: &mut Sections,
) -> Vec<Row<'a>> {
    let (mut rows, mut read) = (Vec::new(), 0);
    for (near, flagged) in neighbours.iter().zip(&categories.mine) {
        let range = range_of(near.clause);
        let gap = read..range.start.max(read);
        let between = text.slice(gap.clone());
        let (lines, last) = between.rsplit_once('\n').unwrap_or(("", between));
        let (before, number) = if last.trim().chars().count() <= LONGEST_NUMBER {
            (lines, last)
        } else {
            (between, "")
        };
        let clause = Some(mine(near, flagged, sections));
        rows.push(Row {
            before: before.trim(),
            categories_before: categories.at(gap),
            number: number.trim(),
            clause,
        });
        read = read.max(range.end);
    }
    let rest = read..usize::MAX;
    rows.push(Row {
        before: text.slice(rest.clone()).trim(),
        categories_before: categories.at(rest),
        number: "",
        clause: None,
    });
    rows
}

fn mine<'a>(near: &'a Neighbours, categories: &'a [&str], sections: &mut Sections) -> Mine<'a> {
    let clauses = [near.clause].into_iter().chain(near.counterparts().map(|hit| hit.clause));
    let Compared(mut sides) = Compared::new(&clauses.map(|clause| &*clause.text).collect_vec());
    let mut theirs = |hit: &Hit<'a>| Theirs {
        citation: citation(hit.clause),
        text: &hit.clause.text,
        score: hit.score,
        pointer: sections.point_to(hit.clause),
        side: hit.is_counterpart.then(|| sides.remove(1)),
    };
    let columns = near.hits.iter().map(|hits| hits.iter().map(&mut theirs).collect()).collect();
    let is_note = near.clause.kind.as_deref() == Some("note");
    Mine { place: place(near.clause), is_note, pieces: sides.remove(0).pieces, categories, columns }
}
