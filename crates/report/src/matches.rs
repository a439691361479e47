//! Matches side by side. They go to the page as data, and it draws only those in view.

use anyhow::Result;
use clausekit_pages::{Compared, Side, script_json};
use clausekit_records::{Clause, Match};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::citation::citation;
use crate::sections::{Pointer, Sections};
use crate::{Checklist, Material, Setting};

#[derive(Serialize)]
pub struct View {
    data: String,
    sections: String,
    has_sections: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    score: Option<f64>,
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    equivalent: Option<bool>,
    predicted: Option<bool>,
    /// Corpora in which `pair --reuse` found nothing.
    none: Option<&'a Value>,
    clauses: Vec<Cell<'a>>,
}

#[derive(Serialize)]
struct Cell<'a> {
    corpus: &'a str,
    doc: Option<&'a str>,
    page: Option<u32>,
    part: Option<&'a str>,
    section: Option<&'a str>,
    heading: Option<&'a str>,
    citation: String,
    pointer: Option<Pointer>,
    #[serde(flatten)]
    side: Side,
}

pub fn view(material: &Material, setting: &Setting) -> Result<Option<View>> {
    if material.matches.is_empty() {
        return Ok(None);
    }
    let mut rows: Vec<_> =
        material.matches.par_iter().map(|found| row(found, setting.checklist)).collect();
    let shown = || material.matches.iter().flat_map(|found| &found.clauses);
    let mut sections = Sections::new(&[material, setting.context], shown());
    for (cell, clause) in rows.iter_mut().flat_map(|row| &mut row.clauses).zip(shown()) {
        cell.pointer = sections.point_to(clause);
    }
    let has_sections = !sections.used.is_empty();
    Ok(Some(View {
        data: script_json(&rows)?,
        sections: script_json(&sections.used)?,
        has_sections,
    }))
}

fn row<'a>(found: &'a Match, checklist: &'a Checklist) -> Row<'a> {
    let Compared(sides) =
        Compared::new(&found.clauses.iter().map(|clause| &*clause.text).collect_vec());
    let fields = [&found.other].into_iter().chain(found.clauses.iter().map(|clause| &clause.other));
    let kind = fields.filter_map(|fields| fields.get("clause_type")?.as_str()).next();
    Row {
        id: &found.id,
        score: found.score.or(found.probability),
        kind: kind.or_else(|| checklist.categories(found.clauses.first()?).first().copied()),
        equivalent: found.equivalent,
        predicted: found.predicted,
        none: found.other.get("none").filter(|none| none.is_array()),
        clauses: found.clauses.iter().zip(sides).map(|(clause, side)| cell(clause, side)).collect(),
    }
}

fn cell(clause: &Clause, side: Side) -> Cell<'_> {
    Cell {
        corpus: &clause.corpus,
        doc: clause.doc.as_deref(),
        page: clause.page,
        part: clause.part.as_deref(),
        section: clause.section.as_deref(),
        heading: clause.heading.as_deref(),
        citation: citation(clause),
        pointer: None,
        side,
    }
}
