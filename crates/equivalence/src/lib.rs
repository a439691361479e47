//! Whether two clauses have the same legal function.
//!
//! Each clause is read once: `wording` lists its words, and `sorter` says which known functions,
//! types and CUAD categories it may have. That `profile` is all that `comparison` needs to turn a
//! pair into a few numbers, from which the `model` gives a probability.

mod comparison;
mod judge;
mod model;
mod profile;
mod sorter;
mod sparse;
pub mod training;
mod wording;

pub use judge::Judge;
pub use model::Model;
