//! The state of each token, for models that others train on top of a frozen encoder.

use anyhow::Result;
use clausekit_records::Progress;
use rayon::prelude::*;

use crate::network::{Model, Network, Wanted};
use crate::{Checkpoint, Precision};

/// The lower layers of an encoder.
pub struct States {
    model: Model,
    network: Network,
}

impl States {
    pub fn load(name: &str, layers: usize, progress: &dyn Progress) -> Result<Self> {
        let mut model = Model::open(&Checkpoint::open(name, progress)?)?;
        model.config.layers = layers.min(model.config.layers);
        model.fingerprint += &format!(" {layers} layers");
        Ok(Self { network: Network::load(&model, Precision::Int8)?, model })
    }

    pub fn width(&self) -> usize {
        self.model.config.width
    }

    /// Gives `head` each text's states, token after token. A text too long for the model is cut.
    /// Advances `progress`, which the caller has started, by a step for each text.
    pub fn map<T: Send>(
        &self,
        texts: &[String],
        progress: &dyn Progress,
        head: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let tokenizer = &self.model.tokenizer;
        let sequences =
            texts.par_iter().map(|text| Ok(tokenizer.join(tokenizer.split(text)?, None)?.0));
        let sequences: Vec<_> = sequences.collect::<Result<_>>()?;
        self.network.run(&self.model, &sequences, Wanted::All, progress, head)
    }
}
