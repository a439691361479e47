use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::Parser;
use clausekit_records::Ranking;
use clausekit_search::Fusion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::manners::{Console, Inputs, Output, Tool};

/// Merge each query's rankings into one, by reciprocal rank fusion
///
/// A hit scores the sum of 1 / (k + rank) over the query's rankings, with ranks from 1 within each
/// corpus. Queries, and hits that tie, keep the order of their first appearance. A query's rankings
/// may lie anywhere in the input, so every query's distinct hits are held in memory.
#[derive(Parser)]
#[command(
    name = "fuse",
    after_help = "Example:\n  retrieve --corpus AU.jsonl UK.jsonl < IN.jsonl | fuse --top 10"
)]
pub struct Fuse {
    #[command(flatten)]
    inputs: Inputs,
    /// The constant added to each rank; a smaller one favours the top ranks
    #[arg(long, default_value_t = 60.0)]
    k: f64,
    /// Hits to keep from each corpus [default: all]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
}

impl Tool for Fuse {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        ensure!(self.k.is_finite() && self.k >= 0.0, "--k must be 0 or more");
        let mut fusions: Vec<Fusion> = Vec::new();
        let mut positions = FxHashMap::default();
        console.count("rankings read", 0);
        for source in self.inputs.sources()? {
            let mut rankings = source.records::<Ranking>();
            while let Some(ranking) = rankings.next().transpose()? {
                let query = &ranking.query;
                let key = (query.corpus.clone(), query.id.clone());
                let position = *positions.entry(key).or_insert_with(|| {
                    fusions.push(Fusion::new(query.clone()));
                    fusions.len() - 1
                });
                ensure!(
                    fusions[position].query().text == query.text,
                    "{}: the query id {:?} is repeated with another text",
                    rankings.place(),
                    query.id
                );
                fusions[position].add(ranking, self.k);
                console.count("rankings read", 1);
            }
        }
        let top = self.top.map_or(usize::MAX, NonZeroUsize::get);
        let fused: Vec<_> = fusions.into_par_iter().map(|fusion| fusion.finish(top)).collect();
        console.count("written", fused.len());
        out.records(&fused)
    }
}
