mod manifest;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clausekit_extract::{Contract, Kind, Options, Sentence};
use clausekit_records::{Clause, Document, Fields, IdMaker, WholeFile, write_line};
use rayon::prelude::*;

use crate::contracts::{self, ContractFile, Reading};
use crate::manners::{Console, Output, Shard, Tool};
use manifest::Manifest;

/// Cut contracts into clauses: PDF (scans too), DOCX, text and Markdown
///
/// A clause is one sentence with its limbs; its page, part, section and heading are fields. Headers,
/// footers, contents and struck-out text are left out. Files come in the order given, those of a
/// folder by name. A few files for each thread are held in memory.
#[derive(Parser)]
#[command(
    name = "pdf2clauses",
    after_help = "Example:\n  pdf2clauses contracts/UK | dedup > UK.jsonl"
)]
pub struct Pdf2clauses {
    /// Files or folders [default: one file on stdin]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The clauses' corpus [default: the name of the folder]
    #[arg(long, value_name = "NAME")]
    corpus: Option<String>,
    /// Drop sentences with fewer words
    #[arg(long, value_name = "N", default_value_t = 10)]
    min_words: usize,
    /// Keep text that is no sentence (cells, forms, signature blocks), as "kind":"other"
    #[arg(long)]
    all: bool,
    /// Extract as the LAUKIN paper does: page by page, sentences by a regex
    #[arg(long)]
    plain: bool,
    /// A table with a "file" column, whose other columns are copied onto each file's records
    #[arg(long, value_name = "CSV")]
    manifest: Option<PathBuf>,
    /// Write each document's cleaned text, which start and end point into, in place of its clauses
    #[arg(long)]
    documents: bool,
    /// Write the documents to this file, and the clauses as usual
    #[arg(long, value_name = "FILE", conflicts_with = "documents")]
    documents_to: Option<PathBuf>,
    /// Read only the Ith of N shares of the files; shares 1 to N, joined, are the whole output
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    reading: Reading,
}

/// One contract's records as JSON Lines.
#[derive(Default)]
struct Lines {
    clauses: Vec<Vec<u8>>,
    document: Vec<u8>,
    written: usize,
    short: usize,
    other: usize,
}

impl Tool for Pdf2clauses {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let manifest = self.manifest.as_deref().map(Manifest::read).transpose()?;
        let files = contracts::find(&self.paths, console)?;
        let files = self.shard.map_or(&files[..], |shard| shard.of(&files, ContractFile::size));
        if let Some(manifest) = &manifest {
            let missing =
                files.iter().filter(|file| manifest.columns(file).is_none()).map(|file| &*file.doc);
            let missing = Vec::from_iter(missing);
            if !missing.is_empty() {
                console.note(format_args!("not in the manifest: {}", missing.join(", ")));
            }
        }
        let mut documents = self.documents_to.as_deref().map(WholeFile::create).transpose()?;
        let options = Options { plain: self.plain, ..self.reading.options() };
        let work = |file: &ContractFile, bytes: &[u8], contract| {
            let columns = manifest.as_ref().and_then(|manifest| manifest.columns(file));
            self.lines(file, bytes, contract, &columns.cloned().unwrap_or_default())
        };
        self.reading.each(files, &options, console, work, |lines| {
            if self.documents {
                return out.bytes(&lines.document);
            }
            documents.iter_mut().try_for_each(|file| file.write_bytes(&lines.document))?;
            console.count("clauses written", lines.written);
            console.count_if_any(&format!("dropped under {} words", self.min_words), lines.short);
            console.count_if_any("dropped as no sentence", lines.other);
            lines.clauses.iter().try_for_each(|clauses| out.bytes(clauses))
        })?;
        documents.map_or(Ok(()), WholeFile::commit)
    }
}

impl Pdf2clauses {
    fn lines(
        &self,
        file: &ContractFile,
        bytes: &[u8],
        contract: Contract,
        columns: &Fields,
    ) -> Result<Lines> {
        let corpus = self.corpus.as_ref().unwrap_or(&file.folder);
        let mut lines = Lines::default();
        if self.documents || self.documents_to.is_some() {
            let mut other = Fields::from_iter(
                (!corpus.is_empty()).then(|| ("corpus".into(), corpus.as_str().into())),
            );
            other.extend(columns.clone());
            other.extend(contract.pages.count.map(|count| ("pages".into(), count.into())));
            write_line(
                &mut lines.document,
                &Document { doc: file.doc.clone(), text: contract.text, other },
            )?;
        }
        if self.documents {
            return Ok(lines);
        }
        let mut ids = IdMaker::for_document(corpus, bytes);
        let mut clauses = Vec::new();
        for sentence in contract.sentences {
            if sentence.word_count() < self.min_words {
                lines.short += 1;
            } else if sentence.kind == Kind::Other && !self.all {
                lines.other += 1;
            } else {
                clauses.push((ids.next(&sentence.text), sentence));
            }
        }
        lines.written = clauses.len();
        let pieces =
            clauses.into_par_iter().fold_chunks(256, Vec::new, |mut piece, (id, sentence)| {
                let clause = Clause {
                    id,
                    corpus: corpus.clone(),
                    doc: Some(file.doc.clone()),
                    other: columns.clone(),
                    ..clause(sentence)
                };
                write_line(&mut piece, &clause).expect("a clause can be written to memory");
                piece
            });
        Ok(Lines { clauses: pieces.collect(), ..lines })
    }
}

fn clause(Sentence { text, start, end, page, part, section, heading, kind }: Sentence) -> Clause {
    let kind = match kind {
        Kind::Clause => None,
        Kind::Note => Some("note".into()),
        Kind::Other => Some("other".into()),
    };
    Clause {
        page,
        part,
        section,
        heading,
        start: Some(start),
        end: Some(end),
        kind,
        text,
        ..Clause::default()
    }
}
