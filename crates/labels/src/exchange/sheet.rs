//! CSV for spreadsheets.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::Match;
use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};

use super::{Reply, parse_answer};

/// How many rows of titles may stand above the header.
const MAX_TITLE_ROWS: usize = 30;

/// With a byte order mark, without which Excel misreads UTF-8.
pub fn write(pairs: &[Match]) -> Result<Vec<u8>> {
    let mut sheet =
        WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    sheet.write_record([
        "id",
        "corpus_a",
        "clause_a",
        "corpus_b",
        "clause_b",
        "equivalent",
        "note",
    ])?;
    for pair in pairs {
        let [a, b] = pair.pair()?;
        let cells = [&*pair.id, &a.corpus, &a.text, &b.corpus, &b.text, "", ""].map(as_text);
        sheet.write_record(cells.iter().map(|cell| cell.as_bytes()))?;
    }
    Ok(sheet.into_inner()?)
}

/// An apostrophe stops a spreadsheet from running a cell as a formula or rounding it as a number.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = !cell.contains(char::is_alphabetic) || cell.parse::<f64>().is_ok();
    let needs_mark =
        !cell.is_empty() && (is_formula || is_number || cell.starts_with(['\'', '\t', '\r']));
    if needs_mark { format!("'{cell}").into() } else { cell.into() }
}

struct Columns {
    id: usize,
    answer: usize,
    texts: Option<(usize, usize)>,
    note: Option<usize>,
    count: usize,
}

impl Columns {
    fn of(header: &StringRecord) -> Option<Self> {
        let names: Vec<_> = header.iter().map(|name| super::letters(name).to_lowercase()).collect();
        let find =
            |wanted: &[&str]| wanted.iter().find_map(|w| names.iter().position(|name| name == w));
        Some(Self {
            id: find(&["id", "pairid"])?,
            answer: find(&["equivalent", "label", "answer"])?,
            texts: find(&["clausea"]).zip(find(&["clauseb"])),
            note: find(&["note", "notes", "comment", "comments"]),
            count: names.len(),
        })
    }

    fn reply(&self, row: &StringRecord, place: String) -> Result<Reply> {
        ensure!(
            row.iter().skip(self.count).all(str::is_empty),
            "{place}: the row has more cells than the header (put quotes round a cell that holds the separator)"
        );
        let cell = |column: usize| row.get(column).unwrap_or_default();
        let text = |column| cell(column).strip_prefix('\'').unwrap_or(cell(column)).to_owned();
        Ok(Reply {
            id: text(self.id),
            texts: self.texts.map(|(a, b)| [text(a), text(b)]),
            equivalent: parse_answer(cell(self.answer)).context(place.clone())?,
            note: self.note.map(text).unwrap_or_default(),
            place,
            ..Reply::default()
        })
    }
}

/// The separator is the one with which a header is found.
pub(super) fn read(name: &str, text: &str) -> Result<Vec<Reply>> {
    for separator in *b",;\t|" {
        let mut format = ReaderBuilder::new();
        format.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = format.from_reader(text.as_bytes()).into_records().zip(1..);
        let header =
            rows.by_ref().take(MAX_TITLE_ROWS).find_map(|(row, _)| Columns::of(&row.ok()?));
        let Some(columns) = header else { continue };
        let mut replies = Vec::new();
        for (row, number) in rows {
            let place = format!("{name}: row {number}");
            let row = row.context(place.clone())?;
            // Sheets that were pasted together repeat their header.
            let is_header = Columns::of(&row).is_some_and(|own| own.answer == columns.answer);
            if row.iter().any(|cell| !cell.is_empty()) && !is_header {
                replies.push(columns.reply(&row, place)?);
            }
        }
        return Ok(replies);
    }
    bail!(
        "{name}: no header row with the columns \"id\" and \"equivalent\" (save the sheet as CSV)"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_a_spreadsheet_would_interpret_are_marked() {
        for cell in ["=1+1", " @SUM(A1)", "-x", "+x", "0012345678901234", "12e4567", "1-2", "'x"] {
            assert_eq!(as_text(cell), format!("'{cell}"));
        }
        for cell in ["", "3f9a2c71d0b4e865", "The Buyer = you"] {
            assert_eq!(as_text(cell), cell);
        }
    }
}
