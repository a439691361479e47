//! The passages of a contract that a lawyer should review, by category: CUAD's task.
//!
//! A [`Finder`] gives them: a trained [`Model`], which chooses among the candidates of `outline`,
//! or an [`Answerer`]. [`Scores`] measures either on a [`Dataset`].

mod asking;
mod dataset;
mod found;
mod model;
mod outline;
mod scoring;

pub use asking::{Answerer, DEFAULT_ANSWERER};
pub use dataset::{Answer, Category, Contract, Dataset, Question};
pub use found::{Finder, Found};
pub use model::{Encoder, Model, Trained, shipped_categories};
pub use scoring::{Figures, Point, Predictions, Scores};
