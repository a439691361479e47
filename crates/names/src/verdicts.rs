//! Asks the model about each doubtful phrase, in a few of the places where it occurs.

use std::ops::Range;

use anyhow::Result;
use clausekit_english::{Shape, Trait};
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::doubts::{Doubt, Sign};
use crate::glossary::{Entry, Evidence, Lesson, Origin};
use crate::mention::{Kind, Span};
use crate::recogniser::{Piece, Recogniser};
use crate::sentence::{Sentence, Word};
use crate::short_forms;
use crate::usage::Usage;
use crate::vocabulary::Class;

/// The tokens that the model sees on each side of a phrase.
const CONTEXT: usize = 8;
/// In how many places a phrase is looked at, at most.
const SIGHTINGS: usize = 3;

/// A doubt in its place.
pub struct Sighting {
    key: String,
    sign: Sign,
    acts: bool,
    origin: Origin,
    /// The words around it, as they are written and as the model reads them best.
    written: String,
    recased: String,
    span: Range<usize>,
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
            recased: recase(sentence, &window),
            span: within(&doubt.span),
            run: within(&doubt.run),
        }
    }
}

/// A cased model misses names in capitals, and takes other words in capitals for names.
fn recase(sentence: &Sentence, window: &Span) -> String {
    let mut text = sentence.quote(window).to_owned();
    let offset = sentence.at(window.start).start;
    for position in window.clone().filter(|&n| sentence.at(n).shape == Shape::Upper) {
        let word = sentence.at(position);
        let is_shouted = sentence.is_shouted(position);
        let is_plain = word.is(Trait::Everyday)
            && (word.entry.function.is_some() || word.is(Trait::MostlyVerb));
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
struct Answer {
    probabilities: [f32; 4],
    /// The name as far as the model takes it to reach.
    name: Range<usize>,
}

#[derive(Default)]
struct Question {
    /// Where it acts, in any of its sightings, kept or not.
    acts_in: Vec<Origin>,
    sightings: Vec<Sighting>,
    answers: Vec<Answer>,
}

/// The sightings that are worth asking about, by phrase, in the order of their first appearance.
#[derive(Default)]
pub struct Questions {
    questions: Vec<Question>,
    positions: FxHashMap<(String, Sign), usize>,
}

impl Extend<Sighting> for Questions {
    fn extend<I: IntoIterator<Item = Sighting>>(&mut self, sightings: I) {
        for sighting in sightings {
            let position =
                *self.positions.entry((sighting.key.clone(), sighting.sign)).or_insert_with(|| {
                    self.questions.push(Question::default());
                    self.questions.len() - 1
                });
            let Question { acts_in, sightings: seen, .. } = &mut self.questions[position];
            if sighting.acts && acts_in.last() != Some(&sighting.origin) {
                acts_in.push(sighting.origin);
            }
            if seen.len() < SIGHTINGS && seen.iter().all(|other| other.recased != sighting.recased)
            {
                seen.push(sighting);
            }
        }
    }
}

impl Questions {
    /// The names among the phrases. One look settles most; the rest get their other sightings read.
    pub fn settle(
        mut self,
        usage: &Usage,
        model: &dyn Recogniser,
        progress: &dyn Progress,
    ) -> Result<Vec<Lesson>> {
        for most in [1, SIGHTINGS] {
            let open = self.questions.iter_mut().filter(|question| !question.is_settled());
            let mut open: Vec<_> = open.collect();
            let unread =
                |question: &Question| question.answers.len()..question.sightings.len().min(most);
            let sightings = open.iter().flat_map(|question| &question.sightings[unread(question)]);
            let texts: Vec<_> = sightings.map(|sighting| &*sighting.recased).unique().collect();
            let pieces = model.recognise(&texts, progress)?;
            let pieces: FxHashMap<_, _> = texts.into_iter().map(String::from).zip(pieces).collect();
            open.par_iter_mut().for_each(|question| {
                let sightings = question.sightings[unread(question)].iter();
                let answers = sightings.map(|sighting| read(sighting, &pieces[&sighting.recased]));
                question.answers.extend(answers.collect_vec());
            });
        }
        Ok(self.questions.par_iter().flat_map_iter(|question| question.lessons(usage)).collect())
    }
}

impl Question {
    fn sign(&self) -> Sign {
        self.sightings[0].sign
    }

    fn mean(&self, column: usize) -> f32 {
        let sum: f32 = self.answers.iter().map(|answer| answer.probabilities[column]).sum();
        sum / self.answers.len() as f32
    }

    /// How likely a name is. A coined word that is any entity, a product too, can give a party away.
    fn belief(&self) -> f32 {
        let columns =
            if matches!(self.sign(), Sign::Acronym | Sign::Ordinary) { 0..3 } else { 0..4 };
        columns.map(|column| self.mean(column)).sum()
    }

    fn is_settled(&self) -> bool {
        !self.answers.is_empty()
            && match self.sign() {
                Sign::Coined | Sign::Party => self.belief() > 0.9,
                Sign::Acronym => self.belief() > 0.95,
                Sign::Headed | Sign::Ordinary => self.belief() < 0.02,
            }
    }

    /// The less a phrase looks like a name, the surer the model must be.
    fn lessons(&self, usage: &Usage) -> Vec<Lesson> {
        let key = &self.sightings[0].key;
        let is_party = !self.acts_in.is_empty() || usage.is_in_file_name(key);
        let needed = match self.sign() {
            Sign::Coined | Sign::Acronym if is_party => 0.0,
            Sign::Acronym if usage.only_describes(key) => 0.9,
            Sign::Coined | Sign::Acronym | Sign::Party => 0.3,
            Sign::Headed => 0.5,
            Sign::Ordinary => 0.75,
        };
        if self.belief() < needed {
            return Vec::new();
        }
        let kinds = [Kind::Org, Kind::Location, Kind::Person];
        let likelihood = |n: usize| self.mean(n) + if n == 0 { self.mean(3) } else { 0.0 };
        let likeliest = (0..3).max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b)));
        let kind = kinds[likeliest.filter(|_| self.sign() != Sign::Headed).unwrap_or(0)];
        let mut lessons = Vec::new();
        for (sighting, answer) in self.sightings.iter().zip(&self.answers) {
            let sentence = Sentence::new(&sighting.written);
            let entry = Entry::new(kind, Evidence::Model, sighting.origin);
            lessons.extend(short_forms::lessons(&sentence, &sentence.span(&answer.name), entry));
        }
        if self.sign() != Sign::Headed {
            let Sighting { written, span, origin, .. } = &self.sightings[0];
            let sentence = Sentence::new(written);
            let is_acronym = self.sign() == Sign::Acronym;
            let evidence = if is_acronym && is_party { Evidence::Stated } else { Evidence::Model };
            let entries = [origin]
                .into_iter()
                .chain(&self.acts_in)
                .map(|&origin| Entry::new(kind, evidence, origin));
            lessons
                .extend(entries.filter_map(|entry| {
                    short_forms::whole(&sentence, &sentence.span(span), entry)
                }));
        }
        lessons
    }
}

fn read(sighting: &Sighting, pieces: &[Piece]) -> Answer {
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
        Sign::Acronym | Sign::Party => span,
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
