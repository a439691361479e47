//! The fields that `partition` puts on a pair.

use clausekit_records::Match;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Dev,
    Test,
}

impl Split {
    pub const ALL: [Self; 3] = [Self::Train, Self::Dev, Self::Test];

    pub fn name(self) -> &'static str {
        ["train", "dev", "test"][self as usize]
    }

    pub fn of(pair: &Match) -> Option<Self> {
        let name = pair.other.get("split")?;
        Self::ALL.into_iter().find(|split| name == split.name())
    }
}

/// False for the part of train that is left for semi-supervised learning.
pub fn is_to_label(pair: &Match) -> bool {
    pair.other.get("to_label").is_none_or(|wanted| wanted != false)
}

/// The id of the match that a pair was cut from.
pub(crate) fn match_of(pair: &Match) -> &str {
    pair.other.get("match").and_then(|id| id.as_str()).unwrap_or(&pair.id)
}
