//! The texts predicted for each question.

use anyhow::{Context, Result, ensure};
use clausekit_records::{Source, Span};
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Question id, then text, then probability.
#[derive(Default)]
pub struct Predictions(pub(super) FxHashMap<String, FxHashMap<String, f64>>);

#[derive(Deserialize)]
struct Entry {
    text: String,
    probability: f64,
}

impl Predictions {
    /// A text that is given twice keeps its highest probability.
    pub fn add(&mut self, span: Span) -> Result<()> {
        let probability = checked(span.probability)?;
        let texts = self.0.entry(format!("{}__{}", span.doc, span.category)).or_default();
        let kept = texts.entry(span.text).or_default();
        *kept = kept.max(probability);
        Ok(())
    }

    /// Reads the `nbest_predictions_.json` of CUAD's code, where a text keeps its last probability.
    pub fn read_nbest(source: Source) -> Result<Self> {
        let name = source.name().to_owned();
        let lists: FxHashMap<String, Vec<Entry>> = serde_json::from_str(&source.text()?)
            .with_context(|| format!("{name}: not {{\"ID\":[{{\"text\",\"probability\"}}]}}"))?;
        let by_text = |(id, list): (String, Vec<Entry>)| {
            let texts = list.into_iter().map(|e| Ok((e.text, checked(e.probability)?)));
            let texts = texts.collect::<Result<_>>().with_context(|| format!("{name}: {id}"))?;
            Ok((id, texts))
        };
        lists.into_iter().map(by_text).collect::<Result<_>>().map(Self)
    }

    /// The ids of the questions, in no order.
    pub fn questions(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

fn checked(probability: f64) -> Result<f64> {
    // A sum of rounded probabilities may pass 1 by a hair.
    ensure!(
        (0.0..1.001).contains(&probability),
        "the probability {probability} is not from 0 to 1"
    );
    Ok(probability)
}
