//! Each kind of file, turned into paragraphs.

mod docx;
mod markdown;
mod pdf;
pub mod text;

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use clausekit_records::Source;
use memchr::memmem;

use crate::paragraph::Paragraph;
use crate::{Options, Pages};

const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_LINES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Pdf,
    Docx,
    Text,
    Markdown,
}

impl Format {
    /// By the extension, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "pdf" => Some(Self::Pdf),
            "docx" => Some(Self::Docx),
            "txt" | "text" => Some(Self::Text),
            "md" | "markdown" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// By the first bytes.
    fn sniff(bytes: &[u8]) -> Result<Self> {
        let head = &bytes[..bytes.len().min(1024)];
        let start = head
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(head)
            .trim_ascii_start()
            .to_ascii_lowercase();
        match head {
            [b'P', b'K', 3, 4, ..] => Ok(Self::Docx),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                bail!("is an old or an encrypted Word file (save it as DOCX, without a password)")
            }
            _ if memmem::find(head, b"%PDF-").is_some() => Ok(Self::Pdf),
            _ if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") => {
                bail!("is an HTML page (download the contract again, or print the page to PDF)")
            }
            _ if start.starts_with(b"{\\rtf") => bail!("is an RTF file (save it as DOCX)"),
            _ if start.starts_with(b"# ")
                || [b"\n## ", b"\n\n# "]
                    .iter()
                    .any(|heading| memmem::find(head, *heading).is_some())
                || start.starts_with(b"## ") =>
            {
                Ok(Self::Markdown)
            }
            _ => Ok(Self::Text),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pdf => "a PDF",
            Self::Docx => "a DOCX file",
            Self::Text | Self::Markdown => "text",
        }
    }
}

pub fn read(
    bytes: Arc<Vec<u8>>,
    named: Option<Format>,
    options: &Options,
) -> Result<(Vec<Paragraph>, Pages)> {
    let found = Format::sniff(&bytes)?;
    let format = named.unwrap_or(found);
    if format.name() != found.name() {
        let hint =
            if found.name() == "text" { String::new() } else { format!(" but {}", found.name()) };
        bail!("is not {}{hint}, whatever its name says (rename or replace it)", format.name());
    }
    match format {
        Format::Pdf => pdf::read(bytes, options),
        Format::Docx => Ok((docx::paragraphs(&bytes)?, Pages::default())),
        Format::Markdown => Ok((markdown::paragraphs(&decode(&bytes)?), Pages::default())),
        Format::Text if options.plain => Ok(text::pages(&decode(&bytes)?)),
        Format::Text => Ok(text::paragraphs(&decode(&bytes)?)),
    }
}

fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(bytes.len() <= MAX_TEXT_BYTES, "the text is over the limit of 16 MiB (split it)");
    let text = Source::new("line", Cursor::new(bytes.to_vec())).text();
    let text = text.map_err(|error| anyhow!("{}", error.to_string().replacen(':', " ", 1)))?;
    ensure!(!text.contains('\0'), "is not a PDF, a DOCX file or UTF-8 text");
    let lines = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, text.as_bytes()).count());
    ensure!(
        lines[0].max(lines[1]) <= MAX_LINES,
        "the text is over the limit of a million lines (split it)"
    );
    Ok(text)
}
