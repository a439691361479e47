//! The model, and its verdict on a clause.

use anyhow::Result;
use clausekit_learner::{Linear, ModelFile, Trees, sigmoid};
use clausekit_records::Clause;
use serde::{Deserialize, Serialize};

use crate::features::Evidence;

/// Why a text is no term of a contract.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Note,
    NoProse,
    NoStart,
    NoMainClause,
    NoEnd,
    NoTerm,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Note => "drafting note",
            Self::NoProse => "table, form or heading",
            Self::NoStart => "start missing",
            Self::NoMainClause => "no main clause",
            Self::NoEnd => "end missing",
            Self::NoTerm => "guidance or lone limb",
        }
    }
}

/// A linear model over words, and trees over its logit and the text's measures.
#[derive(Serialize, Deserialize)]
pub struct Vetter {
    pub(crate) linear: Linear,
    pub(crate) trees: Trees,
}

impl ModelFile for Vetter {
    const KIND: &str = "vet";
    const VERSION: u32 = 1;
}

impl Vetter {
    /// The probability above which a text is dropped, unless the user says otherwise.
    pub const THRESHOLD: f32 = 0.4;

    pub fn shipped() -> Result<Self> {
        Self::from_bytes(include_bytes!("../data/vet.model"))
    }

    /// Why the clause should go, if it should.
    pub fn judge(&self, clause: &Clause, threshold: f32) -> Option<Reason> {
        if clause.kind.as_deref() == Some("note") {
            return Some(Reason::Note);
        }
        if is_in_another_script(&clause.text) {
            return None;
        }
        let evidence = Evidence::of(&clause.text);
        (self.probability(&evidence) > threshold).then_some(evidence.reason)
    }

    /// How likely the text is to be a fragment.
    pub(crate) fn probability(&self, evidence: &Evidence) -> f32 {
        let logit = self.linear.logit(&evidence.words);
        sigmoid((logit + self.trees.logit(&row(evidence, logit))) / 2.0)
    }
}

pub fn row(evidence: &Evidence, logit: f32) -> Vec<f32> {
    [&[logit], &evidence.measures[..]].concat()
}

/// The model knows English only, and what it cannot read it must not drop.
fn is_in_another_script(text: &str) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    !text.is_ascii() && 2 * letters().filter(|&c| c > '\u{24f}').count() > letters().count()
}
