//! What every format is turned into.

use std::ops::Range;

use clausekit_pdf::PICTURE;

use crate::words::is_blank;

/// Text with single spaces, and a tab for a wide gap.
#[derive(Clone, Debug, Default)]
pub struct Styled {
    pub text: String,
    /// The first stretch that is bold, italic or underlined.
    pub strong: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    pub styled: Styled,
    /// In points.
    pub indent: f32,
    pub role: Role,
    pub anchors: Vec<Anchor>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Body,
    /// Known from its style.
    Heading,
    /// Stands to the left of the next paragraph: a defined term, a heading or a number.
    Label,
    /// The first in a table's cell.
    Cell,
    /// A defined term and its meaning, from a row of a table.
    Definition,
}

/// Where a stretch of text came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor {
    /// The byte at which the stretch starts.
    pub at: usize,
    pub page: u32,
    /// The byte of a text file.
    pub source: usize,
}

impl Styled {
    /// Adds text that is clean already.
    pub fn push(&mut self, text: &str, strong: bool) {
        let start = self.text.len();
        self.text.push_str(text);
        if strong && !text.is_empty() {
            self.mark(start..self.text.len());
        }
    }

    /// Adds text as a file has it.
    pub fn push_raw(&mut self, text: &str, strong: bool) {
        let start = self.text.len();
        for c in text.chars() {
            if !is_blank(c) {
                self.text.push(if matches!(c, '\u{2010}' | '\u{2011}') { '-' } else { c });
            } else if c.is_whitespace() && !self.text.is_empty() && !self.text.ends_with('\t') {
                self.text.truncate(self.text.trim_end_matches(' ').len());
                self.text.push(if c == '\t' { c } else { ' ' });
            }
        }
        let end = self.text.trim_end().len();
        if strong && end > start {
            self.mark(start..end);
        }
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.text.len();
        self.text.push_str(&other.text);
        if !other.strong.is_empty() {
            self.mark(start + other.strong.start..start + other.strong.end);
        }
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.strong = self.strong.start.min(length)..self.strong.end.min(length);
    }

    pub fn is_all_strong(&self) -> bool {
        let is_bare = |text: &str| text.chars().filter(|c| c.is_alphabetic()).nth(3).is_none();
        !self.strong.is_empty()
            && is_bare(&self.text[..self.strong.start])
            && !self.text[self.strong.end..].contains(char::is_alphabetic)
    }

    fn mark(&mut self, range: Range<usize>) {
        if self.strong.is_empty() {
            self.strong = range;
        } else if range.start <= self.strong.end + 1 {
            self.strong.end = range.end;
        }
    }
}

impl Paragraph {
    /// None if the text is blank.
    pub fn new(mut styled: Styled, indent: f32, role: Role) -> Option<Self> {
        styled.truncate(styled.text.trim_end().len());
        (!styled.text.is_empty()).then(|| Self { styled, indent, role, anchors: Vec::new() })
    }

    pub fn text(&self) -> &str {
        &self.styled.text
    }

    /// The bytes at the start that stand for a number saved as a picture. The contract's text lacks them.
    pub fn picture_length(&self) -> usize {
        let text = self.text();
        text.strip_prefix(PICTURE).map_or(0, |rest| text.len() - rest.trim_start().len())
    }

    pub fn append(&mut self, separator: &str, other: &Self) {
        self.styled.text.push_str(separator);
        let start = self.styled.text.len();
        self.anchors
            .extend(other.anchors.iter().map(|anchor| Anchor { at: start + anchor.at, ..*anchor }));
        self.styled.append(&other.styled);
    }
}
