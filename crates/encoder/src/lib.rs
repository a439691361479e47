//! BERT, DistilBERT, RoBERTa, MPNet and T5 encoders on a CPU.
//!
//! `files` finds a model, `network` runs it on `kernels`, and three heads put it to use:
//! [`Embedder`] gives a vector for a text, [`Classifier`] logits for a pair, and [`Tagger`] logits
//! for each token. A text's result never depends on the texts beside it or on the thread count.

mod cache;
mod classifier;
mod embedder;
mod files;
mod kernels;
mod matrix;
mod network;
mod states;
mod tagger;

pub use cache::{Cache, Embeddings, cache_folder};
pub use classifier::{Classifier, Logits};
pub use embedder::Embedder;
pub use files::{Checkpoint, Tokenizer};
pub use kernels::{FloatLinear, dot, normalise, vectorised};
pub use matrix::Matrix;
pub use network::Precision;
pub use states::States;
pub use tagger::Tagger;
pub use tokenizers::Encoding;

/// The embedding model that the tools use unless told otherwise.
pub const DEFAULT_EMBEDDER: &str = "sentence-transformers/all-MiniLM-L6-v2";
