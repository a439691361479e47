//! Epochs of class-weighted steps, until dev stops improving.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clausekit_learner::Calibration;
use clausekit_metrics::best_threshold;
use clausekit_records::{Progress, digest};
use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::base::Weights;
use crate::network::Network;
use crate::optimiser::{accumulate, zeros};
use crate::state::State;
use crate::{Base, Folder};

/// The share of the steps over which the learning rate rises, before it falls to 0.
const WARM_UP: f32 = 0.1;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);

/// Two texts, and whether they are equivalent.
pub type Labelled<'a> = ([&'a str; 2], bool);

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub epochs: usize,
    /// Epochs without a better score on dev after which training stops.
    pub patience: usize,
    pub batch_size: usize,
    pub learning_rate: f32,
    pub seed: u64,
}

pub struct Training<'a> {
    base: &'a Base,
    train: &'a [Labelled<'a>],
    dev: &'a [Labelled<'a>],
    settings: Settings,
    checkpoint: PathBuf,
    state: State,
}

/// The best epoch's model, calibrated on dev.
pub struct Tuned {
    pub(crate) weights: Weights,
    pub(crate) calibration: Calibration,
    /// The least probability that is called equivalent: the best for macro-F1 on dev.
    pub threshold: f64,
    /// Macro-F1 on dev after each epoch.
    pub history: Vec<f64>,
}

impl<'a> Training<'a> {
    /// Goes on from the folder's checkpoint of the same model, pairs and settings, if it has one.
    pub fn open(
        base: &'a Base,
        train: &'a [Labelled<'a>],
        dev: &'a [Labelled<'a>],
        settings: Settings,
        folder: &Folder,
    ) -> Result<Self> {
        let run = (base.fingerprint, base.tokenizer.max_tokens, settings, train, dev);
        let checkpoint = folder.checkpoint(&digest([format!("{run:?}")]));
        let weights = base.with_head(settings.seed)?;
        let state = if checkpoint.exists() {
            State::load(&checkpoint, &weights)?
        } else {
            State::new(weights)
        };
        Ok(Self { base, train, dev, settings, checkpoint, state })
    }

    pub fn steps_done(&self) -> usize {
        self.state.steps
    }

    pub fn finish(mut self, progress: &dyn Progress) -> Result<Tuned> {
        let Settings { epochs, patience, .. } = self.settings;
        while self.state.history.len() < epochs.min(self.state.best_epoch() + patience) {
            self.run_epoch(progress)?;
            let (_, macro_f1) = best_threshold(&self.dev_scores(&self.state.weights, progress)?);
            self.state.history.push(macro_f1);
            if self.state.best_epoch() == self.state.history.len() {
                self.state.best = self.state.weights.clone();
            }
            self.state.save(&self.checkpoint)?;
        }
        let scores = self.dev_scores(&self.state.best, progress)?;
        let calibration =
            Calibration::fit(&scores.iter().map(|&(it, label)| (it as f32, label)).collect_vec());
        let calibrated =
            |&(score, label): &(f64, bool)| (calibration.probability(score as f32).into(), label);
        let (threshold, _) = best_threshold(&scores.iter().map(calibrated).collect_vec());
        Ok(Tuned { weights: self.state.best, calibration, threshold, history: self.state.history })
    }

    fn steps_per_epoch(&self) -> usize {
        self.train.len().div_ceil(self.settings.batch_size)
    }

    fn run_epoch(&mut self, progress: &dyn Progress) -> Result<()> {
        let epoch = self.state.history.len();
        let mut random = ChaCha8Rng::seed_from_u64(self.settings.seed);
        random.set_stream(1 + epoch as u64);
        // Each pair draws its own seed, so that no thread's share or resumed step changes a draw.
        let mut order = self.train.iter().map(|pair| (pair, random.random())).collect_vec();
        order.shuffle(&mut random);
        let done = self.state.steps - epoch * self.steps_per_epoch();
        progress.start(&format!("epoch {}", epoch + 1), (self.steps_per_epoch() - done) as u64);
        let mut saved = Instant::now();
        for batch in order.chunks(self.settings.batch_size).skip(done) {
            self.step(batch)?;
            progress.advance(1);
            if saved.elapsed() > CHECKPOINT_EVERY {
                self.state.save(&self.checkpoint)?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    fn step(&mut self, batch: &[(&Labelled, u64)]) -> Result<()> {
        let network = Network::learning(&self.base.shape, &self.state.weights)?;
        let class_weights = self.class_weights();
        let gradients = |&(&([first, second], label), seed): &(&Labelled, u64)| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            // Equivalence does not depend on which clause comes first.
            let pair = if random.random() { [first, second] } else { [second, first] };
            let weight = class_weights[usize::from(label)] / batch.len() as f32;
            network.gradients(&self.base.encode(pair)?, label, weight, random)
        };
        let mut sums = zeros(&self.state.weights);
        for pairs in batch.chunks(rayon::current_num_threads()) {
            let each = pairs.par_iter().map(gradients).collect::<Result<Vec<_>>>()?;
            each.iter().for_each(|gradients| accumulate(&mut sums, &self.state.weights, gradients));
        }
        self.state.steps += 1;
        let rate = self.learning_rate();
        self.state.optimiser.step(&mut self.state.weights, &sums, rate, self.state.steps)
    }

    /// Both classes weigh the same in all.
    fn class_weights(&self) -> [f32; 2] {
        let count = |class| self.train.iter().filter(|(_, label)| *label == class).count();
        [false, true].map(|class| self.train.len() as f32 / (2 * count(class).max(1)) as f32)
    }

    fn learning_rate(&self) -> f32 {
        let done =
            self.state.steps as f32 / (self.settings.epochs * self.steps_per_epoch() + 1) as f32;
        self.settings.learning_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
    }

    fn dev_scores(&self, weights: &Weights, progress: &dyn Progress) -> Result<Vec<(f64, bool)>> {
        let (pairs, labels): (Vec<_>, Vec<_>) = self.dev.iter().copied().unzip();
        Ok(log_odds(self.base, weights, &pairs, progress)?
            .into_iter()
            .map(f64::from)
            .zip(labels)
            .collect())
    }
}

impl Tuned {
    pub fn probabilities(
        &self,
        base: &Base,
        pairs: &[[&str; 2]],
        progress: &dyn Progress,
    ) -> Result<Vec<f64>> {
        let scores = log_odds(base, &self.weights, pairs, progress)?;
        Ok(scores.into_iter().map(|score| self.calibration.probability(score).into()).collect())
    }
}

fn log_odds(
    base: &Base,
    weights: &Weights,
    pairs: &[[&str; 2]],
    progress: &dyn Progress,
) -> Result<Vec<f32>> {
    progress.start("classifying", pairs.len() as u64);
    let network = Network::frozen(&base.shape, weights);
    let scores = pairs.par_iter().map(|&pair| network.log_odds(&base.encode(pair)?));
    scores.inspect(|_| progress.advance(1)).collect()
}
