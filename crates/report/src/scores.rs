//! What `score` printed, with the figures that its charts need.

use clausekit_records::Fields;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

/// The steps from pages to the dataset, by their fields in `score dataset`.
const STAGES: [(&str, &str); 6] = [
    ("documents", "Contracts"),
    ("pages", "PDF pages"),
    ("raw_clauses", "Clauses extracted"),
    ("ready_clauses", "Clauses ready for matching"),
    ("matched_clauses", "Clauses matched"),
    ("dataset_clauses", "Clauses in the dataset"),
];

#[derive(Serialize)]
pub struct View<'a> {
    name: &'a str,
    scores: &'a Fields,
    /// The top-level numbers, as they are to be shown.
    figures: Vec<(&'a str, String)>,
    /// The precision-recall curve, as SVG points in a square of 100.
    curve: String,
    funnel: Vec<Stage>,
}

#[derive(Serialize)]
struct Stage {
    title: &'static str,
    total: u64,
    /// By corpus: the count, and its percentage of the widest stage.
    parts: Vec<(u64, f64)>,
}

pub fn views(scores: &[(String, Fields)]) -> Vec<View<'_>> {
    let views = scores.iter().map(|(name, scores)| View {
        name,
        scores,
        figures: scores.iter().filter_map(|(key, value)| Some((&**key, figure(value)?))).collect(),
        curve: curve(scores),
        funnel: funnel(scores),
    });
    views.collect()
}

fn figure(value: &Value) -> Option<String> {
    value
        .as_i64()
        .map(|count| count.to_string())
        .or(value.as_f64().map(|share| format!("{share:.3}")))
}

fn curve(scores: &Fields) -> String {
    let points = scores.get("curve").and_then(Value::as_array).into_iter().flatten();
    let points =
        points.filter_map(|point| point["recall"].as_f64().zip(point["precision"].as_f64()));
    points
        .map(|(recall, precision)| {
            format!("{:.2},{:.2}", 100.0 * recall, 100.0 * (1.0 - precision))
        })
        .join(" ")
}

fn funnel(scores: &Fields) -> Vec<Stage> {
    let Some(corpora) = scores.get("corpora").and_then(Value::as_object) else { return Vec::new() };
    let counts = |field| corpora.values().map(move |corpus| corpus[field].as_u64().unwrap_or(0));
    let widest: u64 = STAGES.iter().map(|(field, _)| counts(*field).sum()).max().unwrap_or(0);
    let stages = STAGES.into_iter().map(|(field, title)| Stage {
        title,
        total: counts(field).sum(),
        parts: counts(field)
            .map(|count| (count, 100.0 * count as f64 / widest.max(1) as f64))
            .collect(),
    });
    stages.filter(|stage| stage.total > 0).collect()
}
