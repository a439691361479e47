//! The flags that say where records come from.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clausekit_records::{Clause, Corpora, Source};
use itertools::Itertools;
use serde::de::DeserializeOwned;

#[derive(Args)]
pub struct Inputs {
    /// JSON Lines files [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Inputs {
    /// Opens all the files first, so that a wrong name stops the tool before it writes.
    pub fn sources(&self) -> Result<Vec<Source>> {
        match &self.files[..] {
            [] => Ok(vec![Source::stdin()]),
            files => files.iter().map(|path| Source::open(path)).collect(),
        }
    }

    pub fn records<T: DeserializeOwned + Send>(&self) -> Result<impl Iterator<Item = Result<T>>> {
        Ok(self.sources()?.into_iter().flat_map(Source::records))
    }

    pub fn clauses(&self, text: &TextField) -> Result<impl Iterator<Item = Result<Clause>>> {
        Ok(self.sources()?.into_iter().flat_map(|source| source.clauses(text.name())))
    }
}

#[derive(Args)]
pub struct TextField {
    /// The field that holds a clause's text [default: text, else contents]
    #[arg(long, value_name = "FIELD")]
    text_field: Option<String>,
}

impl TextField {
    pub fn name(&self) -> Option<&str> {
        self.text_field.as_deref()
    }
}

#[derive(Args)]
pub struct CorpusFiles {
    /// Clauses, as JSON Lines. A corpus is named by its records' `corpus`, else by its file's stem
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    corpus: Vec<PathBuf>,
    #[command(flatten)]
    pub text: TextField,
}

impl CorpusFiles {
    pub fn read(&self, console: &super::Console) -> Result<Corpora> {
        let corpora = Corpora::read(&self.corpus, self.text.name())?;
        console.count("clauses in the corpora", corpora.iter().map(|c| c.clauses.len()).sum());
        Ok(corpora)
    }
}

/// Groups a stream, so that a tool works on all cores and still streams.
pub fn batches<T>(
    records: impl Iterator<Item = Result<T>>,
    size: usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    records.fuse().batching(move |records| match records.take(size).collect::<Result<Vec<T>>>() {
        Ok(batch) if batch.is_empty() => None,
        batch => Some(batch),
    })
}
