//! A text as the rules see it: words with their classes, and runs of capitalised words.

use std::ops::{Deref, Range};

use clausekit_english::{Shape, Token, Trait, tokens};
use itertools::Itertools;

use crate::mention::Span;
use crate::vocabulary::{Class, Classes};

#[derive(Default)]
pub struct Word<'a> {
    token: Token<'a>,
    classes: Classes,
}

impl<'a> Deref for Word<'a> {
    type Target = Token<'a>;

    fn deref(&self) -> &Token<'a> {
        &self.token
    }
}

impl Word<'_> {
    pub fn has(&self, class: Class) -> bool {
        self.classes.has(class)
    }

    pub fn has_any(&self, classes: &[Class]) -> bool {
        classes.iter().any(|&class| self.has(class))
    }

    pub fn is_unlisted(&self) -> bool {
        self.classes.is_empty()
    }

    /// In no dictionary or list, and so most likely a name.
    pub fn is_unknown(&self) -> bool {
        self.is_word() && self.key.len() > 1 && !self.is(Trait::Ordinary) && self.classes.is_empty()
    }

    /// Unknown, or an ordinary word that contracts seldom use.
    pub fn is_rare(&self) -> bool {
        let common = self.is(Trait::Everyday) || self.is(Trait::People);
        self.is_word() && self.key.len() > 1 && !common && self.classes.is_empty()
    }

    /// Names a kind of organisation.
    pub fn is_head(&self) -> bool {
        self.is_capitalised() && self.has_any(&[Class::Institution, Class::Body])
    }

    /// "RBI", "RfP", "NBFCs".
    pub fn is_acronym(&self) -> bool {
        let capitals = self.text.chars().filter(|c| c.is_uppercase()).count();
        (2..=7).contains(&capitals) && capitals * 2 > self.key.len() && self.key.len() <= 7
    }

    pub fn is_year(&self) -> bool {
        self.key.parse().is_ok_and(|year: u16| (1700..2100).contains(&year))
    }
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    nothing: Word<'a>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = tokens(text).into_iter();
        let words = words.map(|token| Word { classes: Classes::of(&token.key), token }).collect();
        Self { text, words, nothing: Word::default() }
    }

    pub fn all(&self) -> Span {
        0..self.words.len()
    }

    /// An empty mark beyond either end, so that rules need not check for the ends.
    pub fn at(&self, position: usize) -> &Word<'a> {
        self.words.get(position).unwrap_or(&self.nothing)
    }

    pub fn back(&self, position: usize, steps: usize) -> &Word<'a> {
        self.at(position.wrapping_sub(steps))
    }

    /// The words and numbers of a span, without its marks.
    pub fn words_in(
        &self,
        span: &Span,
    ) -> impl DoubleEndedIterator<Item = &Word<'a>> + Clone + use<'_, 'a> {
        let words = self.words.get(span.clone()).unwrap_or_default();
        words.iter().filter(|word| word.shape != Shape::Mark)
    }

    /// What two spellings of one name have in common.
    pub fn key(&self, span: &Span) -> String {
        self.words_in(span).map(|word| &word.key).join(" ")
    }

    pub fn bytes(&self, span: &Span) -> Range<usize> {
        self.at(span.start).start..self.back(span.end, 1).bytes().end
    }

    pub fn quote(&self, span: &Span) -> &'a str {
        &self.text[self.bytes(span)]
    }

    /// The tokens that a range of bytes touches.
    pub fn span(&self, bytes: &Range<usize>) -> Span {
        let start = self.words.partition_point(|word| word.bytes().end <= bytes.start);
        start..self.words.partition_point(|word| word.start < bytes.end)
    }

    /// In a stretch of capitals, where a capital says nothing.
    pub fn is_shouted(&self, position: usize) -> bool {
        let shouts = |word: &Word| word.shape == Shape::Upper && word.is(Trait::Ordinary);
        let before = self.words[..position].iter().rev().take(3).find(|word| word.is_word());
        let after = self.words[position + 1..].iter().take(3).find(|word| word.is_word());
        let mut beside = before.into_iter().chain(after).filter(|word| word.key.len() > 1);
        self.at(position).shape == Shape::Upper && beside.any(shouts)
    }

    /// Capitalised, and not for the sake of grammar.
    pub fn is_name_word(&self, position: usize) -> bool {
        let (before, word, after) =
            (self.back(position, 1), self.at(position), self.at(position + 1));
        let is_inside = before.shape == Shape::Lower;
        let is_dot_com = word.key == "com" && word.glued && before.key == ".";
        (word.is_capitalised() || is_dot_com)
            && match word.shape {
                // "S/o" and "M/s" say what the next name is.
                Shape::Upper if word.key.len() == 1 && after.key == "/" => false,
                _ if word.entry.function.is_none() => true,
                // "CERT-In", "On2", "(ITS)".
                _ if word.glued && before.glued && before.key == "-" => !self.is_shouted(position),
                _ if after.glued && after.shape == Shape::Number => true,
                Shape::Upper if before.is_one_of(&["(", "\""]) && after.is_one_of(&[")", "\""]) => {
                    word.key.len() > 1
                }
                Shape::Upper if word.key.len() == 1 => {
                    after.is_one_of(&[".", "&"]) || before.key == "&"
                }
                Shape::Upper => !self.is_shouted(position),
                _ => is_inside && word.key != "the",
            }
    }

    /// Whether the token joins the name words on its two sides, as in "Rolls-Royce" or "J. Doe".
    pub fn is_joint(&self, position: usize) -> bool {
        let (before, word, after) =
            (self.back(position, 1), self.at(position), self.at(position + 1));
        match word.key.as_str() {
            "&" => true,
            "-" | "'" | "_" => word.glued && after.glued,
            "." => word.glued && (before.key.len() == 1 || after.key == "com"),
            "'s" => {
                (before.is(Trait::Ordinary) || after.has(Class::Institution))
                    && !before.has(Class::Role)
                    && !before.is_head()
            }
            _ => word.shape == Shape::Number && word.glued,
        }
    }

    /// A word that no name runs through, unless a hyphen ties it in: "T-Mobile".
    pub fn is_paper(&self, position: usize) -> bool {
        let word = self.at(position);
        word.has(Class::Paper)
            && !(word.glued && self.back(position, 1).key == "-" && word.key != "mail")
    }

    /// The run of name words that starts at `start`; it may be empty.
    pub fn run_from(&self, start: usize) -> Span {
        let mut end = start;
        while self.is_name_word(end) {
            end += if self.is_joint(end + 1) && self.is_name_word(end + 2) { 2 } else { 1 };
        }
        start..end
    }

    /// The run of name words that ends at `end`; it may be empty.
    pub fn run_to(&self, end: usize) -> Span {
        let mut start = end;
        while start > 0 && self.is_name_word(start - 1) && end - start < LONGEST_NAME {
            let is_joined = start > 2 && self.is_joint(start - 2) && self.is_name_word(start - 3);
            start -= if is_joined { 2 } else { 1 };
        }
        start..end
    }

    pub fn runs(&self) -> impl Iterator<Item = Span> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let run = self.run_from((next..self.words.len()).find(|&n| self.is_name_word(n))?);
            next = run.end;
            Some(run)
        })
    }

    /// A span without the tokens at its ends that are `unwanted`.
    pub fn trim(&self, mut span: Span, unwanted: impl Fn(&Word) -> bool) -> Span {
        span.start = span.clone().find(|&n| !unwanted(self.at(n))).unwrap_or(span.end);
        span.end = span.clone().rfind(|&n| !unwanted(self.at(n))).map_or(span.start, |n| n + 1);
        span
    }
}

/// A long text in parts, cut where a name is least likely to lie. The rules look about within a
/// text, so their work would grow with the square of a whole document's length.
pub fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    const LONGEST: usize = 8000;
    std::iter::from_fn(move || {
        let most = text.floor_char_boundary(LONGEST);
        let cut = |gap: &str| Some(text[..most].rfind(gap)? + 1).filter(|&end| end > LONGEST / 2);
        let gap = || ["\n\n", ". The ", ".\n", "; ", ", ", " "].into_iter().find_map(cut);
        let part;
        (part, text) = text.split_at(if most == text.len() { most } else { gap().unwrap_or(most) });
        (!part.is_empty()).then_some(part)
    })
}

/// In tokens. It bounds the work on a text of nothing but capitals.
pub const LONGEST_NAME: usize = 24;
