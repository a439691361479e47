//! Text files and JSON Lines, read as people save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use serde::de::{DeserializeOwned, Error};
use serde_json::Value;

use crate::Fields;

/// The longest line. The document record of a 900-page contract is about 3 MB.
const MAX_LINE: usize = 64 << 20;
/// The longest file that is read whole. All of CUAD is 40 MB.
const MAX_TEXT: usize = 250 << 20;
/// How much is read before it is parsed on all cores.
const BATCH_BYTES: usize = 1 << 20;

/// A named stream of UTF-8. A byte order mark is dropped, and UTF-16 that has one is decoded.
pub struct Source {
    name: String,
    stem: String,
    reader: Box<dyn BufRead + Send>,
}

impl Source {
    pub fn new(name: &str, reader: impl Read + Send + 'static) -> Self {
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        let reader = Box::new(BufReader::with_capacity(1 << 16, text));
        Self { name: name.into(), stem: String::new(), reader }
    }

    pub fn stdin() -> Self {
        Self::new("stdin", io::stdin())
    }

    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == "-" {
            return Ok(Self::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).context(name.clone())?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { stem, ..Self::new(&name, file) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's name without its extension; empty for a stream.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// The whole text, for formats that are not JSON Lines.
    pub fn text(self) -> Result<String> {
        let mut bytes = Vec::new();
        self.reader.take(MAX_TEXT as u64 + 1).read_to_end(&mut bytes).context(self.name.clone())?;
        ensure!(bytes.len() <= MAX_TEXT, "{}: the file is over the limit of 250 MiB", self.name);
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            anyhow!("{}:{line}: {NOT_UTF8}", self.name)
        })
    }

    /// One record a line. Blank lines are passed over.
    pub fn records<T: DeserializeOwned + Send>(self) -> Records<T> {
        // The second way is slower, and names the field at fault.
        self.parse_with(|line| {
            serde_json::from_str(line).or_else(|_| from_fields(serde_json::from_str(line)?))
        })
    }

    pub fn parse_with<T>(
        self,
        parse: impl Fn(&str) -> serde_json::Result<T> + Send + Sync + 'static,
    ) -> Records<T> {
        let (parse, parsed) = (Box::new(parse), Vec::new().into_iter());
        Records { source: self, parse, parsed, lines_read: 0, line: 0 }
    }
}

/// A record from its fields. An error names the field at fault.
pub fn from_fields<T: DeserializeOwned>(fields: Fields) -> serde_json::Result<T> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        match error.path().iter().next() {
            Some(_) => Error::custom(format!("\"{}\": {}", error.path(), error.inner())),
            None => error.into_inner(),
        }
    })
}

const NOT_UTF8: &str = "the text is not UTF-8 (save it as UTF-8)";

type Parser<T> = dyn Fn(&str) -> serde_json::Result<T> + Send + Sync;

/// The records of a [`Source`]. Errors start with `file:line`.
pub struct Records<T> {
    source: Source,
    parse: Box<Parser<T>>,
    parsed: std::vec::IntoIter<(usize, Result<T>)>,
    lines_read: usize,
    line: usize,
}

impl<T: Send> Records<T> {
    /// The line of the last record.
    pub fn line(&self) -> usize {
        self.line
    }

    /// `file:line` of the last record, for errors that only the caller can see.
    pub fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.line)
    }

    /// Refuses, with its place, a record that `check` finds fault with.
    pub fn checked(mut self, check: impl Fn(&T) -> Result<()>) -> impl Iterator<Item = Result<T>> {
        std::iter::from_fn(move || {
            let checked = |record| check(&record).map(|()| record);
            Some(self.next()?.and_then(|record| checked(record).with_context(|| self.place())))
        })
    }

    fn read_batch(&mut self) -> Result<()> {
        let (mut bytes, mut lines) = (Vec::new(), Vec::new());
        while bytes.len() < BATCH_BYTES {
            let start = bytes.len();
            let mut reader = self.source.reader.by_ref().take(MAX_LINE as u64 + 1);
            let length = reader.read_until(b'\n', &mut bytes).context(self.source.name.clone())?;
            if length == 0 {
                break;
            }
            self.lines_read += 1;
            let (name, line) = (&self.source.name, self.lines_read);
            ensure!(length <= MAX_LINE, "{name}:{line}: the line is over the limit of 64 MiB");
            match bytes[start..].trim_ascii() {
                [] => bytes.truncate(start),
                _ => lines.push((line, start..bytes.len())),
            }
        }
        let parse = &*self.parse;
        let parsed = lines.into_par_iter().map(|(n, range)| (n, parse_line(&bytes[range], parse)));
        self.parsed = parsed.collect::<Vec<_>>().into_iter();
        Ok(())
    }
}

fn parse_line<T>(line: &[u8], parse: &Parser<T>) -> Result<T> {
    // Files joined by `cat` keep their byte order marks.
    let line = str::from_utf8(line).ok().context(NOT_UTF8)?.trim_start_matches('\u{feff}').trim();
    if !line.starts_with('{') {
        let hint = if line.starts_with('[') { " (`jq -c '.[]'` splits an array)" } else { "" };
        bail!("expected one JSON object a line{hint}");
    }
    parse(line).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
        match error.classify() {
            serde_json::error::Category::Data => anyhow!("{cause}"),
            serde_json::error::Category::Eof => {
                anyhow!("the JSON object is cut off (`jq -c .` puts each on one line)")
            }
            // UTF-16 without a byte order mark.
            _ if rest.starts_with('\0') => anyhow!(NOT_UTF8),
            _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                anyhow!("NaN and Infinity are not JSON (write null, as pandas' `to_json` does)")
            }
            _ => anyhow!("invalid JSON at column {}: {cause}", error.column()),
        }
    })
}

impl<T: Send> Iterator for Records<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        if self.parsed.len() == 0
            && let Err(error) = self.read_batch()
        {
            return Some(Err(error));
        }
        let (line, record) = self.parsed.next()?;
        self.line = line;
        Some(record.map_err(|cause| anyhow!("{}: {cause}", self.place())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: Vec<u8>) -> Result<Vec<Fields>> {
        Source::new("in", io::Cursor::new(bytes)).records().collect()
    }

    #[test]
    fn windows_files_read_like_clean_ones() {
        let clean = read("{\"a\":\"é\"}\n{\"a\":2}\n".into()).unwrap();
        let saved = "\u{feff}{\"a\":\"é\"}\r\n\r\n{\"a\":2}";
        assert_eq!(read(saved.into()).unwrap(), clean);
        assert_eq!(read(saved.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap(), clean);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let error = |bytes: &[u8]| read(bytes.into()).unwrap_err().to_string();
        assert!(error(b"{}\n{\"a\":\"\xe9\"}").starts_with("in:2: the text is not UTF-8"));
        assert!(error(b"{\0}\0").starts_with("in:1: the text is not UTF-8"));
        assert!(error(b"{\"a\": -Infinity}").starts_with("in:1: NaN and Infinity"));
        assert!(error(b"[{}]").contains("splits an array"));
        assert!(error(b"{}\n\n{\"a\":").starts_with("in:3: the JSON object is cut off"));
    }

    #[test]
    fn an_endless_line_is_refused() {
        let error = Source::new("in", io::repeat(b'x')).records::<Fields>().next().unwrap();
        assert!(error.unwrap_err().to_string().contains("over the limit"));
    }
}
