//! Runs a finder over each kind of input.

use anyhow::{Context, Result};
use clausekit_records::{Document, Progress, Source, Span};
use clausekit_spans::{Category, Contract, Dataset, Finder};
use itertools::Itertools;
use rayon::prelude::*;

use super::Spans;
use crate::contracts::ContractFile;
use crate::manners::{Console, batches};

/// What counts as likely. An answering model spreads one unit of probability over a whole contract.
const LIKELY: f64 = 0.25;
const LIKELY_ANSWER: f64 = 0.05;
/// Texts that are worked on side by side.
const BATCH: usize = 32;

pub struct Search<'a> {
    pub finder: &'a dyn Finder,
    pub wanted: Vec<Category>,
    pub flags: &'a Spans,
    pub console: &'a Console,
}

type Write<'a> = &'a mut dyn FnMut(Vec<Span>) -> Result<()>;

impl Search<'_> {
    fn spans(&self, doc: &str, text: &str, by_default: f64) -> Result<Vec<Span>> {
        let least = self.flags.min_probability.unwrap_or(by_default);
        let mut spans = self.finder.spans(doc, text)?;
        spans.retain(|span| {
            span.probability >= least && self.wanted.iter().any(|c| c.name == span.category)
        });
        Ok(spans)
    }

    fn likely_spans(&self, doc: &str, text: &str) -> Result<Vec<Span>> {
        self.spans(doc, text, if self.flags.is_answering() { LIKELY_ANSWER } else { LIKELY })
    }

    pub fn files(&self, files: &[ContractFile], write: Write) -> Result<()> {
        let work = |file: &ContractFile, _: &[u8], contract: clausekit_extract::Contract| {
            let spans = self.likely_spans(&file.doc, &contract.text)?.into_iter();
            Ok(spans.map(|span| Span { page: contract.page_at(span.start), ..span }).collect())
        };
        let reading = &self.flags.reading;
        reading.each(files, &reading.options(), self.console, work, write)
    }

    pub fn documents(&self, sources: Vec<Source>, write: Write) -> Result<()> {
        self.console.start("reading documents", 0);
        for batch in batches(sources.into_iter().flat_map(|source| source.records()), BATCH) {
            let work = |Document { doc, text, .. }: &Document| {
                self.likely_spans(doc, text).context(doc.clone())
            };
            self.each(&batch?, work, write)?;
        }
        Ok(())
    }

    /// A contract gets spans for the questions that it has, or for all if it has none.
    pub fn dataset(&self, dataset: &Dataset, write: Write) -> Result<()> {
        let is_known = |asked: &&Category| {
            self.finder.categories().iter().any(|known| known.name == asked.name)
        };
        let unknown = dataset
            .categories()
            .iter()
            .filter(|asked| !is_known(asked))
            .map(|asked| &asked.name)
            .join(", ");
        if !unknown.is_empty() && !self.flags.is_answering() {
            self.console.say(format_args!("warning: the model was not trained for {unknown}"));
        }
        let work = |contract: &Contract| {
            let mut spans =
                self.spans(&contract.title, &contract.text, 0.0).context(contract.title.clone())?;
            if !contract.questions.is_empty() && self.flags.ask.is_empty() {
                spans.retain(|span| contract.asked().any(|(name, _)| name == span.category));
            }
            Ok(spans)
        };
        self.console.start("reading contracts", dataset.contracts.len() as u64);
        dataset.contracts.chunks(BATCH).try_for_each(|batch| self.each(batch, work, write))
    }

    fn each<T: Sync>(
        &self,
        batch: &[T],
        work: impl Fn(&T) -> Result<Vec<Span>> + Sync,
        write: Write,
    ) -> Result<()> {
        let results =
            batch.par_iter().with_max_len(1).map(|text| (work(text), self.console.advance(1)).0);
        for result in results.collect::<Vec<_>>() {
            self.console.count("documents read", 1);
            match result {
                Ok(spans) => write(spans)?,
                Err(error) => self.console.fail(format_args!("{error:#}")),
            }
        }
        Ok(())
    }
}
