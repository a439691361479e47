//! From words on pages to paragraphs: `rows`, less the `furniture`, in the order of their
//! `columns`, joined into `paragraphs`.

mod breaks;
mod columns;
mod erasures;
mod footnotes;
mod furniture;
mod gutter;
mod paragraphs;
mod rows;
mod stamps;

use std::ops::Range;

use clausekit_pdf::Page;
use rayon::prelude::*;

use crate::paragraph::{Anchor, Paragraph, Styled};

/// Words with no wide gap between them.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub styled: Styled,
    pub left: f32,
    pub right: f32,
    /// Its own baseline and size: the lines of two columns may be only nearly level.
    pub y: f32,
    pub size: f32,
}

/// All that stands on one baseline of a page, from left to right. Never empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub pieces: Vec<Piece>,
    pub y: f32,
    pub size: f32,
    pub page: u32,
    /// Where a text file has it.
    pub source: usize,
}

/// A row of one column or cell.
#[derive(Debug)]
struct Line {
    styled: Styled,
    left: f32,
    right: f32,
    /// The right edge of its column.
    margin: f32,
    y: f32,
    size: f32,
    start: Start,
    anchor: Anchor,
    is_footnote: bool,
}

/// How a line follows the one before it in reading order.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    Below,
    /// In another column or on another page.
    Elsewhere,
    Cell,
    /// A short cell that names the next.
    Label,
}

pub fn of_pages(pages: Vec<Page>) -> Vec<Paragraph> {
    let (rows, rules): (Vec<_>, Vec<_>) = (pages.into_par_iter().enumerate())
        .map(|(index, page)| (rows::of(page.words, index as u32 + 1), page.rules))
        .unzip();
    let usual_size =
        quantile(&mut Vec::from_iter(rows.iter().flatten().step_by(3).map(|row| row.size)), 0.5);
    let lines = furniture::remove(rows, false).zip(rules).map(|(stretches, rules)| {
        let mut lines =
            Vec::from_iter(stretches.into_iter().flat_map(|rows| columns::order(rows, &rules)));
        erasures::close_up(&mut lines);
        footnotes::mark(&mut lines, usual_size);
        lines
    });
    let lines: Vec<_> = lines.collect();
    let paragraphs = paragraphs::join(&footnotes::postpone(&lines));
    lines.into_par_iter().for_each(drop);
    paragraphs
}

/// For rows of a text file, which have no columns or sizes.
pub fn of_typed_rows(rows: Vec<Row>) -> Vec<Paragraph> {
    /// Lines that are shorter or longer were not wrapped: each is a paragraph.
    const WRAPPED: Range<f32> = 200.0..700.0;
    let mut rights =
        Vec::from_iter(rows.iter().map(Row::right).filter(|&right| right > WRAPPED.start));
    let margin = Some(quantile(&mut rights, 0.8)).filter(|margin| WRAPPED.contains(margin));
    let lines = furniture::remove(vec![rows], true).flatten().flat_map_iter(|rows| {
        let starts = std::iter::once(Start::Elsewhere).chain(std::iter::repeat(Start::Below));
        rows.into_iter()
            .zip(starts)
            .map(|(row, start)| row.into_line(margin.unwrap_or(f32::INFINITY), start))
    });
    paragraphs::join(&Vec::from_iter(&lines.collect::<Vec<_>>()))
}

impl Row {
    /// On the baseline of its widest piece. None without pieces.
    pub fn new(pieces: Vec<Piece>, page: u32, source: usize) -> Option<Self> {
        let &Piece { y, size, .. } =
            pieces.iter().max_by(|a, b| (a.right - a.left).total_cmp(&(b.right - b.left)))?;
        Some(Self { pieces, y, size, page, source })
    }
    fn left(&self) -> f32 {
        self.pieces[0].left
    }

    fn right(&self) -> f32 {
        self.pieces[self.pieces.len() - 1].right
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().map(|piece| piece.styled.text.as_str())
    }

    fn into_line(self, margin: f32, start: Start) -> Line {
        let (left, right) = (self.left(), self.right());
        let Self { pieces, y, size, page, source } = self;
        let joined = pieces
            .into_iter()
            .filter(|piece| piece.styled.text != erasures::ERASED)
            .reduce(|mut line, piece| {
                let is_tab =
                    piece.left - line.right > 2.0 * size || !line.styled.text.contains([' ', '\t']);
                line.styled.text.push(if is_tab { '\t' } else { ' ' });
                line.styled.append(&piece.styled);
                Piece { right: piece.right, ..line }
            });
        let (styled, anchor) = (joined.unwrap_or_default().styled, Anchor { at: 0, page, source });
        Line { styled, left, right, margin, y, size, start, anchor, is_footnote: false }
    }
}

impl Line {
    fn text(&self) -> &str {
        &self.styled.text
    }
}

/// 0 if there are no values.
fn quantile(values: &mut [f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}
