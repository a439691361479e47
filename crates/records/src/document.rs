//! A contract's cleaned text, and the passages that point into it.

use serde::{Deserialize, Serialize};

use crate::Fields;

/// The text that `start` and `end` point into, counted in code points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub doc: String,
    pub text: String,
    #[serde(flatten)]
    pub other: Fields,
}

/// A passage that a lawyer should review for a category.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub doc: String,
    pub category: String,
    pub start: usize,
    pub end: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    pub text: String,
    pub probability: f64,
}
