//! The one learner. Every model gives logits, and is the same at any thread count.
//!
//! [`Linear`] reads hashed [`Features`] and [`Trees`] reads rows of numbers. [`folds`] gives the
//! held-out logits that [`Calibration`] or a further model learns from. A struct that holds any of
//! them becomes a file by implementing [`ModelFile`].

mod calibration;
mod features;
mod file;
mod folds;
mod linear;
mod trees;

pub use calibration::{Calibration, sigmoid};
pub use features::{Features, Key};
pub use file::ModelFile;
pub use folds::folds;
pub use linear::{Example, Linear, LinearSettings};
pub use trees::{Table, TreeSettings, Trees};
