//! The encoder and its head in candle, one sequence at a time, so that nothing is padded.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};
use clausekit_encoder::Encoding;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::base::{Shape, Weights};
use crate::product::times_transpose;
use crate::rowwise::{Rowwise, values};

const DROPOUT: f32 = 0.1;

/// The gradient of one weight: whole, or for some rows of an embedding table.
pub struct Gradient {
    pub rows: Option<Vec<u32>>,
    pub values: Vec<f32>,
}

pub struct Network<'a> {
    shape: &'a Shape,
    weights: Weights,
}

impl<'a> Network<'a> {
    pub fn frozen(shape: &'a Shape, weights: &Weights) -> Self {
        Self { shape, weights: weights.clone() }
    }

    /// Embedding tables stay out of the graph: a pass tracks only the rows that it reads.
    pub fn learning(shape: &'a Shape, weights: &Weights) -> Result<Self> {
        let track = |(name, tensor): (&String, &Tensor)| {
            let is_table = name.ends_with("_embeddings.weight");
            Ok((
                name.clone(),
                if is_table { tensor.clone() } else { Var::from_tensor(tensor)?.into_inner() },
            ))
        };
        Ok(Self { shape, weights: weights.iter().map(track).collect::<Result<_>>()? })
    }

    /// The log-odds of equivalence.
    pub fn log_odds(&self, sequence: &Encoding) -> Result<f32> {
        Ok(Pass { network: self, dropout: None, lookups: Vec::new() }
            .log_odds(sequence)?
            .to_scalar()?)
    }

    /// The gradients of the cross-entropy, times `weight`.
    pub fn gradients(
        &self,
        sequence: &Encoding,
        label: bool,
        weight: f32,
        dropout: ChaCha8Rng,
    ) -> Result<BTreeMap<String, Gradient>> {
        let mut pass = Pass { network: self, dropout: Some(dropout), lookups: Vec::new() };
        let log_odds = pass.log_odds(sequence)?;
        // The cross-entropy's slope at the log-odds is the probability less the label.
        let slope = clausekit_learner::sigmoid(log_odds.to_scalar()?) - f32::from(label);
        let store = (log_odds * f64::from(weight * slope))?.backward()?;
        let whole = self.weights.iter().map(|(name, tensor)| (name.clone(), None, tensor.clone()));
        let looked_up =
            pass.lookups.into_iter().map(|(name, rows, tensor)| (name, Some(rows), tensor));
        let found = whole
            .chain(looked_up)
            .filter_map(|(name, rows, tensor)| Some((name, rows, store.get(&tensor)?)));
        found
            .map(|(name, rows, gradient)| Ok((name, Gradient { rows, values: values(gradient)? })))
            .collect()
    }
}

/// One sequence's way through the network.
struct Pass<'a> {
    network: &'a Network<'a>,
    /// Only while learning.
    dropout: Option<ChaCha8Rng>,
    /// The rows read from each embedding table.
    lookups: Vec<(String, Vec<u32>, Tensor)>,
}

impl Pass<'_> {
    fn log_odds(&mut self, sequence: &Encoding) -> Result<Tensor> {
        let shape = self.network.shape;
        let mut states = self.embed(sequence)?;
        for layer in 0..shape.num_hidden_layers {
            // The head reads only the first token.
            let last = layer + 1 == shape.num_hidden_layers;
            let wanted = if last { states.narrow(0, 0, 1)? } else { states.clone() };
            states =
                self.layer(&format!("{}encoder.layer.{layer}", shape.prefix()), &wanted, &states)?;
        }
        let [pooler, output] = shape.head();
        let pooled = self.drop_out(self.linear(pooler, &states)?.tanh()?)?;
        let logits = self.linear(output, &pooled)?.squeeze(0)?;
        Ok((logits.get(1)? - logits.get(0)?)?)
    }

    fn embed(&mut self, sequence: &Encoding) -> Result<Tensor> {
        let shape = self.network.shape;
        let positions = (shape.first_position() as u32..).take(sequence.len()).collect();
        let types = sequence
            .get_type_ids()
            .iter()
            .map(|&id| if shape.is_bert() { id } else { 0 })
            .collect();
        let words = self.look_up("word", sequence.get_ids().to_vec())?;
        let sum =
            (words + self.look_up("position", positions)? + self.look_up("token_type", types)?)?;
        self.drop_out(self.norm(&format!("{}embeddings", shape.prefix()), &sum)?)
    }

    fn look_up(&mut self, table: &str, rows: Vec<u32>) -> Result<Tensor> {
        let name = format!("{}embeddings.{table}_embeddings.weight", self.network.shape.prefix());
        let mut found =
            self.weight(&name)?.index_select(&Tensor::new(&rows[..], &Device::Cpu)?, 0)?;
        if self.dropout.is_some() {
            found = Var::from_tensor(&found)?.into_inner();
            self.lookups.push((name, rows, found.clone()));
        }
        Ok(found)
    }

    /// The next states of the `wanted` tokens, which attend to `all`.
    fn layer(&mut self, name: &str, wanted: &Tensor, all: &Tensor) -> Result<Tensor> {
        let attended = self.attend(&format!("{name}.attention.self"), wanted, all)?;
        let states = self.add_and_norm(&format!("{name}.attention.output"), &attended, wanted)?;
        let inner =
            Rowwise::Gelu.of(&self.linear(&format!("{name}.intermediate.dense"), &states)?)?;
        self.add_and_norm(&format!("{name}.output"), &inner, &states)
    }

    fn attend(&self, name: &str, wanted: &Tensor, all: &Tensor) -> Result<Tensor> {
        let heads = self.network.shape.num_attention_heads;
        let by_head = |part: &str, states: &Tensor| -> Result<Tensor> {
            let projected = self.linear(&format!("{name}.{part}"), states)?;
            Ok(projected.reshape((states.dim(0)?, heads, ()))?.transpose(0, 1)?.contiguous()?)
        };
        let queries = by_head("query", wanted)?;
        let scaled = (&queries / (queries.dim(2)? as f64).sqrt())?;
        let shares = Rowwise::Softmax.of(&times_transpose(&scaled, &by_head("key", all)?)?)?;
        Ok(times_transpose(&shares, &by_head("value", all)?.t()?)?
            .transpose(0, 1)?
            .reshape(wanted.shape())?)
    }

    fn add_and_norm(&mut self, name: &str, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        let output = self.drop_out(self.linear(&format!("{name}.dense"), input)?)?;
        self.norm(name, &(output + residual)?)
    }

    fn linear(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let output = times_transpose(input, self.weight(&format!("{name}.weight"))?)?;
        Ok((output + self.for_each_row(&format!("{name}.bias"), input)?)?)
    }

    fn norm(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let epsilon = self.network.shape.layer_norm_eps.unwrap_or(1e-12);
        let [scale, shift] = ["weight", "bias"]
            .map(|part| self.for_each_row(&format!("{name}.LayerNorm.{part}"), input));
        Ok((Rowwise::Standardise { epsilon }.of(input)? * scale? + shift?)?)
    }

    /// A vector repeated for each row of `input`. As a product, because candle sums the gradient
    /// of a broadcast one element at a time.
    fn for_each_row(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let ones = Tensor::ones((input.dim(0)?, 1), DType::F32, &Device::Cpu)?;
        Ok(times_transpose(&ones, &self.weight(name)?.unsqueeze(1)?)?)
    }

    /// candle's own dropout takes no seed on a CPU.
    fn drop_out(&mut self, input: Tensor) -> Result<Tensor> {
        let Some(random) = &mut self.dropout else { return Ok(input) };
        let factor = |_| f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
        let mask = Tensor::from_iter((0..input.elem_count()).map(factor), &Device::Cpu)?;
        Ok((mask.reshape(input.shape())? * input)?)
    }

    fn weight(&self, name: &str) -> Result<&Tensor> {
        self.network.weights.get(name).with_context(|| format!("the model has no weight {name}"))
    }
}
