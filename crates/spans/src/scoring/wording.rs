//! When the official scorer takes a prediction for an answer.

use clausekit_learner::Key;
use itertools::Itertools;

/// The words of a text as that scorer sees them. It splits on single spaces, so a double space
/// gives the empty word, and a line break joins its neighbours.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wording(Vec<Key>);

impl Wording {
    pub fn new(text: &str) -> Self {
        let plain = text.replace(['.', ',', ';', ':'], "").to_lowercase();
        let mut words: Vec<_> = plain.split([' ', '/']).map(Key::new).collect();
        words.sort_unstable();
        words.dedup();
        Self(words)
    }

    pub fn jaccard(&self, other: &Self) -> f32 {
        let (mut i, mut j, mut common) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(i), other.0.get(j)) {
            common += usize::from(a == b);
            (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
        }
        common as f32 / (self.0.len() + other.0.len() - common) as f32
    }
}

/// The answers to one question.
pub struct Gold<'a> {
    answers: Vec<(&'a str, Wording)>,
    /// The scorer looks for the word anywhere in the question's id.
    is_parties: bool,
}

impl<'a> Gold<'a> {
    pub fn new(question: &'a crate::Question) -> Self {
        let answers = question.answers.iter().map(|a| (&*a.text, Wording::new(&a.text)));
        Self { answers: answers.collect(), is_parties: question.id.contains("Parties") }
    }

    /// The positions of the answers that a prediction matches.
    pub fn matches(&self, text: &str) -> Vec<usize> {
        let Some(wording) = self.wording(text) else { return Vec::new() };
        let matches = |(answer, words): &(&str, Wording)| {
            words.jaccard(&wording) >= 0.5 || self.is_parties && text.contains(answer)
        };
        (0..self.answers.len()).filter(|&i| matches(&self.answers[i])).collect()
    }

    /// The word Jaccard with the nearest answer.
    pub fn closeness(&self, text: &str) -> f32 {
        let Some(wording) = self.wording(text) else { return 0.0 };
        self.answers.iter().map(|(_, words)| words.jaccard(&wording)).fold(0.0, f32::max)
    }

    /// The position of the nearest answer.
    pub fn nearest(&self, text: &str) -> Option<usize> {
        let wording = self.wording(text)?;
        self.answers
            .iter()
            .map(|(_, words)| words.jaccard(&wording))
            .position_max_by(f32::total_cmp)
    }

    /// Most questions have no answer, and then the words are not needed.
    fn wording(&self, text: &str) -> Option<Wording> {
        (!self.answers.is_empty()).then(|| Wording::new(text))
    }
}
