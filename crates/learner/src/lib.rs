//! The one learner. Every model gives logits, and is the same at any thread count.
//!
//! [`Linear`] reads hashed [`Features`], [`Trees`] rows of numbers, and [`Pooled`] sequences of
//! vectors. [`folds`] gives the held-out logits that [`Calibration`] or a further model learns
//! from. A struct that holds any of them becomes a file by implementing [`ModelFile`].

mod calibration;
mod features;
mod file;
mod folds;
mod linear;
mod pooled;
mod trees;

pub use calibration::{Calibration, sigmoid};
pub use features::{Features, Key};
pub use file::ModelFile;
pub use folds::folds;
pub use linear::{Example, Linear, LinearSettings};
pub use pooled::{Pooled, PooledSettings, Scaling, Sequence};
pub use trees::{Table, TreeSettings, Trees};

/// Whether an example, given by its position, was judged for a label. If not, it teaches nothing.
pub type Judged<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);
