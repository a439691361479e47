//! Relevance judgments, from BEIR's tables or TREC's lines.

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::{Name, Source};
use csv::{ReaderBuilder, StringRecord, Trim};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// One query's grades, by document id.
pub type Grades = FxHashMap<Name, i32>;

/// Grades by query id.
#[derive(Debug, Default, PartialEq)]
pub struct Qrels(FxHashMap<Name, Grades>);

/// An id without what editors change unseen: how accents are composed, and no-break spaces.
pub(crate) fn comparable(id: &str) -> Name {
    if id.is_ascii() { id.into() } else { id.replace('\u{a0}', " ").nfc().collect() }
}

const DELIMITERS: [u8; 5] = [b'\t', b',', b';', b'|', b' '];
/// How far down a header may lie, under a title.
const TITLE_LINES: usize = 20;
/// What the query, document and grade columns are called, in letters alone.
const COLUMN_NAMES: [&[&str]; 3] = [
    &["queryid", "query", "qid", "topic"],
    &["corpusid", "docid", "documentid", "doc", "docno", "id", "pid"],
    &["score", "relevance", "grade", "rel", "label"],
];

impl Qrels {
    pub fn read(source: Source) -> Result<Self> {
        let name = source.name().to_owned();
        let text = source.text()?.replace("\r\n", "\n").replace('\r', "\n");
        let mut qrels = Self::default();
        let mut add = |line: u64, fields: Result<[&str; 3]>| {
            fields.and_then(|fields| qrels.add(fields)).with_context(|| format!("{name}:{line}"))
        };
        match Header::find(&text) {
            Some(header) => {
                let rows = rows(&text, header.delimiter).skip(header.row + 1);
                for row in rows.filter(|row| row.iter().any(|field| !field.is_empty())) {
                    add(row.position().map_or(0, csv::Position::line), header.fields(&row))?;
                }
            }
            None => {
                for (line, number) in
                    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
                {
                    add(number, bare_fields(line))?;
                }
            }
        }
        ensure!(!qrels.0.is_empty(), "{name}: the file holds no judgments");
        Ok(qrels)
    }

    pub fn grades(&self, query: &str) -> Option<&Grades> {
        self.0.get(&comparable(query))
    }

    pub fn queries(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, [query, document, grade]: [&str; 3]) -> Result<()> {
        // Spreadsheets and pandas write 3.0 for 3.
        let whole = grade.parse::<f64>().ok().filter(|&number| f64::from(number as i32) == number);
        let grade =
            whole.with_context(|| format!("the grade {grade:?} is not a whole number"))? as i32;
        ensure!(!query.is_empty() && !document.is_empty(), "an id is empty");
        let earlier =
            self.0.entry(comparable(query)).or_default().insert(comparable(document), grade);
        ensure!(
            earlier.is_none_or(|earlier| earlier == grade),
            "the document {document:?} has two grades for the query {query:?}"
        );
        Ok(())
    }
}

struct Header {
    delimiter: u8,
    row: usize,
    columns: [usize; 3],
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut top = rows(text, delimiter).take(TITLE_LINES).enumerate();
            top.find_map(|(row, names)| Some(Self { delimiter, row, columns: columns(&names)? }))
        })
    }

    fn fields<'a>(&self, row: &'a StringRecord) -> Result<[&'a str; 3]> {
        match self.columns.map(|column| row.get(column)) {
            [Some(query), Some(document), Some(grade)] => Ok([query, document, grade]),
            _ => bail!("the row has {} columns, fewer than the header", row.len()),
        }
    }
}

fn columns(header: &StringRecord) -> Option<[usize; 3]> {
    let letters = |name: &str| name.to_lowercase().replace(|sign: char| !sign.is_alphabetic(), "");
    // The ids "query1" and "doc7" are no column names.
    let names =
        header.iter().map(|name| name.bytes().all(|b| !b.is_ascii_digit()).then(|| letters(name)));
    let names = names.collect_vec();
    let column = |known: &[&str]| {
        known.iter().find_map(|known| names.iter().position(|it| it.as_deref() == Some(known)))
    };
    Some([column(COLUMN_NAMES[0])?, column(COLUMN_NAMES[1])?, column(COLUMN_NAMES[2])?])
}

/// Rows of any length from valid UTF-8 in memory cannot fail to be read.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut format = ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    format.from_reader(text.as_bytes()).into_records().flatten()
}

/// TREC's `query 0 document grade`, or the three columns alone.
fn bare_fields(line: &str) -> Result<[&str; 3]> {
    let by_tabs = line.trim().split('\t').map(str::trim).collect_vec();
    let fields = if by_tabs.len() >= 3 { by_tabs } else { line.split_whitespace().collect() };
    match fields[..] {
        [query, document, grade] | [query, _, document, grade] => Ok([query, document, grade]),
        _ => bail!(
            "expected TREC's `query 0 document grade`, or a table under the header \
             `query-id corpus-id score`"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &'static str) -> Result<Qrels> {
        Qrels::read(Source::new("qrels", text.as_bytes()))
    }

    #[test]
    fn every_layout_gives_the_same_grades() {
        let trec = read("q1 0 d1 2\nq1  Q0\td2 0\n\n").unwrap();
        assert_eq!(trec.0["q1"]["d1"], 2);
        for text in [
            "query-id\tcorpus-id\tscore\r\nq1\td1\t2\r\nq1\td2\t0\r\n",
            "q1\td1\t2\nq1\td2\t0",
            "\u{feff}Judgments, 2030\n\nScore;Query ID;Corpus ID\n2.0; q1;d1\n;;\n0;q1;d2\n",
        ] {
            assert_eq!(read(text).unwrap(), trec, "{text}");
        }
    }

    #[test]
    fn ids_match_however_their_accents_and_spaces_were_saved() {
        let qrels = read("cafe\u{301}\u{a0}lease\td\t1\rq\td\t0").unwrap();
        assert_eq!(qrels.grades("caf\u{e9} lease").unwrap()["d"], 1);
    }

    #[test]
    fn quoted_ids_keep_their_quotes_and_spaces() {
        let qrels = read("query-id\tcorpus-id\tscore\n\"\"\"net\"\" price\"\td\t1\n").unwrap();
        assert_eq!(qrels.0["\"net\" price"]["d"], 1);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let error = |text| format!("{:#}", read(text).unwrap_err());
        assert_eq!(
            error("qid,docid,rel\nq,d,1\nq,e,high"),
            "qrels:3: the grade \"high\" is not a whole number"
        );
        assert!(
            error("q 0 d 1\nq 0 d 2").starts_with("qrels:2: the document \"d\" has two grades")
        );
        assert!(error("q Q0 d 1 0.5 run").starts_with("qrels:1: expected TREC's"));
    }
}
