//! Gives a lead-in and its limbs as one sentence, or a long list's limbs each behind the lead-in.

use std::ops::Range;

use super::lists::Item;
use super::segments::Segment;
use crate::words;

/// In words. Sentence models read the first 256 or 384 tokens.
pub const LONGEST: usize = 250;
/// Behind a longer lead-in, a model would not see much of a limb either.
const LONGEST_LEAD_IN: usize = 130;
/// A longer lead-in is given only once, so that the output stays in proportion to the file.
const MAX_REPEATED_BYTES: usize = 3000;

/// What becomes one sentence.
#[derive(Debug)]
pub struct Passage {
    /// Goes in front of a limb that is given on its own.
    pub lead_in: Vec<Range<usize>>,
    pub range: Range<usize>,
    pub segments: Range<usize>,
    /// The segment that its text starts with.
    pub first: usize,
}

/// The lead-ins above a limb, outermost first.
struct Lead {
    ranges: Vec<Range<usize>>,
    words: usize,
    first: usize,
}

pub fn of(segments: &[Segment]) -> Vec<Passage> {
    let mut passages = Vec::new();
    add_from(0, segments, &mut passages);
    passages
}

fn add_from(mut at: usize, segments: &[Segment], passages: &mut Vec<Passage>) {
    while let Some(segment) = segments.get(at) {
        if segment.is_heading() {
            at += 1;
            continue;
        }
        let item = Item::at(segments, at);
        add(&item, &Lead { ranges: Vec::new(), words: 0, first: at }, segments, passages);
        at = item.segments.end;
    }
}

/// Adds an item whole if it fits, and else limb by limb.
fn add(item: &Item, lead: &Lead, segments: &[Segment], passages: &mut Vec<Passage>) {
    let (first, last) = (&segments[item.segments.start], &segments[item.segments.end - 1]);
    // A limb keeps its letter behind a lead-in.
    let start = if lead.ranges.is_empty() { first.text_start } else { first.start };
    let words_until = |end: usize| lead.words + word_count(&segments[item.segments.start..end]);
    if let Some(mut at) = item.limbs.first().map(|limb| limb.segments.start)
        && (item.is_interrupted()
            || words_until(item.segments.end) > LONGEST && words_until(at) <= LONGEST_LEAD_IN)
    {
        let mut lead = Lead { ranges: lead.ranges.clone(), words: words_until(at), ..*lead };
        lead.ranges.push(start..segments[at - 1].end);
        for limb in &item.limbs {
            add_from(at, &segments[..limb.segments.start], passages);
            add(limb, &lead, segments, passages);
            lead.ranges.retain(|range| range.len() <= MAX_REPEATED_BYTES);
            at = limb.segments.end;
        }
        return;
    }
    let range = start..last.end - last.conjunction_length();
    if !range.is_empty() {
        let (lead_in, segments) = (lead.ranges.clone(), item.segments.clone());
        passages.push(Passage { lead_in, range, segments, first: lead.first });
    }
}

fn word_count(segments: &[Segment]) -> usize {
    let count = |segment: &Segment| {
        segment.markers.len()
            + words::count(segment.heading.unwrap_or_default())
            + words::count(segment.text)
    };
    segments.iter().map(count).sum()
}
