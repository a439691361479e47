//! One module for each binary.

pub mod anonymise;
pub mod classify;
pub mod dedup;
pub mod fuse;
pub mod label;
pub mod pair;
pub mod partition;
pub mod pdf2clauses;
pub mod report;
pub mod rerank;
pub mod retrieve;
pub mod score;
pub mod spans;
pub mod vet;
