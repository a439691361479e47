//! Cuts a paragraph into its sentences, each with the numbers and the heading in front of it.

use super::definitions::is_strong_definition;
use super::headings::Opening;
use super::kinds::starts_note;
use super::passages::LONGEST;
use super::{Ending, Marker, Style, ends, is_definition, part_label};
use crate::paragraph::{Paragraph, Role};
use crate::words;

/// "4.1 (a) (i)" has three.
const MAX_MARKERS: usize = 3;

/// A sentence, a limb or a heading.
#[derive(Debug)]
pub struct Segment<'a> {
    pub markers: Vec<Marker<'a>>,
    pub part: Option<&'a str>,
    pub heading: Option<&'a str>,
    /// Empty after a heading on its own line.
    pub text: &'a str,
    pub ending: Ending,
    /// Where its first marker, its text and its end stand in the contract's text.
    pub start: usize,
    pub text_start: usize,
    pub end: usize,
    /// None unless it starts a paragraph.
    pub role: Option<Role>,
    pub indent: f32,
    pub is_strong: bool,
    pub is_definition: bool,
    pub is_note: bool,
}

/// `offset` is where the paragraph stands in the contract's text.
pub fn of(paragraph: &Paragraph, offset: usize) -> impl Iterator<Item = Segment<'_>> {
    let mut cutter = Cutter { paragraph, offset, rest: paragraph.text(), list_end: 0 };
    std::iter::from_fn(move || (!cutter.rest.is_empty()).then(|| cutter.segment()))
}

struct Cutter<'a> {
    paragraph: &'a Paragraph,
    offset: usize,
    rest: &'a str,
    /// The end of a long sentence whose limbs are being cut apart.
    list_end: usize,
}

impl<'a> Cutter<'a> {
    fn segment(&mut self) -> Segment<'a> {
        let (start, role) = (self.at(), (self.at() == 0).then_some(self.paragraph.role));
        let is_in_list = start < self.list_end;
        let markers = take_markers(&mut self.rest, is_in_list);
        let opening =
            Opening { text: self.rest, strong: self.strong(), marker: markers.last().copied() };
        let is_note = starts_note(self.rest);
        let is_definition = role == Some(Role::Definition)
            || is_definition(self.rest)
            || self.at() == 0 && is_strong_definition(self.rest, opening.strong);
        let part = part_label(self.rest).filter(|_| role.is_some() && markers.is_empty());
        let may_have_heading =
            !is_definition && !is_note && !is_in_list && (role.is_some() || !markers.is_empty());
        let heading = match part {
            Some(part) => &self.take(self.rest.len())[part.len()..],
            None if may_have_heading => self.take(heading_length(&opening, role)),
            None => "",
        };
        let text_start = self.at();
        // After a heading, "(a)" starts a clause of its own.
        let text = if !heading.is_empty() && Marker::parse(self.rest).is_some() {
            ""
        } else {
            self.take_sentence()
        };
        let so_far = self.paragraph.text()[..self.at()].trim_end();
        self.rest = self.rest.trim_start();
        let [start, text_start, end] = [start, text_start, so_far.len()].map(|at| self.place(at));
        Segment {
            markers,
            part,
            heading: Some(heading.trim_matches(['.', ':', '-', '–', '—', ' ', '\t']))
                .filter(|heading| !heading.is_empty()),
            text,
            ending: Ending::of(if text.is_empty() { so_far } else { text }),
            start,
            text_start,
            end,
            role,
            indent: self.paragraph.indent,
            is_strong: opening.strong > 0 || role == Some(Role::Heading),
            is_definition,
            is_note,
        }
    }

    fn at(&self) -> usize {
        self.paragraph.text().len() - self.rest.len()
    }

    /// From a byte of the paragraph to one of the contract's text.
    fn place(&self, at: usize) -> usize {
        self.offset + at.saturating_sub(self.paragraph.picture_length())
    }

    /// How many of the next bytes are bold, italic or underlined.
    fn strong(&self) -> usize {
        let strong = &self.paragraph.styled.strong;
        if strong.start <= self.at() + 1 { strong.end.saturating_sub(self.at()) } else { 0 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// The next sentence, or the next limb of a long one.
    fn take_sentence(&mut self) -> &'a str {
        if self.at() >= self.list_end {
            let length = sentence_length(self.rest);
            if words::count(&self.rest[..length]) <= LONGEST {
                return self.take(length);
            }
            self.list_end = self.at() + length;
        }
        self.take(limb_length(&self.rest[..self.list_end - self.at()]))
    }
}

fn take_markers<'a>(rest: &mut &'a str, is_in_list: bool) -> Vec<Marker<'a>> {
    let mut markers: Vec<Marker> = Vec::new();
    while markers.len() < MAX_MARKERS
        && let Some(marker) = Marker::parse(rest)
        && (markers.is_empty() || marker.is_first() && marker.style != Style::Unreadable)
        && (is_in_list || !starts_inline_list(&marker, rest))
    {
        markers.push(marker);
        *rest = &rest[marker.length..];
    }
    markers
}

/// In "(i) the Buyer and (ii) the Seller shall", the first marker is part of the sentence.
fn starts_inline_list(marker: &Marker, text: &str) -> bool {
    let second = match marker.label {
        "a" => " (b) ",
        "i" => " (ii) ",
        _ => return false,
    };
    let rest = &text[marker.length..];
    let sentence = &rest[..ends::first_sentence(&rest[..rest.floor_char_boundary(4000)])];
    text.starts_with('(')
        && !text[..marker.length].ends_with('\t')
        && !words::is_opener(words::first(rest))
        && sentence.contains(second)
        && !sentence.contains(&format!(" ({}) ", marker.label))
}

fn heading_length(opening: &Opening, role: Option<Role>) -> usize {
    let is_short = words::at_most(opening.text, 16);
    if is_short
        && (role == Some(Role::Heading)
            || role == Some(Role::Label)
                && words::starts_upper(opening.text)
                && Ending::of(opening.text) != Ending::Limb
                && !(words::has_verb(opening.text) && Ending::of(opening.text) != Ending::Open))
    {
        return opening.text.len();
    }
    let run_in = opening.run_in().filter(|&length| {
        !is_short || words::has_verb(&opening.text[length..]) || !opening.is_heading()
    });
    run_in.unwrap_or(if opening.is_heading() { opening.text.len() } else { 0 })
}

/// Up to the next "(a)" after a colon, or "(b)" after a semicolon.
fn limb_length(sentence: &str) -> usize {
    let end = sentence.match_indices([':', ';']).find_map(|(at, mark)| {
        let after = &sentence[at + 1..];
        let next = [" and ", " or ", " "].iter().find_map(|gap| after.strip_prefix(gap))?;
        let marker = Marker::parse(next).filter(|marker| !marker.is_clause_number())?;
        (marker.is_first() == (mark == ":")).then_some(sentence.len() - next.len() - 1)
    });
    end.unwrap_or(sentence.len())
}

/// A note in square brackets ends with them.
fn sentence_length(text: &str) -> usize {
    let length = ends::first_sentence(text);
    let close = starts_note(text).then(|| text[..length].rfind("] ")).flatten();
    close
        .filter(|&close| {
            text.starts_with('[')
                && text[..close].matches('[').count() == text[..=close].matches(']').count()
        })
        .map_or(length, |close| close + 1)
}

impl Segment<'_> {
    pub fn marker(&self) -> Option<&Marker<'_>> {
        self.markers.first()
    }

    /// That of the " and" in "; and", which leads nowhere once the next limb is a clause of its own.
    pub fn conjunction_length(&self) -> usize {
        let last = words::last(self.text);
        let has_one = self.ending == Ending::Limb
            && last.ends_with(char::is_alphabetic)
            && last.len() < self.text.len();
        if has_one { last.len() + 1 } else { 0 }
    }

    pub fn is_heading(&self) -> bool {
        self.text.is_empty()
    }
}
