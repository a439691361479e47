//! What a reader finds on a page. Lengths are in points from the top left, with the text upright.

use compact_str::CompactString;

/// Stands for a picture no larger than a word. Word saves some clause numbers as pictures.
pub const PICTURE: char = '\u{fffc}';

#[derive(Clone, Debug, Default)]
pub struct Page {
    /// In the order in which they were drawn.
    pub words: Vec<Word>,
    pub rules: Vec<Rule>,
    /// A picture of a page, with no text of its own.
    pub is_scan: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Empty if the word is struck out.
    pub text: CompactString,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Bold, italic or underlined.
    pub strong: bool,
    /// A space was drawn after it, however narrow.
    pub spaced: bool,
}

/// A thin horizontal or vertical line.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

impl Rule {
    pub fn is_horizontal(&self) -> bool {
        self.right - self.left > self.bottom - self.top
    }

    pub fn y(&self) -> f32 {
        (self.top + self.bottom) / 2.0
    }
}
