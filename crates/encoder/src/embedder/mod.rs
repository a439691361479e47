//! A vector for each text.

mod modules;

use std::sync::OnceLock;

use anyhow::Result;
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use tokenizers::Encoding;

use crate::cache::{Cache, Entry};
use crate::kernels::Int8Linear;
use crate::network::{Model, Network};
use crate::{Checkpoint, Matrix, Precision};
use modules::Modules;

/// Texts embedded between two writes to the cache: the most work that a stopped run loses.
const TEXTS_PER_WRITE: usize = 1024;

/// A sentence-transformers model, with a cache of its vectors.
pub struct Embedder {
    name: String,
    model: Model,
    modules: Modules,
    precision: Precision,
    /// Loaded when the first text misses the cache.
    network: OnceLock<Network>,
}

pub struct Embeddings {
    /// A row for each text. The dot product of two is the model's similarity.
    pub vectors: Matrix,
    /// How many texts were longer than the model reads.
    pub truncated: usize,
    /// How many distinct texts were not in the cache.
    pub computed: usize,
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
        let cache = self.cache()?;
        let keys: Vec<u128> = texts.iter().map(|text| Cache::key(text.as_ref())).collect();
        let mut vectors = Matrix::zeros(texts.len(), self.dimensions());
        let known = cache.read(&keys, vectors.values_mut())?;
        let mut truncated = known.iter().filter(|&&found| found == Some(true)).count();
        let missing = (0..texts.len()).filter(|&row| known[row].is_none());
        // The rows of each distinct text that is missing.
        let missing =
            missing.into_group_map_by(|&row| keys[row]).into_values().sorted().collect_vec();
        if !missing.is_empty() {
            progress.start(&format!("embedding with {}", self.name), missing.len() as u64);
        }
        for batch in missing.chunks(TEXTS_PER_WRITE) {
            let tokenised = batch.par_iter().map(|rows| self.tokenise(texts[rows[0]].as_ref()));
            let (sequences, cut): (Vec<_>, Vec<_>) = tokenised.collect::<Result<_>>()?;
            let (wanted, pool) =
                (self.modules.wanted(), |states: &[f32]| self.modules.apply(states));
            let fresh = self.network()?.run(&self.model, &sequences, wanted, progress, pool)?;
            let mut entries = Vec::new();
            for ((rows, values), cut) in batch.iter().zip(&fresh).zip(cut) {
                rows.iter().for_each(|&row| vectors.row_mut(row).copy_from_slice(values));
                truncated += usize::from(cut) * rows.len();
                entries.push(Entry { key: keys[rows[0]], truncated: cut, values });
            }
            cache.append(&entries)?;
        }
        Ok(Embeddings { vectors, truncated, computed: missing.len() })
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
        let arithmetic = (self.precision, Int8Linear::weight_limit());
        let (model, length) = (&self.model.fingerprint, self.model.tokenizer.max_tokens);
        let recipe = format!("{model} {fingerprint} {arithmetic:?} {prefix:?} {text:?} {length}");
        Cache::open("embeddings", &recipe, self.dimensions())
    }
}
