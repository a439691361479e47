//! Tells a contract's terms from fragments, forms and guidance.
//!
//! `outline` strips a text's numbers and asides, `grammar` looks for its main clause, `facts` and
//! `features` turn both into evidence, and the [`Vetter`] weighs it.

mod facts;
mod features;
mod grammar;
mod labels;
mod outline;
mod training;
mod vetter;

pub use labels::Labels;
pub use training::{Labelled, cross_validate, train};
pub use vetter::{Reason, Vetter};
