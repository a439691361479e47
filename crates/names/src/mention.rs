//! A name in a text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Org,
    Location,
    Person,
    Email,
    Phone,
    Url,
    Id,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Org, Self::Location, Self::Person, Self::Email, Self::Phone, Self::Url, Self::Id];

    pub fn label(self) -> &'static str {
        ["ORG", "LOCATION", "PERSON", "EMAIL", "PHONE", "URL", "ID"][self as usize]
    }

    /// Reads `PERSON`, `person` or `<PERSON>`.
    pub(crate) fn from_label(label: &str) -> Option<Self> {
        let label = label.trim().trim_matches(['<', '>']);
        Self::ALL.into_iter().find(|kind| kind.label().eq_ignore_ascii_case(label))
    }
}

/// Positions of tokens in a sentence.
pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub span: Span,
    pub kind: Kind,
}

pub fn covers(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn overlap(first: &Span, second: &Span) -> bool {
    first.start < second.end && second.start < first.end
}
