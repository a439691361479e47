//! Logits for a pair of texts: cross-encoders, NLI models and fine-tuned classifiers.

use anyhow::{Context, Result, bail};
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::Family;
use crate::kernels::Activation;
use crate::network::{Dense, Model, Network, Wanted};
use crate::{Checkpoint, Matrix, Precision};

/// Bounds the memory that token ids take.
const PAIRS_AT_ONCE: usize = 2048;

pub struct Classifier {
    model: Model,
    network: Network,
    pooler: Dense,
    output: Dense,
}

pub struct Logits {
    /// A row for each pair, and a column for each label.
    pub values: Matrix,
    /// How many pairs were longer than the model reads.
    pub truncated: usize,
}

impl Classifier {
    pub fn load(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let model = Model::open(&Checkpoint::open(name, progress)?)?;
        let (pooler, activation, output) = match model.config.family {
            Family::Bert => ("pooler.dense", Activation::Tanh, "classifier"),
            Family::DistilBert => ("pre_classifier", Activation::Relu, "classifier"),
            Family::Roberta | Family::Mpnet => {
                ("classifier.dense", Activation::Tanh, "classifier.out_proj")
            }
            Family::T5 => {
                bail!("model {name}: T5 scores a pair with its decoder, which is not supported")
            }
        };
        let read = |layer, activation| {
            Dense::read(&model.tensors, layer, model.config.width, activation)
                .with_context(|| format!("model {name} is no cross-encoder or classifier"))
        };
        let (pooler, output) = (read(pooler, activation)?, read(output, Activation::Identity)?);
        Ok(Self { network: Network::load(&model, precision)?, model, pooler, output })
    }

    /// The labels' names in `config.json`, in the order of the logits. May be empty.
    pub fn labels(&self) -> &[String] {
        &self.model.config.labels
    }

    /// Advances `progress`, which the caller has started, by a step for each pair.
    pub fn logits(&self, pairs: &[[&str; 2]], progress: &dyn Progress) -> Result<Logits> {
        let (tokenizer, mut rows, mut truncated) = (&self.model.tokenizer, Vec::new(), 0);
        for pairs in pairs.chunks(PAIRS_AT_ONCE) {
            // A grid of pairs holds each text many times.
            let texts = pairs.as_flattened().iter().copied().unique().collect_vec();
            let split = texts.into_par_iter().map(|text| Ok((text, tokenizer.split(text.trim())?)));
            let split = split.collect::<Result<FxHashMap<_, _>>>()?;
            let join =
                |[a, b]: &[&str; 2]| tokenizer.join(split[a].clone(), Some(split[b].clone()));
            let (sequences, cut): (Vec<_>, Vec<_>) =
                pairs.par_iter().map(join).collect::<Result<_>>()?;
            truncated += cut.into_iter().filter(|&cut| cut).count();
            let head = |state: &[f32]| self.output.apply(&self.pooler.apply(state));
            rows.extend(self.network.run(
                &self.model,
                &sequences,
                Wanted::First,
                progress,
                head,
            )?);
        }
        Ok(Logits { values: Matrix::from_rows(self.output.outputs(), rows), truncated })
    }
}
