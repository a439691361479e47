//! A text without what grammar can ignore: its numbering, a page's header, and asides in brackets.

use clausekit_english::{Function, Shape, Token, Trait, tokens};

/// The key of the token that stands for the label of a limb: "(a)", "12.3.1", a bullet.
pub const LIMB: &str = "•";

pub struct Outline<'a> {
    pub all: Vec<Token<'a>>,
    /// What is left, with one token for each label inside it and for each number.
    pub body: Vec<Token<'a>>,
    /// The form of the label in front, if there is one.
    pub label: Option<&'static str>,
    /// The text ends with the label of the limb that follows it: "...; 12.3.2."
    pub ends_in_label: bool,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let all = tokens(text);
        let (mut body, mut label) = (Vec::<Token>::new(), None);
        let mut position = page_header_end(&all);
        while let Some(token) = all.get(position) {
            let rest = &all[position..];
            let opens = body
                .last()
                .is_none_or(|last| last.is_one_of(&[":", ";", ".", "-", "and", "or", LIMB]));
            if let Some((length, form)) = label_at(rest, opens) {
                match body.last() {
                    None => label = Some(form),
                    Some(last) if last.key == LIMB => {}
                    Some(_) => body.push(Token { key: LIMB.into(), ..Token::default() }),
                }
                position += length;
            } else if let Some(length) = aside_at(rest) {
                position += length;
            } else if token.shape == Shape::Number {
                position += number_length(rest);
                body.push(Token { key: "0".into(), ..token.clone() });
            } else {
                position += 1;
                body.push(token.clone());
            }
        }
        let ends_in_label = body.pop_if(|last| last.key == LIMB).is_some();
        Self { all, body, label, ends_in_label }
    }
}

/// The end of "Page 3 of 18", "Page | 7" or "4 | P a g e" near the start, or else 0.
fn page_header_end(tokens: &[Token]) -> usize {
    let is_number = |n: usize| tokens.get(n).is_some_and(|token| token.shape == Shape::Number);
    let is = |n: usize, key: &str| tokens.get(n).is_some_and(|token| token.key == key);
    let header =
        tokens.iter().take(24).take_while(|token| token.entry.function != Some(Function::Modal));
    let ends = (0..header.count()).filter_map(|n| match () {
        _ if is_number(n) && is(n + 1, "of") && is_number(n + 2) => Some(n + 3),
        _ if is(n, "page") && is(n + 1, "|") && is_number(n + 2) => Some(n + 3),
        _ if tokens[n].text == "Page" && is_number(n + 1) => Some(n + 2),
        _ if is(n, "p") && is(n + 1, "a") && is(n + 2, "g") && is(n + 3, "e") => Some(n + 4),
        _ if is(n, "copyright") && is_number(n + 1) => Some(n + 2),
        _ => None,
    });
    ends.max().unwrap_or(0)
}

/// The length and the form of a label. A bare number is one only where a limb `opens`.
fn label_at(tokens: &[Token], opens: bool) -> Option<(usize, &'static str)> {
    let is_counter = |token: &Token| {
        let is_roman = token.key.len() < 6 && token.key.bytes().all(|b| b"ivx".contains(&b));
        let is_doubled = matches!(token.key.as_bytes(), [a, b] if a == b);
        token.is_word() && (token.key.len() == 1 || is_roman || is_doubled)
    };
    let is_bullet = |token: &Token| {
        token.text.starts_with(|c| {
            matches!(c, '•' | '●' | '▪' | '◦' | '·' | '\u{e000}'..='\u{f8ff}' | '\u{fffd}')
        })
    };
    match tokens {
        [first, ..] if is_bullet(first) => Some((1, "bullet")),
        [open, inner, close, ..]
            if open.key == "(" && close.key == ")" && (opens || !open.glued) =>
        {
            match inner.shape {
                Shape::Number if opens => Some((3, "(1)")),
                _ if is_counter(inner) => Some((3, "(a)")),
                _ => None,
            }
        }
        [first, mark, ..] if opens && is_counter(first) && mark.is_one_of(&[")", "."]) => {
            Some((2, "a."))
        }
        [first, ..] if opens && first.shape == Shape::Number => {
            let length = number_length(tokens);
            let closed =
                tokens.get(length).is_some_and(|mark| mark.glued && mark.is_one_of(&[".", ")"]));
            let form = ["1", "1.1", "1.1.1"][(length / 2).min(2)];
            Some((length + usize::from(closed), form))
        }
        _ => None,
    }
}

fn number_length(tokens: &[Token]) -> usize {
    let is_part = |pair: &&[Token]| {
        pair[0].is_one_of(&[".", ","]) && pair[1].shape == Shape::Number && pair[1].glued
    };
    1 + 2 * tokens[1..].chunks_exact(2).take_while(is_part).count()
}

/// The length of a closed pair of brackets.
fn aside_at(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let closing = tokens.iter().take(120).position(|token| {
        depth += i32::from(token.key == "(") - i32::from(token.key == ")");
        depth <= 0
    });
    closing.filter(|&n| n > 0).map(|n| n + 1)
}

/// A token as grammar sees it: a function word or a mark as itself, any other by its class.
pub fn class<'t>(token: &'t Token) -> &'t str {
    let is_verb = |form| token.is(form) && (token.is(Trait::MostlyVerb) || !token.is(Trait::Noun));
    match token.shape {
        _ if token.entry.function.is_some() || !token.is_word() => &token.key,
        _ if !token.is(Trait::Ordinary) => "UNKNOWN",
        _ if is_verb(Trait::BaseVerb) => "VERB",
        _ if is_verb(Trait::VerbInS) => "VERBS",
        _ if token.is(Trait::VerbInIng) => "ING",
        _ if token.is(Trait::Participle) => "ED",
        _ if token.is(Trait::Adverb) && token.key.ends_with("ly") => "ADVERB",
        _ if token.is(Trait::Noun) && token.is(Trait::BaseVerb) => "NOUN/VERB",
        _ if token.is(Trait::Noun) => "NOUN",
        _ => "ADJECTIVE",
    }
}
