//! My contract from top to bottom: each clause with its counterparts, and the text between them.

use std::ops::Range;

use clausekit_pages::{Compared, Mark, Side};
use clausekit_records::Clause;
use itertools::Itertools;
use serde::Serialize;

use super::categories::Categories;
use super::others::{Hit, Neighbours, SAME_WORDING};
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
    is_limb: bool,
    /// Only then is it worth marking every word of mine that differs.
    has_redraft: bool,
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
    heading: Option<String>,
}

impl Link {
    pub fn to(position: usize, clause: &Clause) -> Self {
        let page = || clause.page.map(|page| format!("page {page}"));
        let number =
            clause.section.clone().or_else(page).unwrap_or(format!("sentence {}", position + 1));
        let label = clause.part.iter().chain([&number]).join(", ");
        Self { anchor: format!("clause-{position}"), label, heading: clause.heading.clone() }
    }

    pub fn before(position: usize) -> Self {
        Self { anchor: format!("before-{position}"), label: "in grey text".into(), heading: None }
    }
}

pub fn range_of(clause: &Clause) -> Range<usize> {
    clause.start.unwrap_or(0)..clause.end.unwrap_or(0)
}

/// A limb of a long list is compared with its lead-in in front, which the contract has only once.
pub fn own_words<'a>(text: &Text<'a>, clause: &'a Clause) -> &'a str {
    Some(text.slice(range_of(clause)))
        .filter(|words| clause.text.ends_with(words))
        .unwrap_or(&clause.text)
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
        let clause = Some(mine(near, own_words(text, near.clause), flagged, sections));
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

fn mine<'a>(
    near: &'a Neighbours,
    words: &str,
    categories: &'a [&str],
    sections: &mut Sections,
) -> Mine<'a> {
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
    let (mut pieces, mut lead_in) = (sides.remove(0).pieces, near.clause.text.len() - words.len());
    let is_limb = lead_in > 0;
    for (piece, _) in &mut pieces {
        lead_in -= piece.drain(..lead_in.min(piece.len())).as_str().len();
    }
    pieces.retain(|(piece, _)| !piece.is_empty());
    Mine {
        place: place(near.clause),
        is_note,
        is_limb,
        has_redraft: near.counterparts().any(|hit| hit.overlap >= SAME_WORDING),
        pieces,
        categories,
        columns,
    }
}
