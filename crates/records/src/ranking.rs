//! One query's hits by one method.

use std::{collections::BTreeMap, fmt};

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::loose::{self, LooseName};
use crate::{Clause, Fields};

/// An id or a corpus name. Rankings hold millions, so short ones stay off the heap.
pub type Name = compact_str::CompactString;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub query: Clause,
    #[serde(default, deserialize_with = "loose::name")]
    pub by: String,
    /// Best first within each corpus.
    pub hits: Vec<Hit>,
    /// Best first. `rerank --across` adds them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group>>,
    #[serde(flatten)]
    pub other: Fields,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Hit {
    pub corpus: Name,
    pub id: Name,
    pub score: f64,
    #[serde(flatten)]
    pub other: Option<Box<Fields>>,
}

/// One hit from each corpus, scored together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Clause ids by corpus.
    #[serde(deserialize_with = "loose::names")]
    pub ids: BTreeMap<Name, Name>,
    pub score: f64,
    /// Decides between groups in place of the score. `rerank --prefer-category` adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<f64>,
}

impl Hit {
    pub fn new(clause: &Clause, score: f64) -> Self {
        Self { corpus: Name::new(&clause.corpus), id: Name::new(&clause.id), score, other: None }
    }

    /// Adds the rest of the clause's record.
    pub fn with_record(self, clause: &Clause) -> Self {
        let mut record = serde_json::json!(clause).as_object().cloned().unwrap_or_default();
        record.retain(|key, _| !matches!(key.as_str(), "corpus" | "id" | "score"));
        Self { other: Some(Box::new(record)), ..self }
    }
}

/// A model's score to six decimals: the rest is noise that doubles a ranking's size.
pub fn short_score(score: f32) -> f64 {
    (f64::from(score) * 1e6).round() / 1e6
}

// By hand, because the derived code for `flatten` buffers every field of every hit.
impl<'de> Deserialize<'de> for Hit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(HitVisitor)
    }
}

struct HitVisitor;

impl<'de> Visitor<'de> for HitVisitor {
    type Value = Hit;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a hit with corpus, id and score")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Hit, A::Error> {
        let (mut hit, mut id, mut score) = (Hit::default(), None, None);
        while let Some(key) = map.next_key::<Name>()? {
            match key.as_str() {
                "corpus" => hit.corpus = map.next_value::<LooseName>()?.0,
                "id" => id = Some(map.next_value::<LooseName>()?.0),
                "score" => score = Some(map.next_value()?),
                _ => _ = hit.other.get_or_insert_default().insert(key.into(), map.next_value()?),
            }
        }
        hit.id = id.ok_or_else(|| de::Error::missing_field("id"))?;
        hit.score = score.ok_or_else(|| de::Error::missing_field("score"))?;
        Ok(hit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_fields_survive_a_round_trip() {
        let line = r#"{"query":{"id":"q","text":"x"},"by":"m","hits":[{"corpus":"A","id":"1","score":0.5,"text":"y"}],"run":2}"#;
        let ranking: Ranking = serde_json::from_str(line).unwrap();
        assert_eq!(serde_json::to_string(&ranking).unwrap(), line);
    }
}
