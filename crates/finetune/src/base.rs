//! The pretrained model: its shape, its tokenizer, and its weights under a new head.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device, Tensor};
use clausekit_encoder::{Checkpoint, Encoding, Tokenizer};
use clausekit_records::{Fields, Progress};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

/// Tensors under the names and in the shapes that `transformers` gives a sequence classifier.
pub type Weights = BTreeMap<String, Tensor>;

/// Uniform weights within this bound have BERT's initial deviation of 0.02.
const INITIAL_BOUND: f32 = 0.0346;

#[derive(Deserialize)]
pub struct Shape {
    #[serde(default)]
    pub model_type: String,
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: Option<f32>,
    pub pad_token_id: Option<usize>,
}

impl Shape {
    pub fn is_bert(&self) -> bool {
        self.model_type == "bert"
    }

    pub fn prefix(&self) -> &'static str {
        if self.is_bert() { "bert." } else { "roberta." }
    }

    /// The head's two layers.
    pub fn head(&self) -> [&'static str; 2] {
        if self.is_bert() {
            ["bert.pooler.dense", "classifier"]
        } else {
            ["classifier.dense", "classifier.out_proj"]
        }
    }

    pub fn first_position(&self) -> usize {
        if self.is_bert() { 0 } else { self.pad_token_id.unwrap_or(1) + 1 }
    }
}

pub struct Base {
    pub(crate) shape: Shape,
    pub(crate) config: Fields,
    pub(crate) weights: Weights,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) tokenizer_config: Fields,
    pub(crate) tokenizer_files: Vec<(&'static str, Vec<u8>)>,
    /// A hash of the weights.
    pub(crate) fingerprint: u128,
}

impl Base {
    /// `name` is a Hugging Face name or a folder. Pairs are cut to `max_tokens`.
    pub fn load(name: &str, max_tokens: usize, progress: &dyn Progress) -> Result<Self> {
        let checkpoint = Checkpoint::open(name, progress)?;
        let config: Fields = checkpoint.json("config.json")?;
        let shape = read_shape(&config).with_context(|| format!("model {name}"))?;
        let positions = shape.max_position_embeddings.saturating_sub(shape.first_position());
        let tokenizer = Tokenizer::read(&checkpoint, max_tokens.min(positions))?;
        let mut tokenizer_files = Vec::new();
        for file in ["tokenizer.json", "vocab.txt", "special_tokens_map.json"] {
            let found = checkpoint.find(file)?.map(fs::read).transpose()?;
            tokenizer_files.extend(found.map(|bytes| (file, bytes)));
        }
        let (weights, fingerprint) = checkpoint.read("model.safetensors", |path| {
            let bytes = fs::read(path)?;
            Ok((read_weights(&bytes, &shape)?, xxhash_rust::xxh3::xxh3_128(&bytes)))
        })?;
        Ok(Self {
            weights,
            tokenizer,
            tokenizer_config: checkpoint.json_or_default("tokenizer_config.json")?,
            fingerprint,
            tokenizer_files,
            shape,
            config,
        })
    }

    pub(crate) fn encode(&self, [first, second]: [&str; 2]) -> Result<Encoding> {
        let split = |text: &str| self.tokenizer.split(text.trim());
        Ok(self.tokenizer.join(split(first)?, Some(split(second)?))?.0)
    }

    /// The pretrained weights, with random ones for the layers of the head that they lack.
    pub(crate) fn with_head(&self, seed: u64) -> Result<Weights> {
        let (mut weights, width) = (self.weights.clone(), self.shape.hidden_size);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for (layer, outputs) in self.shape.head().into_iter().zip([width, 2]) {
            if !weights.contains_key(&format!("{layer}.weight")) {
                let values = (0..outputs * width)
                    .map(|_| random.random_range(-INITIAL_BOUND..INITIAL_BOUND));
                let matrix = Tensor::from_iter(values, &Device::Cpu)?.reshape((outputs, width))?;
                weights.insert(format!("{layer}.weight"), matrix);
                weights.insert(
                    format!("{layer}.bias"),
                    Tensor::zeros(outputs, DType::F32, &Device::Cpu)?,
                );
            }
        }
        Ok(weights)
    }
}

fn read_shape(config: &Fields) -> Result<Shape> {
    let text = |key, default| config.get(key).and_then(|value| value.as_str()).unwrap_or(default);
    let family = text("model_type", "bert");
    ensure!(
        matches!(family, "bert" | "roberta" | "xlm-roberta"),
        "only BERT and RoBERTa models can be fine-tuned, and this is {family}"
    );
    ensure!(text("hidden_act", "gelu") == "gelu", "only the activation gelu can be fine-tuned");
    ensure!(
        text("position_embedding_type", "absolute") == "absolute",
        "its positions are not absolute"
    );
    Ok(Shape { model_type: family.into(), ..serde_json::from_value(config.clone().into())? })
}

/// Keeps the encoder and the head's first layer. Any other head was trained for another task.
fn read_weights(bytes: &[u8], shape: &Shape) -> Result<Weights> {
    let mut weights = Weights::new();
    for (name, tensor) in candle_core::safetensors::load_buffer(bytes, &Device::Cpu)? {
        let name = name
            .replace("LayerNorm.gamma", "LayerNorm.weight")
            .replace("LayerNorm.beta", "LayerNorm.bias");
        let bare = name.trim_start_matches(shape.prefix());
        let name = if bare.starts_with("classifier.") {
            bare.into()
        } else {
            format!("{}{bare}", shape.prefix())
        };
        let wanted = bare.starts_with("embeddings.")
            || bare.starts_with("encoder.")
            || name.starts_with(shape.head()[0]);
        if wanted && tensor.dtype().is_float() {
            weights.insert(name, tensor.to_dtype(DType::F32)?);
        }
    }
    Ok(weights)
}
