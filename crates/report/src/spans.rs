//! Contracts with their passages. The page highlights those above its slider.

use anyhow::{Result, ensure};
use clausekit_pages::script_json;
use clausekit_records::Span;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use crate::sections::Text;
use crate::{Material, Setting};

#[derive(Serialize)]
struct Contract<'a> {
    doc: &'a str,
    text: Option<&'a str>,
    spans: Vec<Passage<'a>>,
}

/// Category, start, end, probability, page, and the text where the contract's is missing.
type Passage<'a> = (&'a str, usize, usize, f64, Option<u32>, Option<&'a str>);

/// Beside matches, a document with no span is only their context.
pub fn view(material: &Material, setting: &Setting) -> Result<Option<String>> {
    let documents = material.documents.iter().chain(&setting.context.documents);
    let texts: FxHashMap<_, _> =
        documents.map(|document| (&*document.doc, &*document.text)).collect();
    let spans = material.spans.iter().into_group_map_by(|span| &*span.doc);
    let alone = material
        .documents
        .iter()
        .filter(|_| material.matches.is_empty())
        .map(|document| &*document.doc);
    let names = material.spans.iter().map(|span| &*span.doc).chain(alone).unique();
    let contract =
        |doc| contract(doc, texts.get(doc).copied(), spans.get(doc).map_or(&[], |spans| spans));
    let contracts: Vec<_> = names.map(contract).try_collect()?;
    let data = json!({"categories": categories(&material.spans, setting.categories), "contracts": contracts});
    (!contracts.is_empty()).then(|| script_json(&data)).transpose()
}

fn contract<'a>(doc: &'a str, text: Option<&'a str>, spans: &[&'a Span]) -> Result<Contract<'a>> {
    if let Some(text) = text.map(Text::new) {
        spans.iter().try_for_each(|span| check(span, &text))?;
    }
    let passage = |span: &&'a Span| {
        let words = text.is_none().then_some(&*span.text);
        (&*span.category, span.start, span.end, span.probability, span.page, words)
    };
    Ok(Contract { doc, text, spans: spans.iter().map(passage).collect() })
}

/// Highlights on another version of the text would mislead.
pub fn check(span: &Span, text: &Text) -> Result<()> {
    ensure!(
        text.slice(span.start..span.end).split_whitespace().eq(span.text.split_whitespace()),
        "{}: the span at {}-{} is not that document's text there (make both from the same file)",
        span.doc,
        span.start,
        span.end
    );
    Ok(())
}

/// All that were looked for. Spans of none of the expected categories come from another model.
pub fn categories<'a>(
    spans: impl IntoIterator<Item = &'a Span>,
    expected: &'a [String],
) -> Vec<&'a str> {
    let seen = spans.into_iter().map(|span| &span.category).unique().collect_vec();
    let as_seen =
        |name: &'a String| seen.iter().copied().find(|seen| seen.eq_ignore_ascii_case(name));
    let is_other_model = expected.iter().all(|name| as_seen(name).is_none());
    let expected =
        expected.iter().filter(|_| !is_other_model).map(|name| as_seen(name).unwrap_or(name));
    expected.chain(seen.iter().copied()).unique().map(String::as_str).collect()
}
