//! Records of any kind, told apart by their fields.

use anyhow::Result;
use clausekit_records::{Clause, Document, Fields, Match, Ranking, Source, Span, from_fields};
use serde::de::Error;
use serde_json::Value;

#[derive(Default)]
pub struct Material {
    pub matches: Vec<Match>,
    pub rankings: Vec<Ranking>,
    pub spans: Vec<Span>,
    pub documents: Vec<Document>,
    pub clauses: Vec<Clause>,
    /// What `score` printed, with its file's stem.
    pub scores: Vec<(String, Fields)>,
}

enum Record {
    Match(Match),
    Ranking(Ranking),
    Span(Span),
    Document(Document),
    Clause(Clause),
    Scores(Fields),
}

impl Material {
    pub fn read(sources: Vec<Source>) -> Result<Self> {
        let mut material = Self::default();
        for source in sources {
            let stem = source.stem().to_owned();
            for record in source.parse_with(parse) {
                match record? {
                    Record::Match(found) => material.matches.push(found),
                    Record::Ranking(ranking) => material.rankings.push(ranking),
                    Record::Span(span) => material.spans.push(span),
                    Record::Document(document) => material.documents.push(document),
                    Record::Clause(mut clause) => {
                        if clause.corpus.is_empty() {
                            clause.corpus.clone_from(&stem);
                        }
                        material.clauses.push(clause);
                    }
                    Record::Scores(scores) => material.scores.push((stem.clone(), scores)),
                }
            }
        }
        Ok(material)
    }
}

fn parse(line: &str) -> serde_json::Result<Record> {
    let fields: Fields = serde_json::from_str(line)?;
    let has = |keys: &[&str]| keys.iter().all(|&key| fields.contains_key(key));
    let is_scores = has(&["splits"]) || has(&["kappa"]) || fields.values().any(Value::is_f64);
    Ok(match () {
        () if fields.get("clauses").is_some_and(Value::is_array) => {
            Record::Match(from_fields(fields)?)
        }
        () if has(&["query", "hits"]) => Record::Ranking(from_fields(fields)?),
        () if has(&["category", "probability"]) => Record::Span(from_fields(fields)?),
        () if has(&["doc", "text"]) && !has(&["id"]) && !has(&["start"]) => {
            Record::Document(from_fields(fields)?)
        }
        () if has(&["text"]) || has(&["contents"]) => Record::Clause(from_fields(fields)?),
        () if is_scores && !has(&["id"]) => Record::Scores(fields),
        () => {
            let keys = Vec::from_iter(fields.keys());
            return Err(Error::custom(format!(
                "the fields {keys:?} are not those of a match, span, document or scores"
            )));
        }
    })
}
