//! A record that is a clause or a match.

use anyhow::Result;
use clausekit_records::{Clause, Fields, IdMaker, Match, Source, from_fields};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::manners::TextField;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Item {
    Clause(Box<Clause>),
    Match(Match),
}

impl Item {
    pub fn clauses(&self) -> &[Clause] {
        match self {
            Self::Clause(clause) => std::slice::from_ref(clause),
            Self::Match(matched) => &matched.clauses,
        }
    }

    /// Clauses get the corpus and the id that they would from any other tool.
    pub fn read(sources: Vec<Source>, text: &TextField) -> impl Iterator<Item = Result<Self>> {
        sources.into_iter().flat_map(|source| {
            let (stem, text_field) = (source.stem().to_owned(), text.name().map(String::from));
            let mut ids = FxHashMap::<String, IdMaker>::default();
            let items = source.parse_with(move |line| parse(line, text_field.as_deref()));
            items.map(move |item| {
                let (mut item, has_id) = item?;
                if let Self::Clause(clause) = &mut item {
                    if clause.corpus.is_empty() {
                        clause.corpus.clone_from(&stem);
                    }
                    if !has_id {
                        clause.id =
                            ids.entry(clause.corpus.clone()).or_default().next(&clause.text);
                    }
                }
                Ok(item)
            })
        })
    }
}

/// The item, and whether the record has an id of its own.
fn parse(line: &str, text_field: Option<&str>) -> serde_json::Result<(Item, bool)> {
    let mut fields: Fields = serde_json::from_str(line)?;
    if fields.get("clauses").is_some_and(|clauses| clauses.is_array())
        && !fields.contains_key("text")
    {
        return Ok((Item::Match(from_fields(fields)?), true));
    }
    if let Some(text) = text_field.and_then(|field| fields.get(field)).cloned()
        && let Some(original) =
            fields.insert("text".into(), text.clone()).filter(|old| *old != text)
    {
        fields.insert("original_text".into(), original);
    }
    let has_id =
        ["id", "_id"].iter().any(|id| fields.get(*id).is_some_and(|id| !id.is_null() && id != ""));
    Ok((Item::Clause(Box::new(from_fields(fields)?)), has_id))
}
