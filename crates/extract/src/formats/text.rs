//! A text file's paragraphs. Its lines are set in a typewriter's grid, and laid out like a PDF's.

use crate::layout::{self, Piece, Row};
use crate::paragraph::{Anchor, Paragraph, Role, Styled};
use crate::{Pages, words};

const SIZE: f32 = 10.0;
const COLUMN: f32 = 0.5 * SIZE;
const LINE: f32 = 1.2 * SIZE;

/// A form feed ends a page.
pub fn paragraphs(text: &str) -> (Vec<Paragraph>, Pages) {
    let (mut rows, mut source, mut page, mut y) = (Vec::new(), 0, 1, 0.0);
    for line in text.split_inclusive(['\n', '\r', '\x0c', '\u{2028}', '\u{2029}']) {
        rows.extend(piece(line, y).and_then(|piece| Row::new(vec![piece], page, source)));
        source += line.len();
        if line.ends_with('\x0c') {
            (page, y) = (page + 1, 0.0);
        } else if !(line.ends_with('\r') && text[source..].starts_with('\n')) {
            y += LINE;
        }
    }
    (layout::of_typed_rows(rows), count_pages(text))
}

/// A paragraph of each page, as it is.
pub fn pages(text: &str) -> (Vec<Paragraph>, Pages) {
    let paragraphs = text.split('\x0c').zip(1..).filter_map(|(text, page)| {
        let mut styled = Styled::default();
        styled.push_raw(text, false);
        let anchors = vec![Anchor { page, ..Anchor::default() }];
        Some(Paragraph { anchors, ..Paragraph::new(styled, 0.0, Role::Body)? })
    });
    (paragraphs.collect(), count_pages(text))
}

fn count_pages(text: &str) -> Pages {
    let count = text.contains('\x0c').then(|| text.trim_end().split('\x0c').count() as u32);
    Pages { count, ..Pages::default() }
}

fn piece(line: &str, y: f32) -> Option<Piece> {
    let content = line.trim_matches(words::is_blank);
    if content.is_empty() {
        return None;
    }
    let width = |text: &str| {
        text.chars().map(|c| if c == '\t' { 4.0 * COLUMN } else { COLUMN }).sum::<f32>()
    };
    let indent = &line[..line.len() - line.trim_start().len()];
    let mut styled = Styled::default();
    // After a number two spaces are a tab; elsewhere they may only fill out the line.
    let (number, rest) = content.split_at(words::first(content).len());
    styled.push_raw(number, false);
    if rest.starts_with("  ") {
        styled.push_raw("\t", false);
    }
    for (index, stretch) in rest.split("     ").enumerate() {
        styled.push_raw(if index > 0 { "\t" } else { "" }, false);
        styled.push_raw(stretch, false);
    }
    Some(Piece {
        styled,
        left: width(indent),
        right: width(indent) + width(content),
        y,
        size: SIZE,
    })
}
