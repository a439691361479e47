//! Finds contracts, reads them on all cores, and reports those that cannot be read.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use clausekit_extract::{Contract, Format, MAX_FILE_BYTES, Options};
use clausekit_records::{Progress, digest};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_128;

use crate::manners::Console;

/// How many files are read side by side for each thread, and how many bytes in all.
const BATCH_FILES: usize = 16;
const BATCH_BYTES: u64 = 32 << 20;
const PIECE: usize = 2 << 20;

/// The flags of every tool that reads contracts.
#[derive(Args)]
pub struct Reading {
    /// Leave out and count the pages that only OCR can read
    #[arg(long)]
    no_ocr: bool,
    /// The password of encrypted PDFs
    #[arg(long, env = "CLAUSEKIT_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// What reads a PDF's glyphs
    #[arg(long, value_enum, default_value_t = Reader::Hayro)]
    reader: Reader,
    /// Warn of a document that cannot be read, but do not fail
    #[arg(long)]
    keep_going: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reader {
    Hayro,
    PdfExtract,
}

pub struct ContractFile {
    /// `-` is standard input.
    pub path: PathBuf,
    /// The name of the folder that was given and the path inside it, or a file's path as given.
    pub doc: String,
    /// The name of the folder that was given, or that a given file is in.
    pub folder: String,
    size: u64,
}

impl Reading {
    pub fn options(&self) -> Options {
        let reader = match self.reader {
            Reader::Hayro => clausekit_extract::Reader::Hayro,
            Reader::PdfExtract => clausekit_extract::Reader::PdfExtract,
        };
        Options {
            reader,
            plain: false,
            no_ocr: self.no_ocr,
            password: self.password.clone().unwrap_or_default(),
        }
    }

    /// Reads the files. `work` gets each with a digest of its bytes, on any thread, and
    /// `write` gets the results in order.
    pub fn each<T: Send>(
        &self,
        files: &[ContractFile],
        options: &Options,
        console: &Console,
        work: impl Fn(&ContractFile, &[u8], Contract) -> Result<T> + Sync,
        mut write: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        silence_parsers();
        console.start("reading contracts", files.iter().map(|file| file.size).sum());
        console.count("documents read", 0);
        let read = |file: &ContractFile| {
            let bytes = Arc::new(file.bytes()?);
            let reading =
                || clausekit_extract::read(bytes.clone(), Format::of(&file.path), options);
            let (fingerprint, contract) = rayon::join(|| digest([&*bytes]), reading);
            let contract = contract?;
            anyhow::Ok((contract.pages.clone(), work(file, fingerprint.as_bytes(), contract)?))
        };
        for batch in batches(files) {
            let results = batch
                .par_iter()
                .with_max_len(1)
                .map(|file| (read(file), console.advance(file.size)).0);
            for (file, result) in batch.iter().zip(results.collect::<Vec<_>>()) {
                match result {
                    Ok((pages, result)) => {
                        console.count("documents read", 1);
                        console.count_if_any("pages", pages.count.unwrap_or(0) as usize);
                        console.count_if_any("pages read by OCR", pages.recognised);
                        console.count_if_any("pages left out that need OCR", pages.left_out.len());
                        write(result)?;
                    }
                    Err(error) => self.refuse(file, &error, console),
                }
            }
        }
        Ok(())
    }

    fn refuse(&self, file: &ContractFile, error: &anyhow::Error, console: &Console) {
        console.count("documents refused", 1);
        let name = if file.path == *"-" { "stdin".into() } else { file.path.display().to_string() };
        match self.keep_going {
            true => console.say(format_args!("warning: {name}: {error:#}")),
            false => console.fail(format_args!("{name}: {error:#}")),
        }
    }
}

/// A PDF parser's panic is reported as its file's fault, so it needs no second message.
fn silence_parsers() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        if !["pdf-extract", "lopdf", "hayro", "cmap-parser", "type1-encoding"]
            .iter()
            .any(|name| file.contains(name))
        {
            report(panic);
        }
    }));
}

fn batches(mut files: &[ContractFile]) -> impl Iterator<Item = &[ContractFile]> {
    std::iter::from_fn(move || {
        let (threads, mut bytes) = (rayon::current_num_threads(), 0);
        let fits = |file: &&ContractFile| {
            bytes += file.size;
            bytes - file.size < BATCH_BYTES
        };
        let count = files.iter().take(BATCH_FILES * threads).take_while(fits).count();
        files.split_off(..count).filter(|batch| !batch.is_empty())
    })
}

/// The contracts at the paths, those of a folder by name. No path means standard input.
///
/// Other files, and the later of files with the same bytes, are named in the summary.
pub fn find(paths: &[PathBuf], console: &Console) -> Result<Vec<ContractFile>> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let stdin = [PathBuf::from("-")];
    for path in if paths.is_empty() { &stdin } else { paths } {
        if path == "-" {
            // Empty input is no document, though an empty file is a bad one.
            if io::stdin().lock().fill_buf()?.is_empty() {
                continue;
            }
            files.push(ContractFile {
                path: path.clone(),
                doc: "stdin".into(),
                folder: String::new(),
                size: 0,
            });
        } else if path.is_dir() {
            walk(path, &mut files, &mut others)?;
        } else {
            let size = path.metadata().with_context(|| path.display().to_string())?.len();
            let folder = folder_name(std::path::absolute(path)?.parent().unwrap_or(path));
            files.push(ContractFile {
                path: path.clone(),
                doc: path.display().to_string(),
                folder,
                size,
            });
        }
    }
    if !others.is_empty() {
        console.note(format_args!(
            "passed over, as not PDF, DOCX, text or Markdown: {}",
            others.join(", ")
        ));
    }
    Ok(without_copies(files, console))
}

fn walk(root: &Path, files: &mut Vec<ContractFile>, others: &mut Vec<String>) -> Result<()> {
    let folder = folder_name(root);
    let is_shown =
        |name: &str| !name.starts_with('.') && !name.starts_with("~$") && name != "__MACOSX";
    let entries =
        WalkDir::new(root).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    for entry in entries
        .filter_entry(|entry| entry.depth() == 0 || is_shown(&entry.file_name().to_string_lossy()))
    {
        // What cannot be listed, a broken link for one, fails later as a document of its own.
        let (path, metadata) = match entry {
            Ok(entry) => (entry.path().to_owned(), entry.metadata().ok()),
            Err(error) => (error.path().unwrap_or(root).to_owned(), None),
        };
        let inside = path.strip_prefix(root)?.iter().map(|name| name.to_string_lossy());
        let doc = std::iter::once(folder.as_str().into()).chain(inside).join("/");
        match metadata {
            Some(metadata) if metadata.is_dir() => {}
            Some(metadata) if !metadata.is_file() || Format::of(&path).is_none() => {
                others.push(doc)
            }
            _ if !is_shown(&path.file_name().unwrap_or_default().to_string_lossy()) => {}
            _ => files.push(ContractFile {
                path,
                doc,
                folder: folder.clone(),
                size: metadata.map_or(0, |found| found.len()),
            }),
        }
    }
    Ok(())
}

fn folder_name(folder: &Path) -> String {
    let name = folder.file_name().map(ToOwned::to_owned);
    let name = name.or_else(|| Some(folder.canonicalize().ok()?.file_name()?.to_owned()));
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn without_copies(mut files: Vec<ContractFile>, console: &Console) -> Vec<ContractFile> {
    let sizes = files.iter().counts_by(|file| file.size);
    let (mut originals, mut copies) = (FxHashMap::default(), Vec::new());
    files.retain(|file| {
        let has_twin = file.size > 0 && sizes[&file.size] > 1;
        let Some(bytes) = has_twin.then(|| file.bytes().ok()).flatten() else { return true };
        match originals.entry(xxh3_128(&bytes)) {
            Entry::Vacant(entry) => _ = entry.insert(file.doc.clone()),
            Entry::Occupied(original) => {
                copies.push(format!("{} (of {})", file.doc, original.get()));
                return false;
            }
        }
        true
    });
    if !copies.is_empty() {
        console.note(format_args!("copies not read again: {}", copies.join(", ")));
    }
    files
}

impl ContractFile {
    pub fn size(&self) -> u64 {
        self.size
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let too_large = "the file is over the limit of 1 GiB (split it)";
        ensure!(self.size <= MAX_FILE_BYTES, too_large);
        if self.size > 2 * PIECE as u64 {
            return Ok(self.bytes_in_pieces()?);
        }
        let reader: Box<dyn Read> = if self.path == *"-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.path)?)
        };
        let mut bytes = Vec::with_capacity(self.size as usize + 1);
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, too_large);
        Ok(bytes)
    }

    /// Copying a large file takes long enough to be worth all cores.
    fn bytes_in_pieces(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size as usize];
        bytes.par_chunks_mut(PIECE).enumerate().try_for_each(|(index, piece)| {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start((index * PIECE) as u64))?;
            file.read_exact(piece)
        })?;
        Ok(bytes)
    }
}
