//! The words of a clause, as the models see them.

use clausekit_difference::{Modal, Traits};
use clausekit_learner::{Features, Key};
use clausekit_records::Clause;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

/// Letters kept of a word: "termin" stands for terminate, terminated and termination.
const STEM: usize = 6;
/// The words in which a sentence names its subject, or its defined term.
const OPENING: usize = 6;
/// The words after a modal verb that say what must or may be done.
const ACTION: usize = 4;

pub struct Wording {
    pub stems: Vec<u32>,
    pub heading: Vec<u32>,
    pub actions: Vec<u32>,
    /// What a definition defines.
    pub term: Option<Vec<u32>>,
    pub modal: Option<Modal>,
    /// Whether a negation comes before the end of the first action.
    pub negated: bool,
}

impl Wording {
    pub fn of(clause: &Clause) -> Self {
        let (text, traits) = (&clause.text, Traits::of(&clause.text));
        let action = |end: usize| words(&text[end..]).take(ACTION).map(stem);
        let first = traits.modals.first();
        let negated = |at: usize| first.is_none_or(|modal| at < modal.range.end + 12);
        Self {
            stems: words(text).map(stem).collect(),
            heading: clause.heading.iter().flat_map(|heading| words(heading)).map(stem).collect(),
            actions: traits
                .modals
                .iter()
                .take(2)
                .flat_map(|modal| action(modal.range.end))
                .collect(),
            term: defined_term(text),
            modal: first.map(|modal| modal.value),
            negated: traits.negations.iter().any(|negation| negated(negation.range.start)),
        }
    }

    pub fn features(&self, embedding: &[f32]) -> Features {
        let keys = |stems: &[u32]| stems.iter().map(|&stem| Key::from(stem as usize)).collect_vec();
        let (stems, mut features) = (keys(&self.stems), Features::default());
        features.add_vector("embedding", embedding.iter().map(|value| 1.5 * value));
        features.add_set("word", stems.iter().copied(), 1.0);
        features.add_set("pair", stems.iter().tuple_windows().map(|(a, &b)| a.and(b)), 1.0);
        features.add_set("opening", stems.iter().copied().take(OPENING), 0.3);
        features.add_set("action", keys(&self.actions), 0.5);
        features.add_set("heading", keys(&self.heading), 0.4);
        features.add_set("term", self.term.iter().flat_map(|term| keys(term)), 0.5);
        let mood = format!("{:?} {} {}", self.modal, self.negated, self.term.is_some());
        features.add(Key::new(&mood), 0.3);
        features
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1)
}

fn stem(word: &str) -> u32 {
    let mut stem: String = word.chars().flat_map(char::to_lowercase).take(STEM).collect();
    if stem.len() > 3 && stem.ends_with('s') {
        stem.pop();
    }
    xxh3_64(stem.as_bytes()) as u32
}

fn defined_term(text: &str) -> Option<Vec<u32>> {
    let opening = words(text).take(2 * OPENING).map(str::to_lowercase).collect_vec();
    let defines = |word: &String| matches!(word.as_str(), "means" | "mean" | "meaning");
    let quoted = || {
        text.strip_prefix(['"', '“', '‘'])?.split(['"', '”', '’']).next().map(|t| words(t).count())
    };
    let length = opening
        .iter()
        .position(defines)
        .filter(|&at| at > 0 && opening[at - 1] != "by")
        .or_else(quoted)?;
    let is_filler =
        |word: &&String| matches!(word.as_str(), "the" | "shall" | "has" | "have" | "term");
    Some(
        opening
            .iter()
            .take(length)
            .filter(|word| !is_filler(word))
            .map(|word| stem(word))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_definition_from_a_use() {
        let term = |text| Wording::of(&Clause::new(text)).term;
        assert_eq!(
            term("“Business Days” shall mean weekdays."),
            Some(vec![stem("business"), stem("day")])
        );
        assert_eq!(term("Notice is given by means of a letter on a Business Day."), None);
    }
}
