//! The clause record, and how other people's records become clauses.

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Fields, IdMaker, Records, Source, digest, loose};

/// One sentence of a contract.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Clause {
    pub id: String,
    /// Empty when neither the record nor a file's stem names it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub corpus: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// Code points into the document's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    /// `note` for a drafting note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub text: String,
    #[serde(flatten)]
    pub other: Fields,
}

impl Clause {
    /// A clause with nothing but its text.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { id: IdMaker::default().next(&text), text, ..Self::default() }
    }

    /// Leaves the id empty when the record has none.
    fn from_fields(fields: Fields, text_field: Option<&str>) -> Result<Self, String> {
        let mut clause = Self::default();
        let has = |key: &str| fields.get(key).is_some_and(|value| !value.is_null());
        let id_key = if has("id") { "id" } else { "_id" };
        let text_key = match text_field {
            Some(key) if fields.contains_key(key) => key,
            _ if has("text") || !has("contents") => "text",
            _ => "contents",
        };
        clause.text = match fields.get(text_key) {
            Some(Value::String(text)) => text.clone(),
            Some(other) => return Err(format!("\"{text_key}\" must be a string, not {other}")),
            None => {
                let (wanted, found) = (text_field.unwrap_or("text"), Vec::from_iter(fields.keys()));
                return Err(format!(
                    "no \"{wanted}\" field among {found:?} (name another with --text-field)"
                ));
            }
        };
        // A known name with a value of another type is the user's own field: a ticket's "start".
        for (key, value) in fields {
            let count = loose::whole_number(&value);
            match (key.as_str(), value) {
                ("id" | "corpus" | "text", Value::Null) => {}
                (key, value) if key == id_key => clause.id = name(key, value)?,
                ("corpus", value) => clause.corpus = name("corpus", value)?,
                ("text" | "contents", value) if value == clause.text => {}
                ("text", value) => _ = clause.other.insert("original_text".into(), value),
                ("doc", Value::String(doc)) => clause.doc = Some(doc),
                ("part", Value::String(part)) => clause.part = Some(part),
                ("section", Value::String(section)) => clause.section = Some(section),
                ("heading", Value::String(heading)) => clause.heading = Some(heading),
                ("kind", Value::String(kind)) => clause.kind = Some(kind),
                ("page", _) if count.is_some() => clause.page = count,
                ("start", _) if count.is_some() => clause.start = count.map(|n| n as usize),
                ("end", _) if count.is_some() => clause.end = count.map(|n| n as usize),
                (_, value) => _ = clause.other.insert(key, value),
            }
        }
        Ok(clause)
    }
}

impl TryFrom<Fields> for Clause {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let mut clause = Self::from_fields(fields, None)?;
        if clause.id.is_empty() {
            clause.id = IdMaker::default().next(&clause.text);
        }
        Ok(clause)
    }
}

fn name(key: &str, value: Value) -> Result<String, String> {
    loose::name(value).map_err(|cause| format!("\"{key}\": {cause}"))
}

/// The clauses of one file, each with a corpus and an id that is unique in it.
pub struct Clauses {
    records: Records<Clause>,
    stem: String,
    ids: FxHashMap<String, IdMaker>,
    first_lines: FxHashMap<String, usize>,
}

impl Source {
    /// Reads clauses. A record that has `text_field` gives its text from there.
    pub fn clauses(self, text_field: Option<&str>) -> Clauses {
        let text_field = text_field.map(str::to_owned);
        Clauses {
            stem: self.stem().to_owned(),
            records: self.parse_with(move |line| {
                let clause =
                    Clause::from_fields(serde_json::from_str(line)?, text_field.as_deref());
                clause.map_err(serde::de::Error::custom)
            }),
            ids: FxHashMap::default(),
            first_lines: FxHashMap::default(),
        }
    }
}

impl Clauses {
    /// `file:line` of the last clause.
    pub fn place(&self) -> String {
        self.records.place()
    }

    fn identify(&mut self, mut clause: Clause) -> Result<Clause> {
        if clause.corpus.is_empty() {
            clause.corpus.clone_from(&self.stem);
        }
        if clause.id.is_empty() {
            clause.id = self.ids.entry(clause.corpus.clone()).or_default().next(&clause.text);
        }
        let key = digest([&clause.corpus, &clause.id]);
        match self.first_lines.insert(key, self.records.line()) {
            None => Ok(clause),
            Some(first) => Err(anyhow!(
                "{}: the id {:?} is repeated (first on line {first}); ids must be unique in a corpus",
                self.place(),
                clause.id
            )),
        }
    }
}

impl Iterator for Clauses {
    type Item = Result<Clause>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.records.next()?.and_then(|clause| self.identify(clause)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &'static str, text_field: Option<&str>) -> Result<Vec<String>> {
        let clauses = Source::new("in", lines.as_bytes()).clauses(text_field);
        clauses.map(|clause| Ok(serde_json::to_string(&clause?)?)).collect()
    }

    #[test]
    fn reads_the_neighbours_layouts() {
        let lines = "{\"_id\":\"a b\",\"text\":\"x\"}\n{\"id\":7,\"contents\":\"y\",\"page\":2.0}";
        let expected = [r#"{"id":"a b","text":"x"}"#, r#"{"id":"7","page":2,"text":"y"}"#];
        assert_eq!(read(lines, None).unwrap(), expected);
    }

    #[test]
    fn foreign_fields_pass_through() {
        let line = r#"{"id":"1","text":"x","start":"2024-01-01","section":null,"tags":[1]}"#;
        assert_eq!(read(line, None).unwrap(), [line]);
        let named = read(r#"{"id":"1","text":"x","body":"y"}"#, Some("body")).unwrap();
        assert_eq!(named, [r#"{"id":"1","text":"y","original_text":"x","body":"y"}"#]);
    }

    #[test]
    fn equal_texts_get_different_ids() {
        let clauses = read("{\"text\":\"x\"}\n{\"text\":\"x\"}", None).unwrap();
        assert_ne!(clauses[0], clauses[1]);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let error = |lines| read(lines, None).unwrap_err().to_string();
        let repeated = error("{\"id\":1,\"text\":\"x\"}\n\n{\"id\":\"1\",\"text\":\"y\"}");
        assert!(repeated.starts_with("in:3: the id \"1\" is repeated"), "{repeated}");
        assert!(error(r#"{"body":"x"}"#).starts_with("in:1: no \"text\" field"));
    }
}
