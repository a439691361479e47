//! One line of a labeller's journal.

use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};
use clausekit_records::{Match, digest};
use serde::{Deserialize, Serialize};

/// The version of [`Entry`]. Every earlier one must keep opening.
pub(crate) const FORMAT: u32 = 1;

/// One thing that a labeller did. It holds the pair whole, so it outlives the matches it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    /// Seconds since 1970, for the record only: the order of the lines decides what stands.
    pub time: u64,
    pub labeller: String,
    pub role: Role,
    pub action: Action,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub pair: Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Labeller,
    /// Settles what labellers disagree on.
    Adjudicator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Equivalent,
    NotEquivalent,
    Skip,
    /// Takes back the labeller's last action on the pair.
    Undo,
}

impl Action {
    pub fn answer(equivalent: bool) -> Self {
        if equivalent { Self::Equivalent } else { Self::NotEquivalent }
    }

    pub fn label(self) -> Option<bool> {
        match self {
            Self::Equivalent => Some(true),
            Self::NotEquivalent => Some(false),
            Self::Skip | Self::Undo => None,
        }
    }
}

impl Entry {
    pub fn new(labeller: &Labeller, role: Role, action: Action, pair: &Match) -> Self {
        Self {
            format: FORMAT,
            time: SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs()),
            labeller: labeller.0.clone(),
            role,
            action,
            note: String::new(),
            pair: bare(pair),
        }
    }
}

/// The pair without anybody's opinion of it.
fn bare(pair: &Match) -> Match {
    Match { score: None, equivalent: None, predicted: None, probability: None, ..pair.clone() }
}

/// What a label belongs to. It covers the texts, because two files may both have a pair "1".
pub fn pair_key(pair: &Match) -> String {
    let mut texts: Vec<_> = pair.clauses.iter().map(|clause| &clause.text).collect();
    texts.sort();
    digest([&pair.id].into_iter().chain(texts))
}

/// A name that can also be a file's. It is lower-cased, so that "AB" and "ab" are one person.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labeller(String);

impl Labeller {
    pub fn name(&self) -> &str {
        &self.0
    }
}

impl FromStr for Labeller {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let name = name.trim().to_lowercase();
        let unfit = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        ensure!(
            (1..=100).contains(&name.len()) && !name.starts_with('.') && !name.contains(unfit),
            r#"a labeller's name has 1 to 100 bytes, no leading dot and none of /\:*?"<>|"#
        );
        Ok(Self(name))
    }
}
