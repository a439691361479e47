//! The named-entity model.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use clausekit_encoder::{Precision, Tagger};
use clausekit_records::Progress;
use rayon::prelude::*;

pub const DEFAULT_MODEL: &str = "dslim/bert-base-NER";

/// A piece of a word, with the probability of each thing that it may be part of.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub bytes: Range<usize>,
    /// An organisation, a place, a person, and any other entity.
    pub probabilities: [f32; 4],
}

pub trait Recogniser: Sync {
    /// The pieces of each text, in order.
    fn recognise(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Vec<Piece>>>;
}

/// A token classifier that is loaded when it is first needed.
pub struct Model {
    name: String,
    precision: Precision,
    tagger: OnceLock<Tagger>,
}

impl Model {
    pub fn new(name: &str, precision: Precision) -> Self {
        Self { name: name.into(), precision, tagger: OnceLock::new() }
    }

    fn tagger(&self, progress: &dyn Progress) -> Result<&Tagger> {
        if let Some(tagger) = self.tagger.get() {
            return Ok(tagger);
        }
        let tagger = Tagger::for_entities(&self.name, self.precision, progress)?;
        ensure!(
            (0..3).all(|wanted| tagger.labels().iter().any(|label| column(label) == Some(wanted))),
            "model {} does not tag organisations, places and persons (its labels are {:?})",
            self.name,
            tagger.labels()
        );
        Ok(self.tagger.get_or_init(|| tagger))
    }
}

/// The place of a CoNLL or OntoNotes label in [`Piece::probabilities`].
fn column(label: &str) -> Option<usize> {
    match label.split_once('-').map_or(label, |(_, entity)| entity) {
        "ORG" => Some(0),
        "LOC" | "GPE" | "FAC" => Some(1),
        "PER" | "PERSON" => Some(2),
        "MISC" | "PRODUCT" | "EVENT" => Some(3),
        _ => None,
    }
}

impl Recogniser for Model {
    fn recognise(&self, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Vec<Piece>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let tagger = self.tagger(progress)?;
        let windows = texts.par_iter().map(|text| tagger.tokenizer().windows(None, text, 512, 0));
        let windows: Vec<_> = windows.collect::<Result<_>>()?;
        let counts: Vec<_> = windows.iter().map(Vec::len).collect();
        let sequences: Vec<_> = windows.into_iter().flatten().collect();
        progress.start("looking for names", sequences.len() as u64);
        let logits = tagger.logits(&sequences, progress)?;
        let columns: Vec<_> = tagger.labels().iter().map(|label| column(label)).collect();
        let mut pieces = sequences.iter().zip(&logits).map(|(sequence, logits)| {
            let tokens = sequence.get_offsets().iter().zip(logits.rows());
            tokens.filter(|((start, end), _)| start < end).map(|(&(start, end), logits)| Piece {
                bytes: start..end,
                probabilities: probabilities(logits, &columns),
            })
        });
        Ok(counts
            .into_iter()
            .map(|count| pieces.by_ref().take(count).flatten().collect())
            .collect())
    }
}

fn probabilities(logits: &[f32], columns: &[Option<usize>]) -> [f32; 4] {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - highest).exp()).sum();
    let mut sums = [0.0; 4];
    for (logit, column) in logits.iter().zip(columns) {
        if let Some(column) = column {
            sums[*column] += (logit - highest).exp() / total;
        }
    }
    sums
}
