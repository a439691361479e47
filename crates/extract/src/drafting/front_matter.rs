//! Tables of contents, whose entries would pass for clauses and headings.

use itertools::Itertools;

use super::{Ending, Marker};
use crate::paragraph::Paragraph;
use crate::words;

const MAX_TABLES: usize = 100;
const MAX_ENTRIES: usize = 2000;

/// Whether a row of dots leads to a page number.
pub fn is_contents_entry(text: &str) -> bool {
    let before = before_page_number(text).unwrap_or_default().trim_end();
    ["....", ". . .", "……", "…..", "____"].iter().any(|leader| before.ends_with(leader))
}

fn before_page_number(text: &str) -> Option<&str> {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let before =
        if before.len() == text.len() { text.trim_end_matches(['i', 'v', 'x']) } else { before };
    ((1..=3).contains(&(text.len() - before.len()))
        && (before.is_empty() || before.ends_with([' ', '\t', '.', '…', '_'])))
    .then_some(before)
}

pub fn without_contents(mut paragraphs: Vec<Paragraph>) -> Vec<Paragraph> {
    let mut is_contents = Vec::from_iter(
        paragraphs
            .iter()
            .map(|paragraph| paragraph.text().len() < 400 && is_contents_entry(paragraph.text())),
    );
    let is_title = |paragraph: &Paragraph| {
        let text = paragraph.text().trim_end_matches(':');
        ["contents", "table of contents", "index"]
            .iter()
            .any(|title| text.eq_ignore_ascii_case(title))
    };
    for index in paragraphs.iter().positions(is_title).take(MAX_TABLES) {
        is_contents[index..=index + entries(&paragraphs[index + 1..])].fill(true);
    }
    let mut is_contents = is_contents.into_iter();
    paragraphs.retain(|_| is_contents.next() == Some(false));
    paragraphs
}

/// How many paragraphs after the title are entries: up to the last with a page number before any prose.
fn entries(paragraphs: &[Paragraph]) -> usize {
    let is_prose = |text: &str| {
        words::count(text) > 12 && words::has_verb(text) && before_page_number(text).is_none()
            || Ending::of(text) == Ending::Stop && words::count(text) > 8
    };
    let entries =
        paragraphs.iter().map(Paragraph::text).take(MAX_ENTRIES).take_while(|text| !is_prose(text));
    // "Article 1" and "Schedule 1" end in a number too.
    let has_page = |text: &&str| {
        before_page_number(text).is_some_and(|before| !words::is_reference(words::last(before)))
            && Marker::parse(text)
                .is_none_or(|marker| marker.length < text.len() || !text.contains('.'))
    };
    Vec::from_iter(entries).iter().rposition(has_page).map_or(0, |last| last + 1)
}
