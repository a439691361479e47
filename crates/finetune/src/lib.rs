//! Fine-tunes a BERT or RoBERTa encoder, end to end, to classify pairs of clauses.
//!
//! `base` reads the model to start from, `network` runs it in candle with `product` and `rowwise`,
//! `training` steps the `optimiser` and keeps its `state` in a checkpoint, and `folder` saves the
//! result. The result depends on the seed, and not on the thread count or on interruptions.

mod base;
mod folder;
mod network;
mod optimiser;
mod product;
mod rowwise;
mod state;
mod training;

pub use base::Base;
pub use folder::{Folder, saved_threshold};
pub use training::{Labelled, Settings, Training, Tuned};
