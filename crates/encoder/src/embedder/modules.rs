//! What sentence-transformers does around the network, as `modules.json` lists it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::files::{Checkpoint, Tensors};
use crate::kernels::{Activation, add, normalise};
use crate::network::{Dense, Wanted};

#[derive(Deserialize)]
struct Listed {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Debug, Default, Deserialize)]
pub struct TextSettings {
    pub max_seq_length: Option<usize>,
    #[serde(default)]
    pub do_lower_case: bool,
}

#[derive(Default, Deserialize)]
struct ModelSettings {
    #[serde(default)]
    prompts: BTreeMap<String, String>,
    default_prompt_name: Option<String>,
    similarity_fn_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pooling {
    First,
    Mean,
    Max,
}

pub struct Modules {
    pub text: TextSettings,
    pub prefix: String,
    /// Stands for the pooling and all that follows it.
    pub fingerprint: String,
    width: usize,
    pooling: Pooling,
    dense: Vec<Dense>,
    normalise: bool,
}

impl Modules {
    /// A model without `modules.json` is pooled by the mean, as sentence-transformers does.
    pub fn read(checkpoint: &Checkpoint, width: usize) -> Result<Self> {
        let settings: ModelSettings =
            checkpoint.json_or_default("config_sentence_transformers.json")?;
        let prompt =
            settings.default_prompt_name.and_then(|name| settings.prompts.get(&name).cloned());
        let is_e5 =
            checkpoint.name().to_lowercase().split(['/', '-', '_']).any(|word| word == "e5");
        let mut modules = Self {
            text: checkpoint.json_or_default("sentence_bert_config.json")?,
            // E5 was trained with this prefix on both sides of a symmetric task.
            prefix: prompt.unwrap_or_else(|| if is_e5 { "query: " } else { "" }.into()),
            fingerprint: String::new(),
            width,
            pooling: Pooling::Mean,
            dense: Vec::new(),
            normalise: settings.similarity_fn_name.as_deref() != Some("dot"),
        };
        for listed in checkpoint.json_or_default::<Vec<Listed>>("modules.json")? {
            let added = modules.add(checkpoint, &listed);
            added.with_context(|| format!("model {}: {}", checkpoint.name(), listed.class))?;
        }
        modules.fingerprint += &format!("{:?} {}", modules.pooling, modules.normalise);
        Ok(modules)
    }

    fn add(&mut self, checkpoint: &Checkpoint, listed: &Listed) -> Result<()> {
        let config = || checkpoint.json::<Value>(&format!("{}/config.json", listed.path));
        match class_name(&listed.class) {
            "Transformer" => {}
            "Normalize" => self.normalise = true,
            "Pooling" => self.pooling = pooling(&config()?)?,
            "Dense" => {
                let activation = match config()?["activation_function"].as_str().map(class_name) {
                    None | Some("Tanh") => Activation::Tanh,
                    Some("Identity") => Activation::Identity,
                    Some("ReLU") => Activation::Relu,
                    Some("GELU") => Activation::Gelu,
                    Some(other) => bail!("the activation {other} is not supported"),
                };
                let tensors = Tensors::open(checkpoint, &format!("{}/", listed.path))?;
                self.fingerprint += &format!("{activation:?} {} ", tensors.fingerprint());
                self.dense.push(Dense::read(&tensors, "linear", self.dimensions(), activation)?);
            }
            _ => bail!("this module is not supported"),
        }
        Ok(())
    }

    pub fn dimensions(&self) -> usize {
        self.dense.last().map_or(self.width, Dense::outputs)
    }

    pub fn wanted(&self) -> Wanted {
        if self.pooling == Pooling::First { Wanted::First } else { Wanted::All }
    }

    /// One text's vector, from the states that [`wanted`](Self::wanted) asks for.
    pub fn apply(&self, states: &[f32]) -> Vec<f32> {
        let mut vector = states[..self.width].to_vec();
        let rest = states[self.width..].chunks_exact(self.width);
        if self.pooling == Pooling::Max {
            rest.for_each(|row| vector.iter_mut().zip(row).for_each(|(max, x)| *max = max.max(*x)));
        } else {
            rest.for_each(|row| add(&mut vector, row));
            let count = (states.len() / self.width) as f32;
            vector.iter_mut().for_each(|sum| *sum /= count);
        }
        let mut vector = self.dense.iter().fold(vector, |vector, dense| dense.apply(&vector));
        if self.normalise {
            normalise(&mut vector);
        }
        vector
    }
}

fn class_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// Older configurations have a flag for each mode, and newer ones name it.
fn pooling(config: &Value) -> Result<Pooling> {
    let flags = config.as_object().into_iter().flatten().filter(|(_, set)| **set == true);
    let flagged = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    match flagged.chain(config["pooling_mode"].as_str()).collect::<Vec<_>>()[..] {
        ["cls" | "cls_token"] => Ok(Pooling::First),
        ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        ref modes => bail!("pooling by {modes:?} is not supported"),
    }
}
