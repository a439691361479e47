//! Asks the model about each doubtful phrase, in a few of the places where it occurs.

use anyhow::Result;
use clausekit_records::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::doubts::Sign;
use crate::glossary::{Entry, Evidence, Lesson, Origin};
use crate::mention::Kind;
use crate::recogniser::Recogniser;
use crate::sentence::Sentence;
use crate::short_forms;
use crate::sighting::{Answer, Sighting, read};
use crate::usage::Usage;

/// In how many places a phrase is looked at, at most.
const SIGHTINGS: usize = 3;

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
        let columns = if matches!(self.sign(), Sign::Acronym | Sign::Ordinary | Sign::Bare) {
            0..3
        } else {
            0..4
        };
        columns.map(|column| self.mean(column)).sum()
    }

    fn is_settled(&self) -> bool {
        !self.answers.is_empty()
            && match self.sign() {
                Sign::Coined | Sign::Party => self.belief() > 0.9,
                Sign::Acronym => self.belief() > 0.95,
                Sign::Headed | Sign::Ordinary => self.belief() < 0.02,
                Sign::Bare => self.belief() < 0.8,
            }
    }

    /// The less a phrase looks like a name, the surer the model must be.
    fn lessons(&self, usage: &Usage) -> Vec<Lesson> {
        let key = &self.sightings[0].key;
        let is_party = !self.acts_in.is_empty() || usage.is_in_file_name(key);
        let needed = match self.sign() {
            Sign::Coined | Sign::Acronym if is_party => 0.0,
            Sign::Acronym if usage.only_describes(key) => 0.9,
            Sign::Coined => 0.1,
            Sign::Acronym | Sign::Party => 0.3,
            Sign::Headed => 0.5,
            Sign::Ordinary => 0.75,
            Sign::Bare => 0.98,
        };
        if self.belief() < needed {
            return Vec::new();
        }
        let kinds = [Kind::Org, Kind::Location, Kind::Person];
        let likelihood = |n: usize| self.mean(n) + if n == 0 { self.mean(3) } else { 0.0 };
        let likeliest = (0..3).rev().max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b)));
        let is_clear = |&n: &usize| self.sign() != Sign::Headed && likelihood(n) > 0.3;
        let kind = kinds[likeliest.filter(is_clear).unwrap_or(0)];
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
