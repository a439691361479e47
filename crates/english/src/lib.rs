//! English text as tokens, with what a dictionary says of each word.

mod lexicon;
mod tokens;

pub use lexicon::{Entry, Function, Trait};
pub use tokens::{Shape, Token, tokens};
