//! `config.json`, whose fields have other names in each family.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::Checkpoint;
use crate::kernels::Activation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Bert,
    DistilBert,
    Roberta,
    Mpnet,
    T5,
}

#[derive(Debug)]
pub struct Config {
    pub family: Family,
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub epsilon: f32,
    pub activation: Activation,
    /// The position of a sequence's first token.
    pub first_position: usize,
    pub max_tokens: usize,
    /// The distance beyond which relative positions share one bias.
    pub max_distance: usize,
    pub labels: Vec<String>,
}

impl Config {
    pub fn read(checkpoint: &Checkpoint) -> Result<Self> {
        let config = Self::parse(&checkpoint.json("config.json")?);
        config.with_context(|| format!("model {}: config.json", checkpoint.name()))
    }

    fn parse(json: &Value) -> Result<Self> {
        let first = |names: &[&str]| names.iter().find_map(|name| json.get(name));
        let text = |names: &[&str]| first(names).and_then(Value::as_str);
        let size = |names: &[&str]| {
            let size = first(names).and_then(Value::as_u64).map(|size| size as usize);
            size.with_context(|| format!("no {}", names[0]))
        };
        let family = match text(&["model_type"]).unwrap_or("bert") {
            "bert" => Family::Bert,
            "distilbert" => Family::DistilBert,
            "roberta" | "xlm-roberta" | "camembert" => Family::Roberta,
            "mpnet" => Family::Mpnet,
            "t5" => Family::T5,
            other => bail!("{other} is none of BERT, DistilBERT, RoBERTa, MPNet and T5"),
        };
        let positions = text(&["position_embedding_type"]).unwrap_or("absolute");
        ensure!(positions == "absolute", "{positions} positions are not supported");
        let activation = text(&["hidden_act", "activation", "dense_act_fn", "feed_forward_proj"]);
        let activation = match (activation, family) {
            (Some("relu"), _) | (None, Family::T5) => Activation::Relu,
            (Some("gelu") | None, _) => Activation::Gelu,
            (Some("gelu_new" | "gelu_pytorch_tanh" | "gated-gelu"), _) => Activation::TanhGelu,
            (Some(other), _) => bail!("the activation {other} is not supported"),
        };
        let first_position = match family {
            Family::Roberta | Family::Mpnet => size(&["pad_token_id"]).unwrap_or(1) + 1,
            _ => 0,
        };
        let positions = size(&["max_position_embeddings", "n_positions"]).unwrap_or(512);
        let epsilon = first(&["layer_norm_eps", "layer_norm_epsilon"]).and_then(Value::as_f64);
        let labels = first(&["id2label"]).cloned().map(serde_json::from_value).transpose()?;
        let labels: BTreeMap<usize, String> = labels.unwrap_or_default();
        Ok(Self {
            family,
            width: size(&["hidden_size", "dim", "d_model"])?,
            layers: size(&["num_hidden_layers", "n_layers", "num_layers"])?,
            heads: size(&["num_attention_heads", "n_heads", "num_heads"])?,
            epsilon: epsilon.unwrap_or(if family == Family::T5 { 1e-6 } else { 1e-12 }) as f32,
            activation,
            first_position,
            max_tokens: positions.saturating_sub(first_position),
            max_distance: size(&["relative_attention_max_distance"]).unwrap_or(128),
            labels: labels.into_values().collect(),
        })
    }
}
