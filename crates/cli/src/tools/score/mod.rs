mod agreement;
mod dataset;
mod labels;
mod matches;
mod ranking;
mod spans;

use anyhow::Result;
use clap::Parser;

use crate::manners::{Console, Output, Tool};

/// Score the output of the other tools
///
/// Prints one JSON object. Shares are fractions.
#[derive(Parser)]
#[command(
    name = "score",
    after_help = "Example:\n  retrieve --corpus corpus.jsonl < queries.jsonl | fuse | score ranking --gold qrels.tsv"
)]
pub enum Score {
    Matches(matches::Args),
    Ranking(ranking::Args),
    Labels(labels::Args),
    Agreement(agreement::Args),
    Dataset(dataset::Args),
    Spans(spans::Args),
}

impl Tool for Score {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        match self {
            Self::Matches(args) => args.run(out, console),
            Self::Ranking(args) => args.run(out, console),
            Self::Labels(args) => args.run(out, console),
            Self::Agreement(args) => args.run(out, console),
            Self::Dataset(args) => args.run(out, console),
            Self::Spans(args) => args.run(out, console),
        }
    }
}
