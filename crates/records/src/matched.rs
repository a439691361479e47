//! Clauses of different corpora that belong together.

use serde::{Deserialize, Serialize};

use crate::{Clause, Fields, Source, digest, from_fields, loose};

/// The query's clause, then one from each other corpus. A pair is a match of two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written")]
pub struct Match {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    pub clauses: Vec<Clause>,
    /// The label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equivalent: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    #[serde(flatten)]
    pub other: Fields,
}

impl Match {
    /// The id does not depend on the clauses' order. It covers their corpora, because a clause's
    /// id is unique only within its own.
    pub fn new(clauses: Vec<Clause>) -> Self {
        let mut names: Vec<_> = clauses.iter().map(|c| [&c.id, &c.corpus]).collect();
        names.sort();
        Self { id: digest(names.concat()), clauses, ..Self::default() }
    }

    /// For scoring, where a pair that has an id needs no clauses.
    pub fn with_optional_clauses(mut fields: Fields) -> serde_json::Result<Self> {
        if fields.get("id").is_some_and(|id| !id.is_null()) {
            fields.entry("clauses").or_insert(serde_json::json!([]));
        }
        from_fields(fields)
    }

    /// The two clauses of a pair.
    pub fn pair(&self) -> anyhow::Result<[&Clause; 2]> {
        match &self.clauses[..] {
            [first, second] => Ok([first, second]),
            clauses => anyhow::bail!(
                "{} has {} clauses and a pair has 2 (`partition` turns matches into pairs)",
                self.id,
                clauses.len()
            ),
        }
    }
}

impl Source {
    /// Reads matches that have two clauses each.
    pub fn pairs(self) -> impl Iterator<Item = anyhow::Result<Match>> {
        self.records().checked(|pair: &Match| pair.pair().map(drop))
    }
}

/// A match as files hold it: the id may be a number, or missing.
#[derive(Deserialize)]
struct Written {
    #[serde(default, deserialize_with = "loose::name")]
    id: String,
    score: Option<f64>,
    clauses: Vec<Clause>,
    #[serde(default, deserialize_with = "loose::verdict")]
    equivalent: Option<bool>,
    #[serde(default, deserialize_with = "loose::verdict")]
    predicted: Option<bool>,
    probability: Option<f64>,
    #[serde(flatten)]
    other: Fields,
}

impl From<Written> for Match {
    fn from(written: Written) -> Self {
        let Written { id, score, clauses, equivalent, predicted, probability, other } = written;
        let derived = Self::new(clauses);
        let id = if id.is_empty() { derived.id } else { id };
        Self { id, score, clauses: derived.clauses, equivalent, predicted, probability, other }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_ignores_order_but_not_corpora() {
        let clause = |corpus: &str, id: &str| Clause {
            corpus: corpus.into(),
            id: id.into(),
            ..Clause::default()
        };
        let id = Match::new(vec![clause("A", "1"), clause("B", "2")]).id;
        assert_eq!(id, Match::new(vec![clause("B", "2"), clause("A", "1")]).id);
        assert_ne!(id, Match::new(vec![clause("A", "2"), clause("B", "1")]).id);
    }
}
