//! From paragraphs to sentences, by the habits of legal drafting.
//!
//! Paragraphs are cut into `segments`: a number, a heading and a sentence or a limb. `lists` puts
//! limbs together, `passages` keeps them short enough, and the `outline` knows where each stands.

mod definitions;
mod ends;
mod front_matter;
mod headings;
mod kinds;
mod limbs;
mod lists;
mod marker;
mod outline;
mod passages;
mod segments;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use definitions::is_definition;
pub use ends::{Ending, ends_sentence};
pub use front_matter::is_contents_entry;
pub use headings::part_label;
pub use marker::{Marker, Style, roman};

use crate::Sentence;
use crate::contract::Draft;
use crate::paragraph::{Anchor, Paragraph, Role};
use outline::Outline;
use passages::Passage;
use segments::Segment;

pub fn parse(paragraphs: Vec<Paragraph>) -> Draft {
    let paragraphs = join_labels(front_matter::without_contents(paragraphs));
    let mut draft = Draft::default();
    draft.text.reserve(paragraphs.iter().map(|paragraph| paragraph.text().len() + 1).sum());
    let offsets = Vec::from_iter(paragraphs.iter().map(|paragraph| write(paragraph, &mut draft)));
    let segments = paragraphs.par_iter().zip(offsets);
    let mut segments: Vec<_> =
        segments.flat_map_iter(|(paragraph, offset)| segments::of(paragraph, offset)).collect();
    kinds::mark_notes(&mut segments);
    let passages = passages::of(&segments);
    let texts = || {
        let text = flatten(&draft.text, &passages);
        let sentences: Vec<_> =
            passages.par_iter().map(|passage| sentence(&text, &segments, passage)).collect();
        (text, sentences)
    };
    let (places, (text, mut sentences)) = rayon::join(|| places(&segments, &passages), texts);
    for (sentence, place) in sentences.iter_mut().zip(places) {
        [sentence.part, sentence.section, sentence.heading] = place;
    }
    Draft { text, sentences, ..draft }
}

/// Puts a defined term, or a number, in front of the text beside it. Other labels are headings.
fn join_labels(paragraphs: Vec<Paragraph>) -> Vec<Paragraph> {
    let mut joined: Vec<Paragraph> = Vec::with_capacity(paragraphs.len());
    for paragraph in paragraphs {
        let is_term = |label: &Paragraph| {
            definitions::defines(label.text(), paragraph.text(), label.role == Role::Label)
        };
        match joined.last_mut().filter(|_| paragraph.role != Role::Label) {
            Some(label) if label.role == Role::Label && Marker::is_alone(label.text()) => {
                label.append("\t", &paragraph);
                label.role = Role::Body;
            }
            // The term is the lead-in of the limbs.
            Some(label)
                if is_term(label)
                    && Marker::parse(paragraph.text()).is_some_and(|marker| marker.is_first()) =>
            {
                label.role = Role::Definition;
                joined.push(paragraph);
            }
            Some(label) if is_term(label) => {
                label.append(" ", &paragraph);
                label.role = Role::Definition;
            }
            _ => joined.push(paragraph),
        }
    }
    joined
}

/// Adds a paragraph to the text, and gives its offset.
fn write(paragraph: &Paragraph, draft: &mut Draft) -> usize {
    let (hidden, start) = (paragraph.picture_length(), draft.text.len());
    let anchors = paragraph.anchors.iter();
    draft.anchors.extend(
        anchors.map(|anchor| Anchor { at: start + anchor.at.saturating_sub(hidden), ..*anchor }),
    );
    draft.text.extend([&paragraph.text()[hidden..], "\n"]);
    start
}

/// Makes spaces of tabs, and of the line breaks within a sentence. No offset changes.
fn flatten(text: &str, passages: &[Passage]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    memchr::memchr_iter(b'\t', text.as_bytes()).for_each(|at| bytes[at] = b' ');
    for range in passages.iter().flat_map(|passage| passage.lead_in.iter().chain([&passage.range]))
    {
        memchr::memchr_iter(b'\n', text[range.clone()].as_bytes())
            .for_each(|at| bytes[range.start + at] = b' ');
    }
    String::from_utf8(bytes).expect("one ASCII byte took the place of another")
}

/// The part, section and heading of each passage.
fn places(segments: &[Segment], passages: &[Passage]) -> Vec<[Option<String>; 3]> {
    let (mut outline, mut entered) = (Outline::default(), 0);
    let places = passages.iter().map(|passage| {
        (entered..=passage.segments.start).for_each(|index| outline.enter(segments, index));
        entered = passage.segments.end;
        [outline.part(), outline.section(), outline.heading()]
    });
    places.collect()
}

fn sentence(text: &str, segments: &[Segment], passage: &Passage) -> Sentence {
    let ranges = passage.lead_in.iter().chain([&passage.range]);
    let text = Vec::from_iter(ranges.map(|range| &text[range.clone()])).join(" ");
    let kind = kinds::of(&text, &segments[passage.first], passage.segments.end > passage.first + 1);
    Sentence {
        text,
        start: passage.range.start,
        end: passage.range.end,
        kind,
        ..Sentence::default()
    }
}
