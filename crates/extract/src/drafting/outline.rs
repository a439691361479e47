//! The part, the section and the heading that are in force.

use super::segments::Segment;
use super::{Marker, Style};
use crate::words;

/// How many segments ahead the next clause number is looked for.
const LOOK_AHEAD: usize = 200;

#[derive(Default)]
pub struct Outline<'a> {
    part: Option<&'a str>,
    /// The clause number, then any letters under it, each with its indent.
    numbers: Vec<(Marker<'a>, f32)>,
    /// The last is the nearest.
    headings: Vec<(Scope, &'a str)>,
    /// How many of the numbers the current list of definitions stands under.
    over_definitions: Option<usize>,
    has_text: bool,
}

/// How far a heading reaches. A number ends every scope that is not less than its own.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    /// It has no number, and stands over numbered clauses.
    Clauses,
    /// That of a number of this depth.
    Number(usize),
    /// It has no number, and stands over plain paragraphs.
    Paragraphs,
    /// It runs in to a paragraph without a number.
    Paragraph,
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
        if segment.role.is_some() || !segment.markers.is_empty() {
            self.headings.retain(|&(scope, _)| scope != Scope::Paragraph);
        }
        if segment.role.is_some() && segment.markers.is_empty() {
            self.leave_limbs(segment);
        }
        let numbers = segment
            .markers
            .iter()
            .filter(|marker| !matches!(marker.style, Style::Bullet | Style::Unreadable));
        let is_numbered = numbers.map(|marker| self.number(marker, segment)).count() > 0;
        // "ARTICLE 5" may have its heading on the next line.
        let is_bare = |last: &Segment| {
            last.is_heading() && last.heading.is_none() && !last.markers.is_empty()
        };
        match segment.heading {
            Some(heading) if is_numbered || segments[..index].last().is_some_and(is_bare) => {
                self.headings
                    .retain(|&(scope, _)| scope != Scope::Clauses || !segment.is_heading());
                self.headings.push((self.scope(), heading));
            }
            Some(heading) if segment.is_heading() => {
                self.enter_unnumbered(heading, &segments[index + 1..])
            }
            Some(heading) => self.headings.push((Scope::Paragraph, heading)),
            None => {}
        }
        self.has_text = self.has_text || words::count(segment.text) > 20;
    }

    /// Neither a list of the schedules nor a filing's "Exhibit 10.1" starts one.
    fn starts_part(&self, segments: &[Segment], index: usize) -> bool {
        let noun = |index: usize| Some(words::bare(words::first(segments.get(index)?.part?)));
        let is_like = |other: usize| {
            noun(other) == noun(index) && segments[other].part != segments[index].part
        };
        !is_like(index.wrapping_sub(1))
            && !is_like(index + 1)
            && (self.has_text || noun(index).is_none_or(|noun| noun != "exhibit"))
    }

    /// A plain paragraph is not under the limbs that are indented as far as it is.
    fn leave_limbs(&mut self, paragraph: &Segment) {
        let kept = paragraph
            .is_definition
            .then(|| *self.over_definitions.get_or_insert(self.numbers.len()));
        while let Some((number, indent)) = self.numbers.last()
            && !number.is_clause_number()
            && kept.map_or(paragraph.indent < indent + 1.0, |kept| self.numbers.len() > kept)
        {
            let left = self.scope();
            self.headings.retain(|&(scope, _)| scope != left);
            self.numbers.pop();
        }
    }

    fn enter_unnumbered(&mut self, heading: &'a str, rest: &[Segment]) {
        let next_number = |segment: &Segment| {
            segment.marker().filter(|marker| marker.is_clause_number()).map(top_number)
        };
        let rest = &rest[..rest.len().min(LOOK_AHEAD)];
        let is_over_clauses = rest
            .iter()
            .find(|next| !next.is_heading() || !next.markers.is_empty())
            .and_then(next_number)
            .is_some();
        // It is a subheading if the clause has a heading of its own, and the numbers go on after it.
        let has_heading = self.headings.iter().any(|(scope, _)| matches!(scope, Scope::Number(_)));
        let next = rest.iter().find_map(next_number);
        let goes_on = self
            .numbers
            .first()
            .zip(next)
            .is_some_and(|((number, _), next)| next >= top_number(number) && next > 1);
        if !(has_heading && goes_on) {
            self.numbers.clear();
            self.headings.clear();
        }
        self.headings.retain(|(scope, _)| matches!(scope, Scope::Number(_)));
        self.headings
            .push((if is_over_clauses { Scope::Clauses } else { Scope::Paragraphs }, heading));
    }

    fn number(&mut self, marker: &Marker<'a>, segment: &Segment) {
        let follows = |open: &Marker| {
            marker
                .ordinal(open.style)
                .zip(open.ordinal(open.style))
                .is_some_and(|(new, old)| new == old + 1)
        };
        let open = || self.numbers.iter().map(|(number, _)| number);
        // In a contract without digits, "IV." numbers an article.
        let is_article = marker.ordinal(Style::Roman { upper: true }).is_some()
            && segment.is_heading()
            && !open().any(|open| matches!(open.style, Style::Letter { .. }) && follows(open));
        let (kept, style) = match marker.style {
            _ if is_article => (0, Style::Article),
            Style::Decimal(1) if self.is_item(marker, segment) => {
                (open().take_while(|open| open.style != Style::Bracketed).count(), Style::Bracketed)
            }
            Style::Article | Style::Decimal(_) => (0, marker.style),
            _ => {
                let style = marker.list_style();
                let level = open().rposition(|open| !open.is_clause_number() && follows(open));
                let level = level.or_else(|| open().position(|open| open.style == style));
                level.map_or((self.numbers.len(), style), |level| {
                    (level, self.numbers[level].0.style)
                })
            }
        };
        self.numbers.truncate(kept);
        self.over_definitions = self.over_definitions.filter(|&count| count <= kept);
        self.numbers.push((Marker { style, ..*marker }, segment.indent));
        let ended = self.scope();
        let ends_subheading = matches!(style, Style::Article | Style::Decimal(_));
        self.headings
            .retain(|&(scope, _)| scope < ended || scope == Scope::Paragraphs && !ends_subheading);
    }

    /// Whether "1." or "2." counts the items under a later clause, not the clauses themselves.
    fn is_item(&self, marker: &Marker, segment: &Segment) -> bool {
        let Some((clause, indent)) =
            self.numbers.first().filter(|(first, _)| first.is_clause_number())
        else {
            return false;
        };
        let (value, top) = (top_number(marker), top_number(clause));
        let follows_item = self.numbers[1..].iter().any(|(open, at)| {
            open.style == Style::Bracketed
                && top_number(open) + 1 == value
                && (value != top + 1 || segment.indent > indent + 1.0 && segment.indent >= at - 1.0)
        });
        !segment.is_heading()
            && (follows_item || value == 1 && top >= 1 && clause.style != Style::Article)
    }

    fn scope(&self) -> Scope {
        Scope::Number(match self.numbers.last().map(|(number, _)| number.style) {
            Some(Style::Article) => 0,
            Some(Style::Decimal(depth)) => depth.into(),
            _ => 10 + self.numbers.len(),
        })
    }

    pub fn part(&self) -> Option<String> {
        self.part.map(|part| part.replace('\t', " "))
    }

    /// "3.2", "3.2(a)", or "A" for a recital.
    pub fn section(&self) -> Option<String> {
        let ((first, _), rest) = self.numbers.split_first()?;
        let first =
            first.label.chars().filter(|&c| c != ' ').map(|c| if c == ',' { '.' } else { c });
        Some(rest.iter().fold(first.collect(), |section: String, (number, _)| {
            section + "(" + number.label + ")"
        }))
    }

    pub fn heading(&self) -> Option<String> {
        self.headings.last().map(|(_, heading)| heading.replace('\t', " "))
    }
}

/// The 3 of "3.2" or of "III".
fn top_number(marker: &Marker) -> u32 {
    let digits = marker.label.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    digits.parse().ok().or_else(|| super::marker::roman_value(marker.label)).unwrap_or(0)
}
