//! Puts a lead-in and its limbs together as one sentence, or a long list's limbs each behind the lead-in.

use std::ops::Range;

use super::segments::Segment;
use super::{Ending, Style};
use crate::paragraph::Role;
use crate::words;

/// In words. Sentence models read the first 256 or 384 tokens.
pub const LONGEST: usize = 250;
/// Behind a longer lead-in, a model would not see much of a limb either.
const LONGEST_LEAD_IN: usize = 130;
/// A longer lead-in is given only once, so that the output stays in proportion to the file.
const MAX_REPEATED_BYTES: usize = 3000;
const MAX_DEPTH: usize = 8;
/// How many sentences may stand between two limbs.
const MAX_ASIDE: usize = 20;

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

/// A sentence or a limb, with the limbs under it.
struct Item {
    segments: Range<usize>,
    limbs: Vec<Item>,
}

/// A list that is being read.
#[derive(Clone, Copy)]
struct List {
    /// None when its limbs are only paragraphs.
    style: Option<Style>,
    ordinal: u32,
    indent: f32,
}

pub fn passages(segments: &[Segment]) -> Vec<Passage> {
    let mut passages = Vec::new();
    add_passages(segments, 0, &mut passages);
    passages
}

fn add_passages(segments: &[Segment], mut at: usize, passages: &mut Vec<Passage>) {
    while let Some(segment) = segments.get(at) {
        if segment.is_heading() {
            at += 1;
            continue;
        }
        let mut open = Vec::from_iter(
            segment.markers.last().map(|marker| List::at(segment, Some(marker.style))),
        );
        let item = Item::read(segments, at, &mut open);
        item.add(segments, &Lead { ranges: Vec::new(), words: 0, first: at }, passages);
        at = item.segments.end;
    }
}

impl List {
    fn at(segment: &Segment, style: Option<Style>) -> Self {
        let ordinal = segment.markers.iter().find_map(|marker| marker.ordinal(style?)).unwrap_or(0);
        Self { style, ordinal, indent: segment.indent }
    }

    /// Whether the segment can stand between two limbs, as more of the first.
    fn may_hold(&self, segment: &Segment) -> bool {
        let is_numbered = self.style.is_some_and(|style| style != Style::Bullet);
        let is_within = match segment.marker() {
            Some(_) => !self.takes(segment) && segment.indent > self.indent + 3.0,
            None => {
                segment.role.is_none()
                    || segment.is_note
                    || is_numbered && segment.indent >= self.indent
            }
        };
        is_within && !segment.is_definition && !segment.is_heading()
    }

    /// Whether the segment can be the list's next limb.
    fn takes(&self, segment: &Segment) -> bool {
        let is_level = (segment.indent - self.indent).abs() < 6.0;
        match (self.style, segment.marker()) {
            (None, None) => segment.role.is_some() && is_level,
            (Some(style @ (Style::Bullet | Style::Unreadable)), Some(marker)) => {
                marker.style == style && is_level
            }
            (Some(style), Some(marker)) => marker.ordinal(style).is_some_and(|ordinal| {
                (self.ordinal..=self.ordinal + 3).contains(&ordinal) && ordinal > 1
            }),
            _ => false,
        }
    }
}

impl Item {
    /// Reads the item that starts at `start`, within the lists that are `open`.
    fn read(segments: &[Segment], start: usize, open: &mut Vec<List>) -> Self {
        let mut item = Self { segments: start..start + 1, limbs: Vec::new() };
        while let Some(next) = segments.get(item.segments.end) {
            let last = &segments[item.segments.end - 1];
            let is_apart = next.is_definition
                || next.part.is_some()
                || next.is_note != last.is_note
                || next.role == Some(Role::Label) && next.is_heading();
            let is_sibling = open.iter().any(|list| list.takes(next)) && !starts_roman(last, next);
            // "The duties are the following. (a) to pay" has only the wrong stop.
            let is_limb =
                next.marker().is_some_and(|marker| marker.is_first() && !marker.is_clause_number())
                    && words::starts_lower(next.text)
                    && next.role.is_some();
            if last.ending == Ending::Stop && !is_limb || is_apart || is_sibling {
                break;
            }
            if open.len() < MAX_DEPTH && starts_list(&segments[start], last, next) {
                item.read_limbs(segments, open);
            } else if goes_on(last, next) || is_consequence(&segments[start], last, next) {
                item.segments.end += 1;
                if let Some(limb) = item.limbs.last_mut() {
                    limb.segments.end = item.segments.end;
                }
            } else {
                break;
            }
        }
        item
    }

    fn read_limbs(&mut self, segments: &[Segment], open: &mut Vec<List>) {
        let lead = &segments[self.segments.end - 1];
        let style = segments[self.segments.end].marker().map(|marker| marker.list_style());
        let mut next = Some(self.segments.end);
        while let Some(at) = next {
            let list = List::at(&segments[at], style);
            open.push(list);
            let limb = Self::read(segments, at, open);
            open.pop();
            self.segments.end = limb.segments.end;
            self.limbs.push(limb);
            next = next_limb(segments, self.segments.end, &list, lead);
        }
    }

    fn add(&self, segments: &[Segment], lead: &Lead, passages: &mut Vec<Passage>) {
        let first = &segments[self.segments.start];
        let start = if lead.ranges.is_empty() { first.range.start } else { first.start };
        let span = |end: usize| {
            let words = segments[self.segments.start..end].iter().map(|segment| {
                words::count(segment.text)
                    + words::count(segment.heading.unwrap_or_default())
                    + segment.markers.len()
            });
            (start..segments[end - 1].whole.end, lead.words + words.sum::<usize>())
        };
        let (range, words) = span(self.segments.end);
        let own = self.limbs.first().map(|limb| span(limb.segments.start));
        let Some((own, words)) = own
            .filter(|(_, own)| self.is_interrupted() || words > LONGEST && *own <= LONGEST_LEAD_IN)
        else {
            let range =
                range.start..range.end - segments[self.segments.end - 1].conjunction_length();
            if !range.is_empty() {
                passages.push(Passage {
                    lead_in: lead.ranges.clone(),
                    range,
                    segments: self.segments.clone(),
                    first: lead.first,
                });
            }
            return;
        };
        let mut lead =
            Lead { ranges: [&lead.ranges[..], &[own]].concat(), words, first: lead.first };
        let mut end = self.limbs[0].segments.start;
        for limb in &self.limbs {
            add_passages(&segments[..limb.segments.start], end, passages);
            limb.add(segments, &lead, passages);
            lead.ranges.retain(|range| range.len() <= MAX_REPEATED_BYTES);
            end = limb.segments.end;
        }
    }

    /// Whether other sentences stand between its limbs.
    fn is_interrupted(&self) -> bool {
        self.limbs.windows(2).any(|pair| pair[0].segments.end < pair[1].segments.start)
            || self.limbs.iter().any(Self::is_interrupted)
    }
}

/// The lead-ins above a limb, outermost first.
struct Lead {
    ranges: Vec<Range<usize>>,
    words: usize,
    first: usize,
}

/// "(i)" after a colon starts a list, though it could follow "(h)" in one.
fn starts_roman(last: &Segment, next: &Segment) -> bool {
    last.ending == Ending::Colon && next.marker().is_some_and(|marker| marker.label == "i")
}

/// "If", "Where": what follows depends on it.
fn is_condition(lead: &Segment) -> bool {
    matches!(&*words::bare(words::first(lead.text)), "if" | "where" | "when" | "unless")
}

/// The words after the limbs of a condition may start with a name.
fn is_consequence(first: &Segment, last: &Segment, next: &Segment) -> bool {
    is_condition(first)
        && last.ending == Ending::Limb
        && next.markers.is_empty()
        && next.heading.is_none()
        && next.indent < last.indent
        && !words::is_opener(words::first(next.text))
}

fn starts_list(first: &Segment, last: &Segment, next: &Segment) -> bool {
    let Some(marker) = next.marker() else {
        let is_item = words::starts_lower(next.text)
            || next.ending == Ending::Limb
            || !next.is_strong && needs_lead_in(last, next);
        return last.ending == Ending::Colon && next.role == Some(Role::Body) && is_item;
    };
    let is_above = matches!((first.markers.last().map(|own| own.style), marker.style), (Some(Style::Decimal(own)), Style::Decimal(depth)) if depth <= own && depth > 1);
    let is_heading = next.is_heading()
        && (next.is_strong || marker.is_clause_number() && last.ending != Ending::Colon);
    let may_start =
        marker.is_first() || words::starts_lower(next.text) && last.ending == Ending::Colon;
    may_start
        && !is_above
        && !is_heading
        && marker.style != Style::Article
        && needs_lead_in(last, next)
        && (last.ending == Ending::Colon
            || words::starts_lower(next.text)
            || next.ending == Ending::Limb
            || !last.is_heading() && !words::has_verb(next.text))
}

/// Where the limb after one that ends at `end` starts.
fn next_limb(segments: &[Segment], end: usize, list: &List, lead: &Segment) -> Option<usize> {
    let is_aside = |segment: &&Segment| list.may_hold(segment);
    let at = end + segments[end..].iter().take(MAX_ASIDE).take_while(is_aside).count();
    let next = segments.get(at).filter(|next| {
        list.takes(next) && !next.is_definition && !starts_roman(&segments[at - 1], next)
    })?;
    let last = &segments[end - 1];
    let is_limb = match list.style {
        None => !next.is_strong && (words::starts_lower(next.text) || last.ending == Ending::Limb),
        Some(_) if next.is_heading() && next.is_strong => false,
        Some(_) => at == end && last.ending == Ending::Limb || needs_lead_in(lead, next),
    };
    is_limb.then_some(at)
}

/// False for a whole sentence under a lead-in such as "The parties agree as follows:".
fn needs_lead_in(lead: &Segment, limb: &Segment) -> bool {
    let is_sentence = words::starts_upper(limb.text)
        && matches!(limb.ending, Ending::Stop | Ending::Colon)
        && (limb.heading.is_some() || words::split(limb.text).skip(1).any(words::is_verb))
        && !words::is_verb(words::first(limb.text));
    let last = words::bare(words::last(lead.text.trim_end_matches([':', '-', '–', '—', ' '])));
    let announces =
        lead.text.contains("follow") || lead.text.contains("below") || lead.text.contains("FOLLOW");
    let is_condition = is_condition(lead) && !announces;
    !is_sentence
        || lead.ending == Ending::Colon
            && limb.heading.is_none()
            && (is_condition
                || words::is_verb(&last) && !announces
                || words::is_joining(&last) && last != "that")
}

/// Whether the next paragraph is only more of an unfinished sentence.
fn goes_on(last: &Segment, next: &Segment) -> bool {
    let is_lower = words::starts_lower(next.text) && next.heading.is_none();
    match next.marker() {
        // A list that started within a line goes on in limbs of its own.
        Some(marker) if marker.is_clause_number() => is_lower && last.ending == Ending::Limb,
        Some(_) => {
            is_lower && last.ending != Ending::Colon
                || last.ending == Ending::Limb && next.ending == Ending::Limb
        }
        None => {
            is_lower && (next.role != Some(Role::Cell) || last.ending == Ending::Open)
                || last.text.ends_with(',')
                    && !next.is_heading()
                    && next.role == Some(Role::Body)
                    && !words::is_opener(words::first(next.text))
        }
    }
}
