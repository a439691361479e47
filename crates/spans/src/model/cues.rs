//! What the first stage sees.

use std::ops::Range;

use clausekit_learner::{Features, Key};
use itertools::Itertools;

use crate::outline::{Outline, Phrase, Sentence, Shape, Word};

/// Telling words this close to each other count as a pair, in either order.
const NEAR: usize = 4;
/// Words from the end of a list's lead-in that the encoder reads before an item.
const LEAD_IN: usize = 30;

fn stems<'a>(words: &'a [Word]) -> impl Iterator<Item = Key> + Clone + 'a {
    words.iter().filter(|word| !word.is_slight).map(|word| word.stem)
}

/// Steps that grow with the number.
fn magnitude(number: usize) -> usize {
    (number + 1).pow(2).ilog2() as usize
}

/// The words of a passage that begins in a sentence, and what that sentence stands under.
pub fn wording(outline: &Outline, sentence: &Sentence, passage: &Range<usize>) -> Features {
    let words = &outline.words[passage.clone()];
    let content = stems(words).collect_vec();
    let mut features = Features::default();
    let plain =
        words.iter().filter(|word| !word.is_slight && word.acts == 0).map(|word| word.plain);
    features.add_set("word", plain.chain(content.iter().map(|stem| stem.and("stem"))), 1.0);
    features.add_set("pair", words.array_windows().map(|[a, b]| a.stem.and(b.stem)), 0.8);
    let near = (1..=NEAR).flat_map(|gap| content.iter().zip(content.iter().skip(gap)));
    features.add_set("near", near.map(|(&a, &b)| a.min(b).and(a.max(b))), 1.0);
    features.add_set("heading", stems(&outline.words[sentence.heading.clone()]), 0.35);
    let opening = sentence.limbs.first().filter(|first| first.end <= passage.start);
    features.add_set(
        "lead-in",
        stems(&outline.words[opening.unwrap_or(&sentence.lead_in).clone()]),
        0.3,
    );
    features.add(Key::new("length").and(magnitude(words.len())), 0.2);
    features
}

/// What surrounds a sentence: `evidence` has the categories' logits for it and for its neighbours.
pub fn setting(outline: &Outline, index: usize, evidence: &[&[f32]]) -> Features {
    let Outline { words, sentences, .. } = outline;
    let sentence = &sentences[index];
    let mut features = Features::default();
    for (source, logits) in evidence.iter().enumerate() {
        features.add_vector(source, logits.iter().map(|logit| (logit + 5.0).max(0.0) / 6.0));
    }
    features.add_set("heading", stems(&words[sentence.heading.clone()]), 0.5);
    features.add_set("chapter", stems(&words[sentence.chapter.clone()]), 0.4);
    features.add_set("word", stems(&words[sentence.words.clone()]), 0.7);
    let near = super::rows::around(index, 1, sentences.len());
    features.add_set("near", near.flat_map(|i| stems(&words[sentences[i].words.clone()])), 0.7);
    features.add(Key::new("position").and(10 * index / sentences.len()), 0.2);
    features
}

/// A phrase's own words, and those beside it.
pub fn phrase(outline: &Outline, phrase: &Phrase) -> Features {
    let (all, first) = (&outline.words, &phrase.words);
    let (words, kind) = (&all[first.clone()], Key::from(phrase.kind as usize));
    let form = |word: &Word| if word.acts > 0 { word.stem } else { word.plain };
    let shape = |word: &Word| {
        if word.shape == Shape::Mark { word.plain } else { Key::from(word.shape as usize) }
    };
    let at = |i: Option<usize>| i.and_then(|i| all.get(i));
    let before = [1, 2, 3].map(|n| at(first.start.checked_sub(n)).map(form).unwrap_or_default());
    let after = [0, 1, 2].map(|n| at(Some(first.end + n)).map(form).unwrap_or_default());
    let beside = [("before", before), ("after", after)].map(|(side, [a, b, c])| {
        let side = kind.and(side);
        [side.and(a), side.and(a).and(b), side.and(a).and(b).and(c)]
    });
    let edge = |i| at(i).map(|word| shape(word).and(word.gap as usize)).unwrap_or_default();
    let mut features = Features::default();
    features.add_set("word", words.iter().flat_map(|word| [word.plain, word.stem]), 0.6);
    features.add_set("beside", beside.concat(), 0.9);
    let window = |range: Range<usize>| all[range].iter().map(|word| kind.and(word.stem));
    features.add_set("before", window(first.start.saturating_sub(12)..first.start), 0.6);
    features.add_set("after", window(first.end..all.len().min(first.end + 12)), 0.6);
    let facts = [
        words[0].plain,
        words[words.len() - 1].plain,
        words.iter().map(shape).dedup().fold(kind, Key::and),
        words.len().into(),
        magnitude(first.start / 8).into(),
        magnitude(phrase.count).into(),
        phrase.earlier.min(3).into(),
        edge(first.start.checked_sub(1)).and(words[0].gap as usize),
        edge(Some(first.end)),
        magnitude(since_between(outline, first) / 2).into(),
        magnitude(until_definition(outline, first)).into(),
        magnitude(words.iter().map(|word| word.acts).max().unwrap_or(0).into()).into(),
    ];
    features.add_set(
        "fact",
        facts.into_iter().enumerate().map(|(i, fact)| kind.and(i).and(fact)),
        1.3,
    );
    features
}

/// What the encoder reads for a sentence: its heading, what leads into it, and itself.
pub fn text(outline: &Outline, sentence: &Sentence) -> String {
    let Sentence { heading, lead_in, words, .. } = sentence;
    let lead_in = lead_in.start.max(lead_in.end.saturating_sub(LEAD_IN))..lead_in.end;
    let parts = [heading, &lead_in, words].into_iter().filter(|part| !part.is_empty());
    parts
        .flat_map(|part| outline.quote(part).split_whitespace())
        .filter(|word| !word.starts_with("---"))
        .join(" ")
}

/// How far back a list of parties may have begun.
pub fn since_between(outline: &Outline, place: &Range<usize>) -> usize {
    let before = outline.words[..place.start].iter().rev().take(250);
    before.take_while(|word| !word.is(&["between", "among", "parties"])).count()
}

/// How far ahead the next word in quotes is.
pub fn until_definition(outline: &Outline, place: &Range<usize>) -> usize {
    outline.words[place.end..].iter().take(60).take_while(|word| !word.is_quote()).count()
}
