//! One layer: attention, then a feed-forward block.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::linear::{Linear, Making};
use super::{Model, Wanted};
use crate::Matrix;
use crate::files::{Config, Family};
use crate::kernels::{Attention, DistanceBias, Norm, Weights, add, multiply};

/// The states of several sequences, end to end.
pub struct Pack {
    pub states: Matrix,
    pub sequences: Vec<Range<usize>>,
}

/// Memory that one pack after another reuses.
#[derive(Default)]
pub struct Buffers {
    projections: Matrix,
    attended: Matrix,
    hidden: Matrix,
    gates: Matrix,
    change: Matrix,
}

pub struct Layer {
    /// Queries, keys and values as one; attention's output; up; down; and newer T5's gate factors.
    pub linears: Vec<Linear>,
    attention_norm: Norm,
    feed_norm: Norm,
}

impl Layer {
    pub fn read(model: &Model, index: usize, making: &Making) -> Result<Self> {
        let [.., attention_norm, feed_norm] = names(model.config.family, index);
        Ok(Self {
            linears: Linear::make_all(&Self::weights(model, index)?, index, making),
            attention_norm: read_norm(model, &attention_norm)?,
            feed_norm: read_norm(model, &feed_norm)?,
        })
    }

    pub fn weights(model: &Model, index: usize) -> Result<Vec<Weights<'_>>> {
        let (tensors, width) = (&model.tensors, model.config.width);
        let [query, key, value, output, up, down, ..] = names(model.config.family, index);
        let mut project = tensors.linear(&query, width)?;
        let inner = project.bias.len();
        for name in [key, value] {
            let more = tensors.linear(&name, width)?;
            project.values.to_mut().extend_from_slice(&more.values);
            project.bias.extend(more.bias);
        }
        let output = tensors.linear(&output, inner)?;
        let is_gated = tensors.has(&format!("{up}_0.weight"));
        let factors = is_gated.then(|| tensors.linear(&format!("{up}_1"), width)).transpose()?;
        let up = tensors.linear(&if is_gated { format!("{up}_0") } else { up }, width)?;
        let down = tensors.linear(&down, up.bias.len())?;
        Ok([project, output, up, down].into_iter().chain(factors).collect())
    }

    pub fn apply(
        &self,
        config: &Config,
        bias: Option<&DistanceBias>,
        pack: &mut Pack,
        wanted: Wanted,
        buffers: &mut Buffers,
    ) {
        let [project, output, up, down, factors @ ..] = &self.linears[..] else {
            unreachable!("`weights` gives at least four")
        };
        let Buffers { projections, attended, hidden, gates, change } = buffers;
        // T5 normalises what goes into a block, and the others what comes out.
        let is_t5 = config.family == Family::T5;
        let enter = |states: &Matrix, norm: &Norm| {
            let mut normalised = is_t5.then(|| states.clone())?;
            norm.apply(&mut normalised);
            Some(normalised)
        };
        let leave = |states: &mut Matrix, change: &Matrix, norm: &Norm| {
            add(states.values_mut(), change.values());
            if !is_t5 {
                norm.apply(states);
            }
        };

        let input = enter(&pack.states, &self.attention_norm);
        project.apply(input.as_ref().unwrap_or(&pack.states), projections);
        let sequences = pack.sequences.clone();
        if wanted == Wanted::First {
            pack.keep_first_tokens();
        }
        let (inner, heads) = (projections.width() / 3, config.heads);
        let scale = if is_t5 { 1.0 } else { ((inner / heads) as f32).sqrt().recip() };
        attended.reshape(pack.states.height(), inner);
        for (tokens, rows) in sequences.into_iter().zip(&pack.sequences) {
            let output = &mut attended.values_mut()[rows.start * inner..rows.end * inner];
            Attention { projections, tokens, heads, scale, bias, output }.run();
        }
        output.apply(attended, change);
        leave(&mut pack.states, change, &self.attention_norm);

        let input = enter(&pack.states, &self.feed_norm);
        let input = input.as_ref().unwrap_or(&pack.states);
        up.apply(input, hidden);
        config.activation.apply(hidden.values_mut());
        if let [factors] = factors {
            factors.apply(input, gates);
            multiply(hidden.values_mut(), gates.values());
        }
        down.apply(hidden, change);
        leave(&mut pack.states, change, &self.feed_norm);
    }
}

impl Pack {
    fn keep_first_tokens(&mut self) {
        let firsts = self.sequences.iter().map(|rows| self.states.row(rows.start));
        self.states = Matrix::from_rows(self.states.width(), firsts);
        self.sequences = (0..self.sequences.len()).map(|row| row..row + 1).collect();
    }
}

pub fn read_norm(model: &Model, name: &str) -> Result<Norm> {
    let values = |part| model.tensors.values(&format!("{name}.{part}")).map(Vec::from);
    let bias = (model.config.family != Family::T5).then(|| values("bias")).transpose()?;
    let scale = values("weight")?;
    ensure!(scale.len() == model.config.width, "{name} does not have the size in config.json");
    Ok(Norm { scale, bias, epsilon: model.config.epsilon })
}

/// Query, key, value, output, up, down, and the two norms.
#[rustfmt::skip]
fn names(family: Family, index: usize) -> [String; 8] {
    let (layers, names) = match family {
        Family::Bert | Family::Roberta => ("encoder.layer", [
            "attention.self.query", "attention.self.key", "attention.self.value",
            "attention.output.dense", "intermediate.dense", "output.dense",
            "attention.output.LayerNorm", "output.LayerNorm",
        ]),
        Family::DistilBert => ("transformer.layer", [
            "attention.q_lin", "attention.k_lin", "attention.v_lin",
            "attention.out_lin", "ffn.lin1", "ffn.lin2",
            "sa_layer_norm", "output_layer_norm",
        ]),
        Family::Mpnet => ("encoder.layer", [
            "attention.attn.q", "attention.attn.k", "attention.attn.v",
            "attention.attn.o", "intermediate.dense", "output.dense",
            "attention.LayerNorm", "output.LayerNorm",
        ]),
        Family::T5 => ("encoder.block", [
            "layer.0.SelfAttention.q", "layer.0.SelfAttention.k", "layer.0.SelfAttention.v",
            "layer.0.SelfAttention.o", "layer.1.DenseReluDense.wi", "layer.1.DenseReluDense.wo",
            "layer.0.layer_norm", "layer.1.layer_norm",
        ]),
    };
    names.map(|name| format!("{layers}.{index}.{name}"))
}
