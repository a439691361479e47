//! Finds the names in clauses, and replaces them.
//!
//! `learning` reads all the text and fills a glossary: from the user's lists, from names that
//! show by their form, from the contracts' own definitions, and from a NER model that is asked only
//! about what is still in doubt. `replacing` then applies the glossary and the patterns to
//! any text, so a name that was found once goes everywhere.

mod addresses;
mod definitions;
mod doubts;
mod forms;
mod glossary;
mod learning;
mod lists;
mod mention;
mod patterns;
mod recogniser;
mod records;
mod remaining;
mod replacing;
mod sentence;
mod short_forms;
mod sighting;
mod statutes;
mod usage;
mod verdicts;
mod vocabulary;

use learning::Names;
pub use lists::Lists;
pub use mention::Kind;
pub use recogniser::{DEFAULT_MODEL, Model, Piece, Recogniser};
pub use records::{Anonymiser, Code, Removed};
pub use remaining::Remaining;

#[cfg(test)]
mod tests;
