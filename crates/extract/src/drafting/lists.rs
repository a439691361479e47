//! Reads a sentence's limbs, and theirs, as a tree.

use std::ops::Range;

use super::limbs::{
    ends_between, goes_on, is_consequence, needs_lead_in, starts_list, starts_roman,
};
use super::segments::Segment;
use super::{Ending, Style};
use crate::words;

const MAX_DEPTH: usize = 8;
/// How many sentences may stand between two limbs.
const MAX_ASIDE: usize = 20;

/// A sentence or a limb, with the limbs under it.
pub struct Item {
    pub segments: Range<usize>,
    pub limbs: Vec<Item>,
}

/// A list that is being read.
#[derive(Clone, Copy)]
struct List {
    /// None when its limbs are only paragraphs.
    style: Option<Style>,
    ordinal: u32,
    indent: f32,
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
    /// Reads the sentence that starts at `start`.
    pub fn at(segments: &[Segment], start: usize) -> Self {
        let segment = &segments[start];
        let own = segment.markers.last().map(|marker| List::at(segment, Some(marker.style)));
        Self::read(segments, start, &mut Vec::from_iter(own))
    }

    /// Reads the item that starts at `start`, within the lists that are `open`.
    fn read(segments: &[Segment], start: usize, open: &mut Vec<List>) -> Self {
        let mut item = Self { segments: start..start + 1, limbs: Vec::new() };
        while let Some(next) = segments.get(item.segments.end) {
            let last = &segments[item.segments.end - 1];
            let is_sibling = open.iter().any(|list| list.takes(next)) && !starts_roman(last, next);
            if is_sibling || ends_between(last, next) {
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

    /// Whether other sentences stand between its limbs.
    pub fn is_interrupted(&self) -> bool {
        self.limbs.windows(2).any(|pair| pair[0].segments.end < pair[1].segments.start)
            || self.limbs.iter().any(Self::is_interrupted)
    }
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
