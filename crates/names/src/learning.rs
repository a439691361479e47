//! Fills the glossary, from the surest evidence to the least sure.

use anyhow::Result;
use clausekit_records::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::definitions::{self, Definition};
use crate::glossary::{Entry, Evidence, Glossary, Lesson, Origin};
use crate::mention::{Span, overlap};
use crate::sentence::Sentence;
use crate::sighting::Sighting;
use crate::usage::Usage;
use crate::verdicts::Questions;
use crate::vocabulary::Class;
use crate::{Kind, Lists, Recogniser, doubts, forms, short_forms};

/// Texts are read on all cores, this many at a time.
const BATCH: usize = 4096;

/// A text with the place that it comes from.
pub type Passage<'a> = (&'a str, Origin);

/// The names that some texts hold.
pub struct Names {
    pub(crate) glossary: Glossary,
    pub(crate) allowed: Glossary,
}

/// A definition that waits for the model's word on the names around it.
struct Pending<'a> {
    passage: Passage<'a>,
    first_word: String,
    definition: Definition,
}

/// What one passage says of itself.
#[derive(Default)]
struct Reading<'a> {
    lessons: Vec<Lesson>,
    pending: Vec<Pending<'a>>,
    usage: Usage,
}

impl Names {
    /// Finds the names in `passages`. `context` is read only for what it says about them.
    pub fn learn(
        passages: &[Passage],
        context: &[Passage],
        lists: Lists,
        model: &dyn Recogniser,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut names = Self { glossary: lists.names, allowed: lists.allowed };
        let (mut usage, mut pending) = (lists.usage, Vec::new());
        progress.start("reading definitions", (context.len() + passages.len()) as u64);
        for batch in context.chunks(BATCH).chain(passages.chunks(BATCH)) {
            for reading in batch.par_iter().map(read).collect::<Vec<_>>() {
                names.glossary.extend(reading.lessons);
                pending.extend(reading.pending);
                usage.absorb(reading.usage);
            }
            progress.advance(batch.len() as u64);
        }
        let used: FxHashSet<_> = passages.par_iter().flat_map_iter(capitalised_words).collect();
        pending.retain(|pending| used.contains(&pending.first_word));
        let parts: Vec<_> = pending.iter().map(Pending::part).collect();
        let lessons = names.questions(&parts, &usage).settle(&usage, model, progress)?;
        names.glossary.extend(lessons);
        let lessons: Vec<_> = pending.par_iter().filter_map(|p| names.resolve(p)).collect();
        names.glossary.extend(lessons);
        let parts: Vec<_> = passages.iter().map(|&passage| (passage, 0..usize::MAX)).collect();
        let lessons = names.questions(&parts, &usage).settle(&usage, model, progress)?;
        names.glossary.extend(lessons);
        Ok(names)
    }

    /// What is still in doubt in these parts of these passages.
    fn questions(&self, parts: &[(Passage, Span)], usage: &Usage) -> Questions {
        let mut questions = Questions::default();
        for batch in parts.chunks(BATCH) {
            let sightings = batch.par_iter().flat_map_iter(|((text, origin), part)| {
                let sentence = Sentence::new(text);
                let doubts = doubts::find(&sentence, &self.settled(&sentence, *origin), usage);
                let doubts = doubts.iter().filter(|doubt| overlap(&doubt.span, part));
                doubts.map(|doubt| Sighting::new(&sentence, doubt, *origin)).collect::<Vec<_>>()
            });
            questions.extend(sightings.collect::<Vec<_>>());
        }
        questions
    }

    /// An acronym that stands for no name is worth knowing too: the model would often mistake it.
    fn resolve(
        &self,
        Pending { passage: (text, origin), definition, .. }: &Pending,
    ) -> Option<Lesson> {
        let sentence = Sentence::new(text);
        let kind = definition.kind(&sentence, &self.mentions(&sentence, *origin));
        let mut entry = stated(&sentence, &definition.term, kind, *origin);
        if kind.is_none() && !sentence.back(definition.long_form.as_ref()?.end, 1).has(Class::Role)
        {
            entry.evidence = Evidence::Spelt;
        }
        Some(Lesson::new(&sentence, &definition.term, entry))
    }
}

impl<'a> Pending<'a> {
    /// The words that the term may stand for.
    fn part(&self) -> (Passage<'a>, Span) {
        let Definition { term, long_form, after } = &self.definition;
        (self.passage, long_form.clone().unwrap_or(*after..term.start))
    }
}

fn read<'a>(&passage: &Passage<'a>) -> Reading<'a> {
    let (sentence, origin) = (Sentence::new(passage.0), passage.1);
    let mut reading = Reading { usage: Usage::of(&sentence), ..Reading::default() };
    let names = forms::find(&sentence);
    for name in &names {
        let entry = Entry::new(name.kind, Evidence::Stated, origin);
        reading.lessons.extend(short_forms::lessons(&sentence, &name.span, entry));
    }
    for definition in definitions::find(&sentence) {
        let term = &definition.term;
        let is_role = definition.is_role(&sentence);
        if let Some(kind) = definition.kind(&sentence, &names).filter(|_| !is_role) {
            let entry = stated(&sentence, term, Some(kind), origin);
            reading.lessons.push(Lesson::new(&sentence, term, entry));
            continue;
        }
        reading.usage.define(sentence.key(term));
        let first = sentence.at(term.start);
        let is_echo = || {
            sentence.words[..term.start]
                .iter()
                .any(|word| word.is_capitalised() && word.key == first.key)
        };
        if !is_role
            && (definition.long_form.is_some()
                || first.is_unknown()
                || first.is_acronym()
                || is_echo())
        {
            reading.pending.push(Pending {
                passage,
                first_word: first.key.to_string(),
                definition,
            });
        }
    }
    reading
}

/// One contract may call a company "Surgical" or "GST". In the others those are just words.
fn stated(sentence: &Sentence, term: &Span, kind: Option<Kind>, origin: Origin) -> Entry {
    let is_local = term.len() == 1 && !sentence.at(term.start).is_rare();
    Entry { kind, evidence: Evidence::Stated, origin, is_local }
}

fn capitalised_words(&(text, _): &Passage) -> Vec<String> {
    let tokens = clausekit_english::tokens(text).into_iter();
    tokens.filter(|token| token.is_capitalised()).map(|token| token.key.into()).collect()
}
