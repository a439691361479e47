//! Logits for each token: named entities, and the start and end of an answer.

use anyhow::{Context, Result};
use clausekit_records::Progress;
use tokenizers::Encoding;

use crate::kernels::Activation;
use crate::network::{Dense, Model, Network, Wanted};
use crate::{Checkpoint, Matrix, Precision, Tokenizer};

pub struct Tagger {
    model: Model,
    network: Network,
    output: Dense,
}

impl Tagger {
    /// A token classifier, with a column for each of its [`labels`](Self::labels).
    pub fn for_entities(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        Self::load(name, "classifier", precision, progress)
    }

    /// An extractive question-answering model, with columns for an answer's start and end.
    pub fn for_answers(name: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        Self::load(name, "qa_outputs", precision, progress)
    }

    fn load(name: &str, head: &str, precision: Precision, progress: &dyn Progress) -> Result<Self> {
        let model = Model::open(&Checkpoint::open(name, progress)?)?;
        let output = Dense::read(&model.tensors, head, model.config.width, Activation::Identity)
            .with_context(|| format!("model {name} was not trained for this task"))?;
        Ok(Self { network: Network::load(&model, precision)?, model, output })
    }

    pub fn labels(&self) -> &[String] {
        &self.model.config.labels
    }

    /// Its [`windows`](Tokenizer::windows) make the sequences, with offsets.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.model.tokenizer
    }

    /// For each sequence, a row for each token. Advances `progress`, which the caller has started,
    /// by a step for each sequence.
    pub fn logits(&self, sequences: &[Encoding], progress: &dyn Progress) -> Result<Vec<Matrix>> {
        self.network.run(&self.model, sequences, Wanted::All, progress, |states| {
            let rows = states.chunks_exact(self.model.config.width).map(|s| self.output.apply(s));
            Matrix::from_rows(self.output.outputs(), rows)
        })
    }
}
