//! From queries to rankings.

mod fusion;

pub use fusion::Fusion;
