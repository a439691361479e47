//! Text as runs of letters, numbers and single signs.

use std::ops::Range;

use compact_str::CompactString;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Letters,
    /// Digits with the points and commas between them.
    Number,
    Punctuation,
    /// A sign that says something: `%`, `$`, `<`.
    Symbol,
}

pub struct Token {
    pub range: Range<usize>,
    pub lower: CompactString,
    pub shape: Shape,
    pub capitalised: bool,
}

/// A text's tokens. Asking past either end gives an empty word, so patterns need no bounds checks.
pub struct Tokens(Vec<Token>);

impl Tokens {
    pub fn of(text: &str) -> Self {
        let mut tokens = Vec::with_capacity(text.len() / 4);
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let (shape, length) = match shape_of(first) {
                None => {
                    start += first.len_utf8();
                    continue;
                }
                Some(Shape::Letters) => (Shape::Letters, letters_length(rest)),
                Some(Shape::Number) => (Shape::Number, number_length(rest)),
                Some(_) if opens_fraction(text, start) => (Shape::Number, number_length(rest)),
                Some(shape) => (shape, first.len_utf8()),
            };
            let lower = CompactString::from_str_to_lowercase(&rest[..length]);
            let (range, capitalised) = (start..start + length, first.is_uppercase());
            tokens.push(Token { range, lower, shape, capitalised });
            start += length;
        }
        Self(tokens)
    }

    pub fn word(&self, at: usize) -> &str {
        self.get(at).map_or("", |token| &token.lower)
    }

    pub fn before(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, shape: Shape) -> bool {
        self.get(at).is_some_and(|token| token.shape == shape)
    }

    pub fn capitalised(&self, at: usize) -> bool {
        self.get(at).is_some_and(|token| token.capitalised)
    }

    /// Whether no space lies between a token and the one before it.
    pub fn touches(&self, at: usize) -> bool {
        at > 0 && self.get(at).is_some_and(|token| token.range.start == self[at - 1].range.end)
    }

    /// The position after `words`, if they stand at `at`.
    pub fn phrase(&self, at: usize, words: &[&str]) -> Option<usize> {
        let found = words.iter().zip(at..).all(|(word, at)| self.word(at) == *word);
        found.then_some(at + words.len())
    }

    /// The position after the token at `at` if it is one of `words`, else `at`.
    pub fn skip(&self, at: usize, words: &[&str]) -> usize {
        at + usize::from(words.contains(&self.word(at)))
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self[tokens.start].range.start..self[tokens.end - 1].range.end
    }
}

impl std::ops::Deref for Tokens {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.0
    }
}

fn shape_of(sign: char) -> Option<Shape> {
    Some(match sign {
        'a'..='z' | 'A'..='Z' => Shape::Letters,
        '0'..='9' => Shape::Number,
        '\u{ad}' | '\u{200b}' | '\u{feff}' => return None,
        _ if sign.is_whitespace() || sign.is_control() => return None,
        '%' | '$' | '&' | '+' | '<' | '=' | '>' | '@' | '#' | '^' | '~' | '‰' => Shape::Symbol,
        '«' | '»' | '·' | '।' | '、' | '。' | '，' | '\u{2010}'..='\u{205e}' => {
            Shape::Punctuation
        }
        // Bullets, and Word's from its symbol fonts.
        '■'..='◿' | '\u{f000}'..='\u{f0ff}' => Shape::Punctuation,
        _ if sign.is_ascii() => Shape::Punctuation,
        '¡'..='¿' | '×' | '÷' | '\u{20a0}'..='\u{20cf}' | '\u{2190}'..='\u{2bff}' => {
            Shape::Symbol
        }
        // Vowel signs and other marks belong to their words.
        _ => Shape::Letters,
    })
}

fn letters_length(text: &str) -> usize {
    text.find(|sign| shape_of(sign) != Some(Shape::Letters)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let inside = |at: usize| digit(at) || matches!(bytes[at], b'.' | b',') && digit(at + 1);
    (0..bytes.len()).find(|&at| !inside(at)).unwrap_or(bytes.len())
}

/// The point of " .5%".
fn opens_fraction(text: &str, at: usize) -> bool {
    matches!(text.as_bytes()[at..], [b'.', b'0'..=b'9', ..])
        && !text[..at].ends_with(|sign: char| sign.is_alphanumeric() || ".)".contains(sign))
}
