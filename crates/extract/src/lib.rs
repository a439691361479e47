//! From a contract's file to its clean text and its sentences.
//!
//! `formats` turns each kind of file into paragraphs: a PDF's words and a text file's lines by way
//! of `layout` and `spelling`. `drafting` finds the numbers, headings, sentences and lists in them.

mod contract;
mod drafting;
mod formats;
#[cfg(test)]
mod fuzz;
mod layout;
mod paragraph;
mod plain;
mod spelling;
mod words;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

pub use clausekit_pdf::Reader;
pub use contract::{Contract, Kind, Pages, Sentence};
pub use formats::Format;

pub const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub reader: Reader,
    /// LAUKIN's extraction: page by page, sentences by a regex.
    pub plain: bool,
    /// Leave out the pages that only OCR could read.
    pub no_ocr: bool,
    pub password: String,
}

/// Reads a contract. `format` is what its name says; without one its bytes decide.
pub fn read(bytes: Arc<Vec<u8>>, format: Option<Format>, options: &Options) -> Result<Contract> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let reading = AssertUnwindSafe(|| formats::read(bytes, format, options));
    let (paragraphs, pages) = catch_unwind(reading).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(anyhow!("the file is damaged in a way that its parser cannot handle ({message})"))
    })?;
    ensure!(!paragraphs.is_empty() || !pages.left_out.is_empty(), "the file holds no text");
    let draft = if options.plain { plain::parse(paragraphs) } else { drafting::parse(paragraphs) };
    Ok(draft.into_contract(pages))
}

/// The sentences of a contract that is already text, with offsets into `text` itself.
///
/// A sentence's own `text` is clean, so it may lack a page number that its range covers.
pub fn sentences(text: &str) -> Vec<Sentence> {
    drafting::parse(formats::text::paragraphs(text).0).into_sentences_of(text)
}
