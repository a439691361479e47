//! A doubtful phrase among its neighbours: what the model is shown, and what it makes of it.

use std::ops::Range;

use clausekit_english::{Shape, Trait};
use itertools::Itertools;

use crate::doubts::{Doubt, Sign};
use crate::glossary::Origin;
use crate::mention::Span;
use crate::recogniser::Piece;
use crate::sentence::{Sentence, Word};
use crate::vocabulary::Class;

/// The tokens that the model sees on each side of a phrase.
const CONTEXT: usize = 8;

/// A doubt in its place.
pub struct Sighting {
    pub key: String,
    pub sign: Sign,
    pub acts: bool,
    pub origin: Origin,
    /// The words around it, as they are written and as the model reads them best.
    pub written: String,
    pub recased: String,
    pub span: Range<usize>,
    run: Range<usize>,
}

impl Sighting {
    pub fn new(sentence: &Sentence, doubt: &Doubt, origin: Origin) -> Self {
        let end = (doubt.run.end + CONTEXT).min(sentence.words.len());
        let window = doubt.run.start.saturating_sub(CONTEXT)..end;
        let within = |span: &Span| {
            let (bytes, offset) = (sentence.bytes(span), sentence.at(window.start).start);
            bytes.start - offset..bytes.end - offset
        };
        Self {
            key: sentence.key(&doubt.span),
            sign: doubt.sign,
            acts: doubt.acts,
            origin,
            written: sentence.quote(&window).into(),
            recased: recase(sentence, &window, &doubt.span),
            span: within(&doubt.span),
            run: within(&doubt.run),
        }
    }
}

/// A cased model misses names in capitals, and takes other words in capitals for names.
fn recase(sentence: &Sentence, window: &Span, doubt: &Span) -> String {
    let mut text = sentence.quote(window).to_owned();
    let offset = sentence.at(window.start).start;
    for position in window.clone().filter(|&n| sentence.at(n).shape == Shape::Upper) {
        let word = sentence.at(position);
        let is_shouted = sentence.is_shouted(position);
        let is_title = doubt.contains(&position)
            || word.is_head()
            || word.has_any(&[Class::Role, Class::Trade]);
        let is_plain = word.entry.function.is_some() || (word.is(Trait::Everyday) && !is_title);
        let kept = match word.is(Trait::Ordinary) {
            true if is_shouted && is_plain => 0,
            true if is_shouted || word.key.len() > 3 => word.text.ceil_char_boundary(1),
            false if word.key.len() > 5 => word.text.ceil_char_boundary(1),
            _ => continue,
        };
        text[word.start - offset + kept..word.bytes().end - offset].make_ascii_lowercase();
    }
    text
}

/// What the model made of one sighting.
pub struct Answer {
    pub probabilities: [f32; 4],
    /// The name as far as the model takes it to reach.
    pub name: Range<usize>,
}

pub fn read(sighting: &Sighting, pieces: &[Piece]) -> Answer {
    let sentence = Sentence::new(&sighting.written);
    // The model was trained on the first piece of each word.
    let of = |word: &Word| {
        let piece = pieces.iter().find(|piece| piece.bytes.end > word.start);
        piece.map_or([0.0; 4], |piece| piece.probabilities)
    };
    let is_entity = |word: &Word| of(word).iter().sum::<f32>() > 0.5;
    let (span, run) = (sentence.span(&sighting.span), sentence.span(&sighting.run));
    let mut words = sentence.words_in(&span).filter(|word| word.is_capitalised()).collect_vec();
    let name = match sighting.sign {
        Sign::Acronym | Sign::Party | Sign::Bare => span,
        Sign::Headed => {
            // "Notify Productivity Commission" starts a sentence.
            let is_cut = words.len() > 2 && !is_entity(words[0]) && is_entity(words[1]);
            if is_cut {
                sentence.span(&(words.remove(0).bytes().end..sighting.span.end))
            } else {
                span
            }
        }
        Sign::Coined | Sign::Ordinary => widen(&sentence, span, run, is_entity),
    };
    let mean = |column| words.iter().map(|word| of(word)[column]).sum::<f32>() / words.len() as f32;
    let name = sentence.trim(name, |word| word.shape == Shape::Mark);
    Answer { probabilities: [0, 1, 2, 3].map(mean), name: sentence.bytes(&name) }
}

/// "Heron" becomes "Blue Heron Holdings". In "Heron Services" and "Heron Agreement", the everyday
/// word after it stays: it says what the clause is about.
fn widen(sentence: &Sentence, core: Span, run: Span, is_entity: impl Fn(&Word) -> bool) -> Span {
    let is_part = |word: &Word| {
        word.shape == Shape::Mark
            || (is_entity(word) && !word.has_any(&[Class::Role, Class::Paper, Class::Plain]))
    };
    let may_follow = |word: &Word| {
        word.key.len() == 1
            || word.is_rare()
            || word.is(Trait::Proper)
            || word.has_any(&[Class::Trade, Class::Building, Class::Street])
    };
    let before = (run.start..core.start).rev().take_while(|&n| is_part(sentence.at(n)));
    let after =
        (core.end..run.end).take_while(|&n| is_part(sentence.at(n)) && may_follow(sentence.at(n)));
    before.last().unwrap_or(core.start)..after.last().map_or(core.end, |n| n + 1)
}
