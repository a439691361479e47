//! `classify train`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clausekit_learner::ModelFile;
use clausekit_records::{Match, Source, digest};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::default_model::Refitter;
use super::fine_tuning::{Tuning, keep_candle_on_our_threads};
use super::pairs::{self, is_equivalent, texts};
use super::self_training::{Splits, learn};
use crate::manners::{Console, Inputs, Output};

/// Without --dev, one pair in this many is held out where a dev set is needed.
const HELD_OUT_EVERY: usize = 6;

/// Fit a model to labelled pairs
///
/// Fits the default kind of model in seconds, or with --by fine-tunes an encoder. Prints one JSON
/// object with the score on dev. A fine-tuning that was stopped goes on from its checkpoint when
/// the same command is run again.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  classify train train.jsonl --dev dev.jsonl --out my.model\n  classify --by my.model < test.jsonl | score labels"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Where the model goes: a file, or with --by a folder
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// Labelled pairs to measure on. Fine-tuning also stops and sets its threshold by them
    /// [default: where needed, a sixth of the labelled pairs]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Self-train on this file's pairs, and keep the result if it is better on dev
    #[arg(long, value_name = "FILE")]
    unlabelled: Option<PathBuf>,
    /// The same seed and pairs give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A BERT or RoBERTa encoder to fine-tune: a Hugging Face name or a folder
    #[arg(long, value_name = "MODEL", help_heading = "Fine-tuning")]
    by: Option<String>,
    #[command(flatten)]
    tuning: Tuning,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        keep_candle_on_our_threads();
        let splits = self.splits(console)?;
        let report = match &self.by {
            Some(name) => self.tuning.run(name, &splits, self.seed, &self.out, console)?,
            None => {
                let (judge, report) = learn(&mut Refitter(console), &splits)?;
                judge.model().save(&self.out)?;
                report
            }
        };
        console.note(format_args!("saved {}", self.out.display()));
        out.record(&report)
    }

    fn splits(&self, console: &Console) -> Result<Splits> {
        let read = self.inputs.sources()?.into_iter().flat_map(Source::pairs);
        let mut train = labelled_only(read.try_collect()?, console);
        ensure_both_labels(&train, "the training pairs")?;
        let dev = match &self.dev {
            Some(path) => labelled_only(pairs::read_file(path)?, console),
            None if self.by.is_some() || self.unlabelled.is_some() => hold_out(&mut train)?,
            None => Vec::new(),
        };
        if let Some(path) = &self.dev {
            ensure_both_labels(&dev, &path.display().to_string())?;
        }
        let mut unlabelled = self.unlabelled.as_deref().map(pairs::read_file).transpose()?;
        if let Some(unlabelled) = &mut unlabelled {
            let labelled: FxHashSet<_> = train.iter().map(texts).collect();
            let measured: FxHashSet<_> = dev.iter().flat_map(texts).collect();
            unlabelled.retain(|pair| {
                let in_dev = texts(pair).iter().any(|text| measured.contains(text));
                console
                    .count_if_any("unlabelled pairs left out for a clause of dev", in_dev.into());
                !in_dev && !labelled.contains(&texts(pair))
            });
        }
        console.count("pairs to train on", train.len());
        console.count_if_any("in dev", dev.len());
        Ok(Splits { train, dev, unlabelled })
    }
}

fn labelled_only(mut pairs: Vec<Match>, console: &Console) -> Vec<Match> {
    let unlabelled = pairs.extract_if(.., |pair| pair.equivalent.is_none()).count();
    console.count_if_any("pairs without a label", unlabelled);
    pairs
}

fn ensure_both_labels(pairs: &[Match], name: &str) -> Result<()> {
    let equivalent = pairs.iter().filter(|pair| is_equivalent(pair)).count();
    let others = pairs.len() - equivalent;
    ensure!(
        equivalent > 0 && others > 0,
        "{name}: {equivalent} are labelled equivalent and {others} not, and both kinds are needed \
         (`label serve` adds labels)"
    );
    Ok(())
}

/// Takes the same share of each label, whatever the order of the pairs.
fn hold_out(train: &mut Vec<Match>) -> Result<Vec<Match>> {
    train.sort_by_cached_key(|pair| digest(texts(pair)));
    let mut seen = [0, 0];
    let dev = train.extract_if(.., |pair| {
        let seen = &mut seen[usize::from(is_equivalent(pair))];
        *seen += 1;
        *seen % HELD_OUT_EVERY == 2
    });
    let dev = dev.collect_vec();
    ensure_both_labels(&dev, "the pairs held out for want of --dev")?;
    Ok(dev)
}
