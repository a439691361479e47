//! From matches to a dataset: the splits, their statistics and the card.

mod card;
mod licence;
pub mod partition;
mod split;
mod statistics;

pub use card::Card;
pub use split::{Split, is_to_label};
pub use statistics::{Stage, Statistics, Tally};
