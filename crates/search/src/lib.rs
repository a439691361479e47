//! From queries to rankings. Hits that tie keep the order of their corpus.

mod bm25;
mod dense;
mod fusion;
mod remote;
mod terms;
mod top;

pub use bm25::Bm25;
pub use dense::nearest;
pub use fusion::Fusion;
pub use remote::RemoteEmbedder;
pub use terms::{TermLists, Vocabulary};
pub use top::{Scored, Top};
