//! The part, the section and the heading that are in force.

use super::segments::Segment;
use super::{Marker, Style};
use crate::words;

/// The depth of "(a)", below that of any decimal number.
const LETTERED: u8 = 10;

#[derive(Default)]
pub struct Outline<'a> {
    part: Option<&'a str>,
    /// The clause number, then any letters under it.
    numbers: Vec<Marker<'a>>,
    /// Each with the depth of its number, or 0 if it has none. The last is the nearest.
    headings: Vec<(u8, &'a str)>,
    has_text: bool,
}

impl<'a> Outline<'a> {
    pub fn enter(&mut self, segments: &[Segment<'a>], index: usize) {
        let segment = &segments[index];
        if segment.is_note {
            return;
        }
        if segment.part.is_some() && self.starts_part(segments, index) {
            *self = Self { part: segment.part, has_text: self.has_text, ..Self::default() };
        }
        let depth = segment.markers.iter().filter_map(|marker| self.number(marker, segment)).last();
        // "ARTICLE 5" may have its heading on the next line.
        let bare_number = index
            .checked_sub(1)
            .map(|last| &segments[last])
            .filter(|last| last.is_heading() && last.heading.is_none() && !last.markers.is_empty());
        let depth = depth.or(bare_number.map(|_| self.depth()));
        if let Some(heading) = segment.heading {
            let depth = depth.unwrap_or(if segment.is_heading() { 0 } else { LETTERED });
            if segment.is_heading()
                && depth == 0
                && (segment.is_strong
                    || words::is_upper(heading)
                    || self.numbers.first().is_none_or(|number| number.style != Style::Decimal(1)))
            {
                self.numbers.clear();
            }
            self.headings.retain(|&(other, _)| {
                other != depth && (other > 0 || !segment.is_heading() || depth > LETTERED)
            });
            self.headings.push((depth, heading));
        } else if segment.role.is_some() && segment.markers.is_empty() {
            self.headings.retain(|&(depth, _)| depth != LETTERED);
        }
        self.has_text |= words::count(segment.text) > 20;
    }

    /// Neither a list of the schedules nor a filing's "Exhibit 10.1" starts one.
    fn starts_part(&self, segments: &[Segment], index: usize) -> bool {
        let noun = |index: usize| Some(words::bare(words::first(segments.get(index)?.part?)));
        let is_listed = [index.wrapping_sub(1), index + 1].into_iter().any(|other| {
            noun(other) == noun(index) && segments[other].part != segments[index].part
        });
        !is_listed && (self.has_text || noun(index).is_none_or(|noun| noun != "exhibit"))
    }

    /// Takes in a marker, and gives its depth if it numbers anything.
    fn number(&mut self, marker: &Marker<'a>, segment: &Segment) -> Option<u8> {
        let follows = |open: &Marker| {
            marker
                .ordinal(open.style)
                .zip(open.ordinal(open.style))
                .is_some_and(|(new, old)| new == old + 1)
        };
        // In a contract without digits, "IV." numbers an article.
        let is_article = marker.ordinal(Style::Roman { upper: true }).is_some()
            && segment.is_heading()
            && !self
                .numbers
                .iter()
                .any(|open| matches!(open.style, Style::Letter { .. }) && follows(open));
        let (kept, style) = match marker.style {
            Style::Bullet | Style::Unreadable => return None,
            _ if is_article => (0, Style::Article),
            Style::Article | Style::Decimal(_) => (0, marker.style),
            _ => {
                let style = marker.list_style();
                let level =
                    self.numbers.iter().rposition(|open| !open.is_clause_number() && follows(open));
                let level =
                    level.or_else(|| self.numbers.iter().position(|open| open.style == style));
                level
                    .map_or((self.numbers.len(), style), |level| (level, self.numbers[level].style))
            }
        };
        self.numbers.truncate(kept);
        self.numbers.push(Marker { style, ..*marker });
        let depth = self.depth();
        self.headings.retain(|&(other, _)| other < depth && other != LETTERED);
        Some(depth)
    }

    fn depth(&self) -> u8 {
        match self.numbers.last().map(|number| number.style) {
            Some(Style::Article) => 1,
            Some(Style::Decimal(depth)) => 1 + depth,
            _ => LETTERED + self.numbers.len() as u8,
        }
    }

    pub fn part(&self) -> Option<String> {
        self.part.map(|part| part.replace('\t', " "))
    }

    /// "3.2", "3.2(a)", or "A" for a recital.
    pub fn section(&self) -> Option<String> {
        let (first, rest) = self.numbers.split_first()?;
        Some(
            rest.iter()
                .fold(first.label.to_owned(), |section, number| section + "(" + number.label + ")"),
        )
    }

    pub fn heading(&self) -> Option<String> {
        self.headings.last().map(|(_, heading)| heading.replace('\t', " "))
    }
}
