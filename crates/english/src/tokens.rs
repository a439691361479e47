//! Words, numbers and marks.

use std::ops::Range;

use compact_str::CompactString;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{Entry, Trait};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    /// Also the words of scripts that have no capitals.
    Lower,
    Title,
    Upper,
    /// "NostraData", "iPass", "RFQs".
    Mixed,
    Number,
    /// Punctuation, a symbol, or the "'s" of a possessive.
    #[default]
    Mark,
}

#[derive(Clone, Debug, Default)]
pub struct Token<'a> {
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
    /// The text in lower case, without accents, and with one form for quotes and dashes.
    pub key: CompactString,
    pub shape: Shape,
    /// No space lies between it and the token before.
    pub glued: bool,
    pub entry: Entry,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is(&self, wanted: Trait) -> bool {
        self.entry.is(wanted)
    }

    pub fn is_word(&self) -> bool {
        !matches!(self.shape, Shape::Number | Shape::Mark)
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self.shape, Shape::Title | Shape::Upper | Shape::Mixed)
    }

    pub fn is_one_of(&self, keys: &[&str]) -> bool {
        keys.contains(&self.key.as_str())
    }
}

/// Letters and digits part, so that a footnote's number does not hide the word that it follows.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let before = tokens.last().filter(|token| token.bytes().end == start);
        let length = match first {
            _ if first.is_ascii_digit() => leading(rest, |c| c.is_ascii_digit()),
            _ if is_letter(first) => leading(rest, |c| is_letter(c) || is_invisible(c)),
            _ if before.is_some() && starts_with_possessive(rest) => first.len_utf8() + 1,
            _ => first.len_utf8(),
        };
        let (token, glued) = (&rest[..length], before.is_some());
        let (key, shape) = (key(token), shape(token, first));
        let is_word = !matches!(shape, Shape::Number | Shape::Mark);
        let entry = if is_word { Entry::of(&key) } else { Entry::default() };
        tokens.push(Token { text: token, start, key, shape, glued, entry });
        rest = rest[length..].trim_start();
    }
    tokens
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// Chinese and Japanese put no space between words, so each of their characters is a token.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !('\u{3000}'..='\u{9fff}').contains(&c)
}

/// An accent that follows its letter, a soft hyphen, or a joiner.
fn is_invisible(c: char) -> bool {
    !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200d}'))
}

fn starts_with_possessive(text: &str) -> bool {
    let after = text.strip_prefix(['\'', '’']).and_then(|rest| rest.strip_prefix(['s', 'S']));
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
}

fn key(token: &str) -> CompactString {
    if token.is_ascii() {
        return CompactString::new(token).to_ascii_lowercase();
    }
    let plain = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' | '„' | '‟' => '"',
        '‐'..='―' | '−' => '-',
        _ => c,
    };
    token.nfkd().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).map(plain).collect()
}

fn shape(token: &str, first: char) -> Shape {
    match token.chars().filter(|c| c.is_uppercase()).count() {
        _ if first.is_ascii_digit() => Shape::Number,
        _ if !first.is_alphabetic() => Shape::Mark,
        0 => Shape::Lower,
        _ if !token.chars().any(char::is_lowercase) => Shape::Upper,
        1 if first.is_uppercase() => Shape::Title,
        _ => Shape::Mixed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_words_numbers_and_marks() {
        let found = tokens(" “Cafe\u{301}’s” ACME2 – iPay 北京");
        let keys: Vec<_> = found.iter().map(|token| token.key.as_str()).collect();
        assert_eq!(keys, ["\"", "cafe", "'s", "\"", "acme", "2", "-", "ipay", "北", "京"]);
        let shapes = [1, 2, 4, 5, 7, 8].map(|n| found[n].shape);
        use Shape::*;
        assert_eq!(shapes, [Title, Mark, Upper, Number, Mixed, Lower]);
        assert!(found[5].glued && !found[6].glued);
    }
}
