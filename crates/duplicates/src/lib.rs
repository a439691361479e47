//! Near-duplicate texts by `fuzz.ratio`, and which of them to keep.
//!
//! `ratio` says when two texts are near, `search` finds such pairs without comparing them all, and
//! [`clusters`] joins them. A [`Rule`] chooses the texts that go.

mod clusters;
mod grams;
mod profile;
mod ratio;
mod rule;
mod search;

pub use clusters::clusters;
pub use ratio::{Threshold, ratio};
pub use rule::Rule;
pub use search::Search;
