//! `classify train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clausekit_finetune::{Base, Folder, Labelled, Settings, Training, Tuned};
use clausekit_records::{Match, digest};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::pairs::{self, is_equivalent, texts};
use super::self_training::{Learner, learn};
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
    after_help = "Example:\n  classify train train.jsonl --dev dev.jsonl --out my.model\n  classify --by my.model < test.jsonl"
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

#[derive(clap::Args)]
#[command(next_help_heading = "Fine-tuning")]
#[group(multiple = true, requires = "by")]
struct Tuning {
    /// The most passes over the pairs
    #[arg(long, value_name = "N", default_value = "4")]
    epochs: NonZeroUsize,
    /// Stop after this many epochs with no better score on dev
    #[arg(long, value_name = "N", default_value = "2")]
    patience: NonZeroUsize,
    /// Pairs in a step
    #[arg(long, value_name = "N", default_value = "16")]
    batch_size: NonZeroUsize,
    /// AdamW's, at its peak
    #[arg(long, value_name = "RATE", default_value_t = 5e-5)]
    learning_rate: f32,
    /// Longer pairs are cut to this many tokens
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(8..))]
    max_tokens: u16,
}

struct Splits {
    train: Vec<Match>,
    dev: Vec<Match>,
    unlabelled: Option<Vec<Match>>,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        keep_candle_on_our_threads();
        let Splits { train, dev, unlabelled } = self.splits(console)?;
        let report = match &self.by {
            Some(name) => {
                let settings = self.settings()?;
                let base = Base::load(name, self.tuning.max_tokens.into(), console)?;
                let folder = Folder::create(&self.out)?;
                let mut tuner =
                    Tuner { base: &base, folder: &folder, dev: &dev, settings, console };
                let (tuned, report) = learn(&mut tuner, &train, &dev, unlabelled.as_deref())?;
                folder.save(&base, &tuned)?;
                report
            }
            None => anyhow::bail!("name an encoder with --by"),
        };
        console.note(format_args!("saved {}", self.out.display()));
        out.record(&report)
    }

    fn splits(&self, console: &Console) -> Result<Splits> {
        let read = self.inputs.sources()?.into_iter().flat_map(pairs::read);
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

    fn settings(&self) -> Result<Settings> {
        let Tuning { epochs, patience, batch_size, learning_rate, .. } = self.tuning;
        ensure!(
            learning_rate > 0.0 && learning_rate < 1.0,
            "--learning-rate must lie between 0 and 1"
        );
        let [epochs, patience, batch_size] = [epochs, patience, batch_size].map(NonZeroUsize::get);
        Ok(Settings { epochs, patience, batch_size, learning_rate, seed: self.seed })
    }
}

/// Training spreads pairs over the threads. candle's own pool would spin beside them whatever
/// --threads says, and only this variable turns it off.
#[allow(unsafe_code)]
fn keep_candle_on_our_threads() {
    // SAFETY: this runs before any work starts, so no other thread reads the environment.
    unsafe { std::env::set_var("CANDLE_NUM_THREADS", "1") };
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

struct Tuner<'a> {
    base: &'a Base,
    folder: &'a Folder,
    dev: &'a [Match],
    settings: Settings,
    console: &'a Console,
}

fn labelled(pairs: &[Match]) -> Vec<Labelled<'_>> {
    pairs.iter().map(|pair| (texts(pair), is_equivalent(pair))).collect()
}

impl Learner for Tuner<'_> {
    type Model = Tuned;

    fn fit(&mut self, train: &[Match]) -> Result<Tuned> {
        let (train, dev) = (labelled(train), labelled(self.dev));
        let training = Training::open(self.base, &train, &dev, self.settings, self.folder)?;
        self.console.count_if_any("steps taken from a checkpoint", training.steps_done());
        let tuned = training.finish(self.console)?;
        self.console
            .note(format_args!("dev macro-F1 by epoch: {:.3}", tuned.history.iter().format(", ")));
        Ok(tuned)
    }

    fn probabilities(&mut self, model: &mut Tuned, pairs: &[Match]) -> Result<Vec<f64>> {
        model.probabilities(self.base, &pairs.iter().map(texts).collect_vec(), self.console)
    }

    fn threshold(model: &Tuned) -> f64 {
        model.threshold
    }
}
