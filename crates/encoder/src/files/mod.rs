//! A model's files, in the layout of Hugging Face.

mod checkpoint;
mod config;
mod hub;
mod tensors;
mod tokenizer;

pub use checkpoint::Checkpoint;
pub use config::{Config, Family};
pub use tensors::Tensors;
pub use tokenizer::Tokenizer;
