//! Records as one HTML file that loads nothing from outside.
//!
//! [`Material`] sorts records by kind. [`report`] shows each kind that it holds, and [`Review`] sets
//! one contract against others. A module makes the view for the template of its name.

mod checklist;
mod citation;
mod matches;
mod material;
mod review;
mod scores;
mod sections;
mod spans;

use anyhow::{Result, ensure};
use clausekit_pages::Pages;
use serde_json::json;

pub use checklist::Checklist;
pub use material::Material;
pub use review::Review;

const TEMPLATES: &[(&str, &str)] = &[
    ("report.html", include_str!("../templates/report.html")),
    ("report.css", include_str!("../templates/report.css")),
    ("matches.html", include_str!("../templates/matches.html")),
    ("matches.js", include_str!("../templates/matches.js")),
    ("review.html", include_str!("../templates/review.html")),
    ("review.css", include_str!("../templates/review.css")),
    ("review-summary.html", include_str!("../templates/review-summary.html")),
    ("scores.html", include_str!("../templates/scores.html")),
    ("sections.js", include_str!("../templates/sections.js")),
    ("spans.html", include_str!("../templates/spans.html")),
    ("spans.js", include_str!("../templates/spans.js")),
];

/// What a page is told besides its records.
pub struct Setting<'a> {
    pub title: Option<&'a str>,
    /// Documents and clauses that the records point into.
    pub context: &'a Material,
    /// The categories that spans were looked for in.
    pub categories: &'a [String],
    pub checklist: &'a Checklist,
}

pub fn report(material: &Material, setting: &Setting) -> Result<String> {
    ensure!(
        material.rankings.is_empty(),
        "rankings cannot be shown: make matches of them with `pair`, or use --review"
    );
    ensure!(
        material.clauses.is_empty()
            || !material.matches.is_empty()
            || !material.spans.is_empty()
            || !material.documents.is_empty(),
        "clauses alone cannot be shown: give matches, spans, scores or documents (`pdf2clauses --documents`)"
    );
    let context = json!({
        "title": setting.title,
        "matches": matches::view(material, setting)?,
        "spans": spans::view(material, setting)?,
        "scores": scores::views(&material.scores),
    });
    Pages::new(TEMPLATES).render("report.html", &context)
}
