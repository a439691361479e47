//! Asks a language model whether two clauses are equivalent.
//!
//! A [`Prompt`] turns a pair into a question, with [`Examples`] if it shows any, and [`verdict`]
//! reads the reply.

mod examples;
mod prompt;
mod verdict;

pub use examples::Examples;
pub use prompt::Prompt;
pub use verdict::{Verdict, verdict};
