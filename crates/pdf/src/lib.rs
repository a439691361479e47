//! From a PDF's bytes to the words on its pages. Either reader draws glyphs on a `canvas`, which
//! makes words of them; `ocr` finds the words of a scan.

mod annotations;
mod canvas;
mod doubt;
mod font;
mod interpreter;
mod lexer;
mod marks;
mod ocr;
mod page;
mod second_reader;
mod streams;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use hayro_syntax::{DecryptionError, LoadPdfError};
use memchr::memmem;
use rayon::prelude::*;

pub use doubt::Doubt;
pub use ocr::has_tesseract;
pub use page::{PICTURE, Page, Rule, Word};

pub const MAX_PAGES: usize = 20_000;

/// What turns a page's drawing instructions into glyphs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reader {
    /// Our text interpreter on hayro's parser.
    #[default]
    Hayro,
    PdfExtract,
}

/// Which text of a page is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    Everything,
    /// Less what is struck out, or tagged as a header, a footer or a watermark.
    Content,
}

pub struct Pdf {
    file: hayro_syntax::Pdf,
    password: String,
}

impl Pdf {
    pub fn open(bytes: Arc<Vec<u8>>, password: &str) -> Result<Self> {
        // The parser would repair such a file, and give part of the contract as if it were all.
        ensure!(!is_cut_off(&bytes), "the PDF is cut off (copy or download it again)");
        streams::check_object_streams(&bytes)?;
        let file = hayro_syntax::Pdf::new_with_password(bytes, password)
            .map_err(|error| explain(error, password))?;
        let pages = file.pages().len();
        ensure!(pages > 0, "the PDF has no pages");
        ensure!(pages <= MAX_PAGES, "{pages} pages are over the limit of {MAX_PAGES} (split it)");
        Ok(Self { file, password: password.into() })
    }

    /// Reads the text of every page, on all cores.
    pub fn pages(&self, reader: Reader, keep: Keep) -> Result<Vec<Page>> {
        if reader == Reader::PdfExtract {
            return second_reader::pages(&self.file, &self.password, keep);
        }
        let shared = interpreter::Shared::default();
        let pages: Vec<_> = (self.file.pages().par_iter())
            .map(|page| Ok(interpreter::draw(page, &shared, keep)?.into_page(page, keep)))
            .collect();
        shared.check_totals()?;
        let numbered = pages.into_iter().zip(1..);
        numbered
            .map(|(page, n): (Result<_>, u32)| page.with_context(|| format!("page {n}")))
            .collect()
    }

    /// Reads a page with Tesseract. Pages count from 0.
    pub fn recognise(&self, index: usize) -> Result<Page> {
        ocr::recognise(&self.file.pages()[index]).with_context(|| format!("page {}", index + 1))
    }
}

/// A whole PDF has no object after its last end-of-file marker.
fn is_cut_off(bytes: &[u8]) -> bool {
    let end = memmem::rfind(bytes, b"%%EOF").or_else(|| memmem::rfind(bytes, b"startxref"));
    end.is_none_or(|end| memmem::find(&bytes[end..], b" obj").is_some())
}

fn explain(error: LoadPdfError, password: &str) -> anyhow::Error {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => match password {
            "" => anyhow!("needs a password (use --password)"),
            _ => anyhow!("the password is wrong"),
        },
        LoadPdfError::Decryption(cause) => anyhow!("is encrypted: {cause} (save an open copy)"),
        LoadPdfError::Invalid => anyhow!("the PDF is damaged: its pages cannot be found"),
    }
}
