//! `classify train --by MODEL`.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use clausekit_finetune::{Base, Folder, Labelled, Settings, Training, Tuned};
use clausekit_records::Match;
use itertools::Itertools;

use super::pairs::{is_equivalent, texts};
use super::self_training::{Learner, Report, Splits, learn};
use crate::manners::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Fine-tuning")]
#[group(multiple = true, requires = "by")]
pub struct Tuning {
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

impl Tuning {
    pub fn run(
        &self,
        name: &str,
        splits: &Splits,
        seed: u64,
        out: &Path,
        console: &Console,
    ) -> Result<Report> {
        let Self { epochs, patience, batch_size, learning_rate, max_tokens } = *self;
        ensure!(
            learning_rate > 0.0 && learning_rate < 1.0,
            "--learning-rate must lie between 0 and 1"
        );
        let [epochs, patience, batch_size] = [epochs, patience, batch_size].map(NonZeroUsize::get);
        let settings = Settings { epochs, patience, batch_size, learning_rate, seed };
        let base = Base::load(name, max_tokens.into(), console)?;
        let folder = Folder::create(out)?;
        let mut tuner = Tuner { base: &base, folder: &folder, dev: &splits.dev, settings, console };
        let (tuned, report) = learn(&mut tuner, splits)?;
        folder.save(&base, &tuned)?;
        Ok(report)
    }
}

/// Training spreads pairs over the threads. candle's own pool would spin beside them whatever
/// --threads says, and only this variable turns it off.
#[allow(unsafe_code)]
pub fn keep_candle_on_our_threads() {
    // SAFETY: this runs before any work starts, so no other thread reads the environment.
    unsafe { std::env::set_var("CANDLE_NUM_THREADS", "1") };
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
