//! The records that the tools exchange, and the files that hold them.

mod clause;
mod corpus;
mod document;
mod id;
mod loose;
mod matched;
mod progress;
mod ranking;
mod source;
mod whole_file;

pub use clause::{Clause, Clauses};
pub use corpus::{Corpora, Corpus};
pub use document::{Document, Span};
pub use id::{IdMaker, digest, is_made_id};
pub use matched::Match;
pub use progress::{Progress, Silent};
pub use ranking::{Group, Hit, Name, Ranking, short_score};
pub use source::{Records, Source, from_fields};
pub use whole_file::{WholeFile, write_line};

/// Fields that a tool does not know. They pass through in their order.
pub type Fields = serde_json::Map<String, serde_json::Value>;
