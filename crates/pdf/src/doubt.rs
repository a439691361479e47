//! Glyphs whose font does not say, or may say wrongly, what they are.

/// Such a glyph travels in a word as one private-use character, which holds what the font claims
/// and the glyph's width. That is enough to tell glyphs apart, and to mend each from all its words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt {
    /// The first letter of what may be a ligature.
    pub claimed: Option<char>,
}

const FIRST: u32 = 0xf_0000;
const WIDTHS: u32 = 2048;
const CLAIMS: [Option<char>; 3] = [None, Some('f'), Some('t')];

impl Doubt {
    /// `width` is in ems.
    pub fn to_char(self, width: f32) -> char {
        let claim = CLAIMS.iter().position(|&claim| claim == self.claimed).unwrap_or(0) as u32;
        let width = ((width * 1000.0) as u32).min(WIDTHS - 1);
        char::from_u32(FIRST + claim * WIDTHS + width).expect("plane 15 holds only characters")
    }

    pub fn from_char(c: char) -> Option<Self> {
        let claim = (c as u32).checked_sub(FIRST)? / WIDTHS;
        CLAIMS.get(claim as usize).map(|&claimed| Self { claimed })
    }
}
