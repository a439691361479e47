//! What a category's answers are like.

use serde::{Deserialize, Serialize};

use super::training::Lesson;

/// An answer of up to this many words is a phrase.
const SHORT: usize = 8;

/// One set of trees serves every category, and tells them apart by their profiles. So a rare
/// category borrows from those like it, and probabilities mean the same across categories.
#[derive(Clone, Serialize, Deserialize)]
pub struct Profile {
    pub traits: [f32; 7],
    pub takes_phrases: bool,
    /// False where nearly all answers are short, so that a name never comes as its paragraph.
    pub takes_passages: bool,
}

impl Profile {
    pub fn new(category: usize, lessons: &[Lesson]) -> Self {
        let (mut asked, mut answered, mut with_several, mut position) = (0.0, 0.0, 0.0, 0.0);
        let mut lengths = Vec::new();
        for Lesson { outline, answers } in lessons {
            let Some(answers) = &answers[category] else { continue };
            asked += 1.0;
            answered += f32::from(!answers.bytes.is_empty());
            with_several += f32::from(answers.bytes.len() > 1);
            for bytes in &answers.bytes {
                lengths.push(outline.text[bytes.clone()].split_whitespace().count());
                position += bytes.start as f32 / outline.text.len() as f32;
            }
        }
        let count = lengths.len().max(1) as f32;
        let short = lengths.iter().filter(|&&length| length <= SHORT).count() as f32 / count;
        let traits = [
            category as f32,
            count / asked,
            answered / asked,
            count / answered.max(1.0),
            with_several / answered.max(1.0),
            lengths.iter().sum::<usize>() as f32 / count,
            position / count,
        ];
        Self {
            traits,
            takes_phrases: short > 0.1,
            takes_passages: short < 0.9 && !lengths.is_empty(),
        }
    }
}
