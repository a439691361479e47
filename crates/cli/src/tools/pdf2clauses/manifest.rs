//! A table of what is known about each contract.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::{Fields, Source};
use csv::{ReaderBuilder, StringRecord, Trim};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::contracts::ContractFile;

/// What the column of files may be called, the likeliest first.
const FILE_COLUMNS: [&str; 6] = ["file", "doc", "filename", "file name", "file_name", "path"];
/// A column with the name of a clause's own field gets `manifest_` in front.
const OWN_FIELDS: [&str; 11] =
    ["id", "corpus", "doc", "page", "part", "section", "heading", "start", "end", "kind", "text"];

/// Each file's columns, by its path.
pub struct Manifest(FxHashMap<String, Fields>);

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let text = Source::open(path)?.text()?;
        let tables = b",;\t|".iter().map(|&delimiter| rows(&text, delimiter));
        let tables = tables.filter_map(|rows| {
            Some((
                rows.iter().enumerate().find_map(|(at, row)| Some((at, file_column(row)?)))?,
                rows,
            ))
        });
        let Some(((at, column), rows)) = tables.max_by_key(|((at, _), rows)| rows[*at].len())
        else {
            bail!(
                "{name}: no row is a header with a \"file\" column (name the column of paths \"file\")"
            );
        };
        let header = Vec::from_iter(rows[at].iter().map(field_name));
        let mut files = FxHashMap::default();
        for row in rows[at + 1..].iter().filter(|row| row.iter().any(|cell| !cell.is_empty())) {
            let place = || format!("{name}:{}", row.position().map_or(0, csv::Position::line));
            let fits = row.iter().skip(header.len()).all(str::is_empty);
            ensure!(
                fits,
                "{}: the row has more cells than the header (put quotes around a cell with a separator in it)",
                place()
            );
            let file = row
                .get(column)
                .filter(|file| !file.is_empty())
                .with_context(|| format!("{}: the row names no file", place()))?;
            let cells = header.iter().zip(row).enumerate().filter(|&(index, (name, cell))| {
                index != column && !name.is_empty() && !cell.is_empty()
            });
            let fields =
                Fields::from_iter(cells.map(|(_, (name, cell))| (name.clone(), cell.into())));
            let earlier = files.insert(key(file), fields.clone());
            ensure!(
                earlier.is_none_or(|earlier| earlier == fields),
                "{}: {file} is listed twice, with different values",
                place()
            );
        }
        Ok(Self(files))
    }

    /// The row whose path is the longest ending of the file's.
    pub fn columns(&self, file: &ContractFile) -> Option<&Fields> {
        let path = key(&std::path::absolute(&file.path).ok()?.to_string_lossy());
        let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        std::iter::once(&*path).chain(endings).find_map(|ending| self.0.get(ending))
    }
}

fn rows(text: &str, delimiter: u8) -> Vec<StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // With rows of any length, only input that is not UTF-8 could fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().collect()
}

fn file_column(row: &StringRecord) -> Option<usize> {
    FILE_COLUMNS.iter().find_map(|name| row.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
}

fn field_name(column: &str) -> String {
    let name = column.to_lowercase();
    if OWN_FIELDS.contains(&&*name) { format!("manifest_{name}") } else { name }
}

/// One spelling for a path, as Windows and macOS also write it.
fn key(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").nfc().collect::<String>().to_lowercase()
}
