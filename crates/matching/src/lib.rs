//! From rankings to matches: score the edges between clauses, form groups, and assign them.

mod assignment;
mod candidates;
mod cross_encoder;
mod groups;
mod reranking;

use anyhow::Result;
use clausekit_records::{Clause, Progress};

pub use assignment::{Claimant, Order, assign, best_of_each_corpus};
pub use cross_encoder::CrossEncoder;
pub use groups::Across;
pub use reranking::{Options, Reranker};

/// Says how well two clauses go together. Higher is better.
pub trait Scorer {
    /// The first clause of an edge is in the query's role.
    fn score(&mut self, edges: &[[&Clause; 2]], progress: &dyn Progress) -> Result<Vec<f32>>;

    /// The chance that the two clauses of each scored edge fall under one of CUAD's categories.
    fn shared_category(&self, edges: &[[&Clause; 2]]) -> Vec<f32> {
        vec![0.0; edges.len()]
    }

    /// The type of a clause that has been scored, if the scorer knows types.
    fn clause_type(&self, _clause: &Clause) -> Option<&str> {
        None
    }

    /// How many inputs so far were longer than the model reads.
    fn truncated(&self) -> usize;
}
