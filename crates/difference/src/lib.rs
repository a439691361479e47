//! How two clauses differ.
//!
//! A text becomes tokens, and tokens become terms: negations, modal verbs, amounts, periods, party
//! labels, cross-references and plain words. Three views rest on them:
//! - [`differing_words`]: what to mark in each text;
//! - [`Traits`], computed once per clause, and the [`differences`] between two clauses' traits;
//! - [`essence`], which is equal for clauses that differ only in what cannot change the meaning.
//!
//! All ranges count bytes, so `&text[range]` gives the words.

mod essence;
mod force;
mod jaccard;
mod marks;
mod party;
mod quantity;
mod reference;
mod spelling;
mod term;
mod token;
mod traits;

pub use essence::essence;
pub use force::Modal;
pub use jaccard::word_jaccard;
pub use marks::differing_words;
pub use party::Role;
pub use quantity::{Quantity, Unit};
pub use traits::{Difference, Kind, Mention, Traits, differences};
