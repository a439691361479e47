mod export;
mod import;
mod merge;
mod serve;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use clausekit_dataset::is_to_label;
use clausekit_labels::{Answers, HeldOut, Role, Store, pair_key};
use clausekit_records::{Match, Source};
use itertools::Itertools;

use crate::manners::{Console, Output, Tool};

/// Label pairs as equivalent or not, in a browser, a spreadsheet or Label Studio
///
/// Every answer is appended, with its whole pair, to the labeller's file in the labels folder.
/// Nothing there is ever overwritten or removed.
#[derive(Parser)]
#[command(
    name = "label",
    after_help = "Example:\n  label serve pairs/dev.jsonl --labeller me\n  label merge pairs/dev.jsonl --labelled | classify | score labels"
)]
pub enum Label {
    Serve(serve::Args),
    Export(export::Args),
    Import(import::Args),
    Merge(merge::Args),
}

impl Tool for Label {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        match self {
            Self::Serve(args) => args.run(console),
            Self::Export(args) => args.run(out, console),
            Self::Import(args) => args.run(out, console),
            Self::Merge(args) => args.run(out, console),
        }
    }
}

#[derive(clap::Args)]
struct Folder {
    /// The labels folder
    #[arg(long, value_name = "DIR", env = "LABELS", default_value = "labels")]
    labels: PathBuf,
}

impl Folder {
    fn open(&self, console: &Console) -> Result<(Store, Answers)> {
        let store = Store::new(&self.labels);
        let answers = store.answers()?;
        for place in &answers.cut_off {
            console
                .note(format_args!("{place} was cut off while it was written, and is passed over"));
        }
        Ok((store, answers))
    }
}

/// The pairs to put before a person.
#[derive(clap::Args)]
struct Task {
    /// Files of pairs [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take only the pairs on which labellers disagree, for a ruling
    #[arg(long)]
    adjudicate: bool,
    /// Take the pairs that were not drawn for labelling too
    #[arg(long)]
    all: bool,
}

impl Task {
    fn pairs(&self, answers: &Answers, console: &Console) -> Result<Vec<Match>> {
        let stdin = [PathBuf::from("-")];
        let pairs = read_pairs(if self.files.is_empty() { &stdin } else { &self.files })?;
        let read = pairs.len();
        let is_wanted = |pair: &Match| match self.adjudicate {
            true => answers.is_disputed(&pair_key(pair)),
            false => self.all || is_to_label(pair),
        };
        let wanted = pairs.into_iter().filter(is_wanted).unique_by(pair_key).collect_vec();
        console.count("pairs read", read);
        let why =
            if self.adjudicate { "not in dispute" } else { "repeated or not drawn for labelling" };
        console.count_if_any(why, read - wanted.len());
        Ok(wanted)
    }
}

fn role(adjudicate: bool) -> Role {
    if adjudicate { Role::Adjudicator } else { Role::Labeller }
}

fn read_pairs(files: &[PathBuf]) -> Result<Vec<Match>> {
    files
        .iter()
        .map(|file| Source::open(file).map(Source::pairs))
        .flatten_ok()
        .map(Result::flatten)
        .collect()
}

/// The dev and test splits that lie beside the pairs, which labelling freezes.
fn held_out_beside(files: &[PathBuf]) -> Result<HeldOut> {
    let folder =
        files.first().filter(|file| file.is_file()).map(PathBuf::as_path).and_then(Path::parent);
    folder.map_or(Ok(HeldOut::default()), HeldOut::read)
}
