//! The transformer: token ids in, a state for each token out.

mod calibration;
mod head;
mod layer;
mod linear;
mod positions;

use std::ops::Range;

use anyhow::{Result, ensure};
use clausekit_records::Progress;
use rayon::prelude::*;
use tokenizers::Encoding;

use crate::Matrix;
use crate::files::{Config, Family, Tensors, Tokenizer};
use crate::kernels::{DistanceBias, Norm, add};
pub use head::Dense;
use layer::{Buffers, Layer, Pack};
use linear::Making;

/// Sequences are laid end to end, without padding, until a pack has this many tokens: enough to pay
/// for reading the weights, and few enough to stay in a core's cache.
const PACK_TOKENS: usize = 192;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    #[default]
    Int8,
    F32,
}

/// The tokens whose states the caller reads. The last layer works only for those.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    All,
    First,
}

/// A model as it lies on disk, which is cheap to open.
pub struct Model {
    pub config: Config,
    pub tokenizer: Tokenizer,
    pub tensors: Tensors,
    /// Stands for the three above.
    pub fingerprint: String,
}

impl Model {
    pub fn open(checkpoint: &crate::Checkpoint) -> Result<Self> {
        let config = Config::read(checkpoint)?;
        let tokenizer = Tokenizer::read(checkpoint, config.max_tokens)?;
        let tensors = Tensors::open(checkpoint, "")?;
        let fingerprint = format!("{config:?} {} {}", tokenizer.fingerprint, tensors.fingerprint());
        Ok(Self { config, tokenizer, tensors, fingerprint })
    }
}

/// A model's weights, laid out for the kernels.
pub struct Network {
    layers: Vec<Layer>,
    /// After the embeddings, or in T5 after the last layer.
    norm: Norm,
    bias: Option<DistanceBias>,
    /// The names of the tables for words and, where the family has them, positions and segments.
    tables: [Option<&'static str>; 3],
}

impl Network {
    pub fn load(model: &Model, precision: Precision) -> Result<Self> {
        match precision {
            Precision::F32 => Self::read(model, &Making::Float),
            Precision::Int8 => Self::read(model, &Making::Int8(&calibration::channels(model)?)),
        }
    }

    fn read(model: &Model, making: &Making) -> Result<Self> {
        let Model { config, tensors, .. } = model;
        ensure!(config.layers > 0 && config.heads > 0, "the model has no layers or no heads");
        let layers = (0..config.layers).into_par_iter().map(|n| Layer::read(model, n, making));
        let norm = match config.family {
            Family::T5 => "encoder.final_layer_norm",
            _ => "embeddings.LayerNorm",
        };
        let words =
            ["shared.weight", "encoder.embed_tokens.weight"].into_iter().find(|n| tensors.has(n));
        let optional = |name| tensors.has(name).then_some(name);
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            norm: layer::read_norm(model, norm)?,
            bias: positions::read(model)?,
            tables: [
                words.or(Some("embeddings.word_embeddings.weight")),
                optional("embeddings.position_embeddings.weight"),
                optional("embeddings.token_type_embeddings.weight"),
            ],
        })
    }

    /// Gives `head` the states of each sequence, on all cores, and advances a step for each.
    pub fn run<T: Send>(
        &self,
        model: &Model,
        sequences: &[Encoding],
        wanted: Wanted,
        progress: &dyn Progress,
        head: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let packs = packs(sequences).into_par_iter().map_init(Buffers::default, |buffers, pack| {
            let (states, rows) = self.forward(model, pack, wanted, buffers)?;
            progress.advance(pack.len() as u64);
            Ok(rows.into_iter().map(|rows| head(states.slice(rows))).collect::<Vec<_>>())
        });
        Ok(packs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The states, and each sequence's rows among them.
    fn forward(
        &self,
        model: &Model,
        sequences: &[Encoding],
        wanted: Wanted,
        buffers: &mut Buffers,
    ) -> Result<(Matrix, Vec<Range<usize>>)> {
        let mut pack = self.embed(model, sequences)?;
        let norm_is_last = model.config.family == Family::T5;
        if !norm_is_last {
            self.norm.apply(&mut pack.states);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let wanted = if index + 1 == self.layers.len() { wanted } else { Wanted::All };
            layer.apply(&model.config, self.bias.as_ref(), &mut pack, wanted, buffers);
        }
        if norm_is_last {
            self.norm.apply(&mut pack.states);
        }
        Ok((pack.states, pack.sequences))
    }

    fn embed(&self, model: &Model, sequences: &[Encoding]) -> Result<Pack> {
        let states = Matrix::zeros(sequences.iter().map(Encoding::len).sum(), model.config.width);
        let mut pack = Pack { states, sequences: Vec::new() };
        let has_segments = model.config.family == Family::Bert;
        for sequence in sequences {
            ensure!(!sequence.is_empty(), "the tokenizer gave no token for a text");
            let start = pack.sequences.last().map_or(0, |rows| rows.end);
            pack.sequences.push(start..start + sequence.len());
            for (position, &word) in sequence.get_ids().iter().enumerate() {
                let segment = if has_segments { sequence.get_type_ids()[position] } else { 0 };
                let rows =
                    [word as usize, model.config.first_position + position, segment as usize];
                for (table, row) in self.tables.into_iter().zip(rows) {
                    if let Some(table) = table {
                        add(pack.states.row_mut(start + position), &model.tensors.row(table, row)?);
                    }
                }
            }
        }
        Ok(pack)
    }
}

fn packs(sequences: &[Encoding]) -> Vec<&[Encoding]> {
    let mut tokens = 0;
    let packs = sequences.split_inclusive(|sequence| {
        tokens += sequence.len();
        let full = tokens >= PACK_TOKENS;
        if full {
            tokens = 0;
        }
        full
    });
    packs.collect()
}
