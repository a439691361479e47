//! A training contract with its answers located.

use std::ops::Range;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::found::shared;
use crate::model::Profile;
use crate::outline::Outline;
use crate::scoring::Gold;
use crate::{Category, Contract};

pub struct Lesson<'a> {
    pub outline: Outline<'a>,
    /// For each category; none where this contract was not asked about it.
    pub answers: Vec<Option<Answers<'a>>>,
}

pub struct Answers<'a> {
    pub gold: Gold<'a>,
    pub bytes: Vec<Range<usize>>,
}

impl<'a> Lesson<'a> {
    pub fn new(contract: &'a Contract, categories: &[Category]) -> Result<Self> {
        let answers = categories.iter().map(|category| {
            let Some((_, question)) = contract.asked().find(|&(name, _)| name == category.name)
            else {
                return Ok(None);
            };
            let bytes = question.answers.iter().map(|answer| answer.locate(&contract.text));
            let bytes = bytes.collect::<Result<_>>().context(question.id.clone())?;
            Ok(Some(Answers { gold: Gold::new(question), bytes }))
        });
        Ok(Self { answers: answers.collect::<Result<_>>()?, outline: Outline::new(&contract.text) })
    }

    pub fn asked(&self) -> impl Iterator<Item = (usize, &Answers<'a>)> {
        self.answers.iter().enumerate().filter_map(|(i, answers)| Some((i, answers.as_ref()?)))
    }

    pub fn answer_count(&self) -> usize {
        self.asked().map(|(_, answers)| answers.bytes.len()).sum()
    }

    /// How many answers a phrase, or a passage in their place, would match.
    pub fn answers_within_reach(&self, profiles: &[Profile]) -> usize {
        let outline = &self.outline;
        let passages = (0..outline.sentences.len()).flat_map(|i| outline.passages(i));
        let passages = passages.map(|(words, _)| outline.bytes(&words)).collect_vec();
        let within_reach = |(category, answers): (usize, &Answers)| {
            let Profile { takes_passages, takes_phrases, .. } = profiles[category];
            let is_there = |passage: &&Range<usize>| {
                takes_passages && answers.bytes.iter().any(|answer| shared(answer, passage) > 0)
            };
            let passages =
                passages.iter().filter(is_there).map(|bytes| &outline.text[bytes.clone()]);
            let phrases = outline
                .phrases
                .iter()
                .filter(|_| takes_phrases)
                .map(|phrase| outline.quote(&phrase.words));
            passages.chain(phrases).flat_map(|text| answers.gold.matches(text)).unique().count()
        };
        self.asked().map(within_reach).sum()
    }

    /// The categories that the words bear on.
    pub fn labels(&self, words: &Range<usize>) -> Vec<usize> {
        self.asked().filter(|(_, answers)| self.bears_on(answers, words)).map(|(i, _)| i).collect()
    }

    /// Whether a span gives an answer that those before it missed, or gave only in passing.
    pub fn adds<'w>(
        &self,
        answers: &Answers,
        words: &Range<usize>,
        before: impl Iterator<Item = &'w Range<usize>>,
    ) -> bool {
        if self.fit(answers, words) < 0.5 {
            return false;
        }
        let text = self.outline.quote(words);
        let (mut matched, mut nearest) =
            (answers.gold.matches(text), answers.gold.nearest(unquoted(text)));
        for other in before.map(|words| self.outline.quote(words)) {
            let given = answers.gold.matches(other);
            matched.retain(|answer| !given.contains(answer));
            nearest = nearest
                .filter(|_| given.is_empty() || answers.gold.nearest(unquoted(other)) != nearest);
        }
        !matched.is_empty() || nearest.is_some()
    }

    /// Whether the words make up much of an answer, or an answer much of them.
    pub fn bears_on(&self, answers: &Answers, words: &Range<usize>) -> bool {
        let bytes = self.outline.bytes(words);
        answers
            .bytes
            .iter()
            .any(|answer| 2 * shared(answer, &bytes) >= answer.len().min(bytes.len()))
    }

    /// How near the words come to an answer, from 0 for no match to 1 for the very same words.
    pub fn fit(&self, answers: &Answers, words: &Range<usize>) -> f32 {
        let text = self.outline.quote(words);
        if answers.gold.matches(text).is_empty() {
            return 0.0;
        }
        answers.gold.closeness(text).max(answers.gold.closeness(unquoted(text)))
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '“', '”', '\'', '‘', '’', ','])
}
