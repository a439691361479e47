use anyhow::Result;
use clausekit_labels::{Verdict, pair_key};
use clausekit_records::Match;
use itertools::Either;
use rustc_hash::FxHashSet;

use super::Folder;
use crate::manners::{Console, Inputs, Output};

/// Put the agreed or adjudicated labels on pairs
///
/// A pair gets "equivalent" when an adjudicator has ruled on it, or when all who answered it agree.
/// A pair that is still in dispute is written without a label, and counted.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  label merge pairs/dev.jsonl --labelled | classify | score labels"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    folder: Folder,
    /// Take the pairs from the labels folder, not from the input
    #[arg(long, conflicts_with = "files")]
    stored: bool,
    /// Write only the pairs that have a label
    #[arg(long)]
    labelled: bool,
    /// How many labellers must agree
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_labellers: usize,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let (store, answers) = self.folder.open(console)?;
        let pairs = match self.stored {
            true => Either::Left(answers.pairs().cloned().map(Ok)),
            false => Either::Right(self.inputs.records::<Match>()?),
        };
        let answered_ids: FxHashSet<_> = answers.pairs().map(|pair| &pair.id).collect();
        for what in ["pairs read", "agreed", "adjudicated", "unsettled"] {
            console.count(what, 0);
        }
        for pair in pairs {
            let mut pair = pair?;
            let key = pair_key(&pair);
            let (label, what) = match answers.verdict(&key) {
                Verdict::Agreed { labellers, .. } if labellers < self.min_labellers => {
                    (None, "with too few answers")
                }
                Verdict::Agreed { equivalent, .. } => (Some(equivalent), "agreed"),
                Verdict::Adjudicated { equivalent } => (Some(equivalent), "adjudicated"),
                Verdict::Unsettled => (None, "unsettled"),
                Verdict::Unanswered if !answers.has(&key) && answered_ids.contains(&pair.id) => {
                    (pair.equivalent, "answered with another text (see `partition --labels`)")
                }
                Verdict::Unanswered => (pair.equivalent, "unanswered"),
            };
            console.count("pairs read", 1);
            console.count(what, 1);
            pair.equivalent = label;
            if label.is_some() || !self.labelled {
                out.record(&pair)?;
            }
        }
        if answered_ids.is_empty() {
            console.note(format_args!("{} holds no answers", store.folder().display()));
        }
        Ok(())
    }
}
