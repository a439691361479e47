//! All that a training run has reached, and the checkpoint file that holds it.

use std::path::Path;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use clausekit_learner::ModelFile;
use serde::{Deserialize, Serialize};

use crate::base::Weights;
use crate::optimiser::{AdamW, Slots, zeros};
use crate::rowwise::values;

pub struct State {
    pub steps: usize,
    pub weights: Weights,
    pub optimiser: AdamW,
    /// The weights after the best epoch so far.
    pub best: Weights,
    /// Macro-F1 on dev after each epoch.
    pub history: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    steps: usize,
    history: Vec<f64>,
    weights: Slots,
    best: Slots,
    moments: [Slots; 2],
}

impl ModelFile for Stored {
    const KIND: &str = "checkpoint";
    const VERSION: u32 = 1;
}

impl State {
    pub fn new(weights: Weights) -> Self {
        let optimiser = AdamW { moments: [zeros(&weights), zeros(&weights)] };
        Self { steps: 0, best: weights.clone(), weights, optimiser, history: Vec::new() }
    }

    /// `like` gives the weights' names and shapes.
    pub fn load(path: &Path, like: &Weights) -> Result<Self> {
        let Stored { steps, history, weights, best, moments } = Stored::load(path)?;
        let shaped = |slots: Slots| -> Result<Weights> {
            ensure!(slots.len() == like.len(), "{}: a checkpoint of another model", path.display());
            let tensor = |((name, like), values): ((&String, &Tensor), Vec<f32>)| {
                Ok((name.clone(), Tensor::from_vec(values, like.shape(), like.device())?))
            };
            like.iter().zip(slots).map(tensor).collect()
        };
        Ok(Self {
            steps,
            history,
            weights: shaped(weights)?,
            best: shaped(best)?,
            optimiser: AdamW { moments },
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let flat = |weights: &Weights| weights.values().map(values).collect::<Result<Slots, _>>();
        let (weights, best) = (flat(&self.weights)?, flat(&self.best)?);
        let (history, moments) = (self.history.clone(), self.optimiser.moments.clone());
        Stored { steps: self.steps, history, weights, best, moments }.save(path)
    }

    /// Counted from 1. Of equal epochs, the first.
    pub fn best_epoch(&self) -> usize {
        let best = self.history.iter().copied().fold(0.0, f64::max);
        self.history.iter().position(|&score| score == best).map_or(0, |at| at + 1)
    }
}
