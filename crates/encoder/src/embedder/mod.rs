//! A vector for each text.

mod modules;

use std::sync::OnceLock;

use anyhow::Result;
use clausekit_records::Progress;
use rayon::prelude::*;
use tokenizers::Encoding;

use crate::cache::{Cache, Embeddings};
use crate::kernels::arithmetic;
use crate::network::{Model, Network};
use crate::{Checkpoint, Precision};
use modules::Modules;

/// A sentence-transformers model, with a cache of its vectors.
pub struct Embedder {
    name: String,
    model: Model,
    modules: Modules,
    precision: Precision,
    /// Loaded when the first text misses the cache.
    network: OnceLock<Network>,
}

impl Embedder {
    pub fn load(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let checkpoint = Checkpoint::open(name, progress)?;
        // The weights come last, so that a model which has them is whole.
        let modules = Modules::read(&checkpoint, crate::files::Config::read(&checkpoint)?.width)?;
        let mut model = Model::open(&checkpoint)?;
        if let Some(length) = modules.text.max_seq_length {
            model.tokenizer.max_tokens = length.min(model.config.max_tokens);
        }
        Ok(Self { name: name.into(), model, modules, precision, network: OnceLock::new() })
    }

    /// Replaces what the model puts before each text.
    pub fn set_prefix(&mut self, prefix: &str) {
        self.modules.prefix = prefix.into();
    }

    pub fn dimensions(&self) -> usize {
        self.modules.dimensions()
    }

    pub fn embed<T: AsRef<str> + Sync>(
        &self,
        texts: &[T],
        progress: &dyn Progress,
    ) -> Result<Embeddings> {
        let start = |count| progress.start(&format!("embedding with {}", self.name), count);
        self.cache()?.vectors(texts, start, |texts| {
            let tokenised = texts.par_iter().map(|text| self.tokenise(text));
            let (sequences, truncated): (Vec<_>, Vec<_>) = tokenised.collect::<Result<_>>()?;
            let (wanted, pool) =
                (self.modules.wanted(), |states: &[f32]| self.modules.apply(states));
            let vectors = self.network()?.run(&self.model, &sequences, wanted, progress, pool)?;
            Ok(vectors.into_iter().zip(truncated).collect())
        })
    }

    fn tokenise(&self, text: &str) -> Result<(Encoding, bool)> {
        let text = format!("{}{text}", self.modules.prefix);
        let text = if self.modules.text.do_lower_case { text.to_lowercase() } else { text };
        self.model.tokenizer.join(self.model.tokenizer.split(text.trim())?, None)
    }

    fn network(&self) -> Result<&Network> {
        if self.network.get().is_none() {
            _ = self.network.set(Network::load(&self.model, self.precision)?);
        }
        Ok(self.network.get().expect("it was just set"))
    }

    fn cache(&self) -> Result<Cache> {
        let Modules { text, prefix, fingerprint, .. } = &self.modules;
        let arithmetic = (self.precision, arithmetic());
        let (model, length) = (&self.model.fingerprint, self.model.tokenizer.max_tokens);
        let recipe = format!("{model} {fingerprint} {arithmetic:?} {prefix:?} {text:?} {length}");
        Cache::open("embeddings", &recipe, self.dimensions())
    }
}
