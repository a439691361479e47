//! Cuts a paragraph into its sentences, each with the numbers and the heading in front of it.

use std::ops::Range;

use clausekit_pdf::PICTURE;

use super::definitions::is_strong_definition;
use super::headings::Opening;
use super::lists::LONGEST;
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
    /// Where its first marker and its text stand in the contract's text.
    pub start: usize,
    pub range: Range<usize>,
    /// The text with its heading, for when a line that looked like a heading is an item of a list.
    pub whole: Range<usize>,
    /// None unless it starts a paragraph.
    pub role: Option<Role>,
    pub indent: f32,
    pub is_strong: bool,
    pub is_definition: bool,
    pub is_note: bool,
}

/// `offset` is where the paragraph stands in the contract's text.
pub fn of(paragraph: &Paragraph, offset: usize) -> Vec<Segment<'_>> {
    let all = paragraph.text();
    let hidden = all.len() - all.strip_prefix(PICTURE).map_or(all, str::trim_start).len();
    let place = |rest: &str| offset + (all.len() - rest.len()).saturating_sub(hidden);
    let (mut segments, mut rest): (Vec<Segment>, _) = (Vec::new(), all);
    // The end of a long sentence whose limbs are being cut apart.
    let mut list_end = 0;
    while !rest.is_empty() {
        let (start, role) = (place(rest), (rest.len() == all.len()).then_some(paragraph.role));
        let is_in_list = all.len() - rest.len() < list_end;
        let markers = take_markers(&mut rest, is_in_list);
        let at = all.len() - rest.len();
        let strong = &paragraph.styled.strong;
        let strong = if strong.start <= at + 1 { strong.end.saturating_sub(at) } else { 0 };
        let opening = Opening { text: rest, strong, marker: markers.last().copied() };
        let is_definition = role == Some(Role::Definition)
            || is_definition(rest)
            || at == 0 && is_strong_definition(rest, strong);
        let part = part_label(rest).filter(|_| role.is_some() && markers.is_empty());
        let is_note = super::kinds::starts_note(rest);
        let may_have_heading =
            !is_definition && !is_note && at >= list_end && (role.is_some() || !markers.is_empty());
        let length = if part.is_some() {
            rest.len()
        } else if may_have_heading {
            heading_length(&opening, role)
        } else {
            0
        };
        let (whole, heading) = (place(rest), &rest[part.map_or(0, str::len)..length]);
        rest = &rest[length..];
        // After a heading, "(a)" starts a clause of its own.
        let mut length = if length > 0 && Marker::parse(rest).is_some() {
            0
        } else if at < list_end {
            list_end - at
        } else {
            sentence_length(rest)
        };
        if at < list_end || words::count(&rest[..length]) > LONGEST {
            list_end = all.len() - rest.len() + length;
            length = limb_length(&rest[..length]);
        }
        let (text, after) = rest.split_at(length);
        let range = place(rest)..place(after);
        let heading = heading.trim_matches(['.', ':', '-', '–', '—', ' ', '\t']);
        segments.push(Segment {
            markers,
            part,
            heading: Some(heading).filter(|heading| !heading.is_empty()),
            text,
            ending: Ending::of(if text.is_empty() {
                all[..all.len() - after.len()].trim_end()
            } else {
                text
            }),
            start,
            whole: whole..place(&all[all[..all.len() - after.len()].trim_end().len()..]).max(whole),
            range,
            role,
            indent: paragraph.indent,
            is_strong: strong > 0 || role == Some(Role::Heading),
            is_definition,
            is_note,
        });
        rest = after.trim_start();
    }
    segments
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
    let close = super::kinds::starts_note(text).then(|| text[..length].rfind("] ")).flatten();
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
