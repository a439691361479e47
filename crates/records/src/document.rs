//! A contract's cleaned text, and the passages that point into it.

use serde::{Deserialize, Serialize};

use crate::{Fields, loose};

/// The text that `start` and `end` point into, counted in code points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    #[serde(deserialize_with = "loose::name")]
    pub doc: String,
    pub text: String,
    #[serde(flatten)]
    pub other: Fields,
}

/// A passage that a lawyer should review for a category.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    #[serde(deserialize_with = "loose::name")]
    pub doc: String,
    pub category: String,
    #[serde(deserialize_with = "loose::offset")]
    pub start: usize,
    #[serde(deserialize_with = "loose::offset")]
    pub end: usize,
    #[serde(default, deserialize_with = "loose::page", skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    pub text: String,
    pub probability: f64,
}
