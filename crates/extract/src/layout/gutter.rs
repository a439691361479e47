//! Finds a strip of white that parts some consecutive rows into two sides.

use std::ops::Range;

use clausekit_pdf::Rule;

use super::{Piece, Row};
use crate::drafting::Marker;

/// In ems.
const NARROWEST: f32 = 0.6;
/// White this tall, in ems, ends columns.
const TALLEST_GAP: f32 = 5.0;
const MAX_TRIED: usize = 200;

pub struct Gutter {
    pub rows: Range<usize>,
    pub left: f32,
    pub right: f32,
}

impl Gutter {
    /// The gutter that parts the most rows.
    pub fn longest(rows: &[Row], rules: &[Rule]) -> Option<Self> {
        let mut tried: Vec<Self> = Vec::new();
        for seed in 0..rows.len() {
            for (left, right) in gaps(rows, seed) {
                let is_same = |known: &Self| {
                    known.rows.contains(&seed) && left <= known.left && known.right <= right
                };
                if tried.len() < MAX_TRIED && !tried.iter().any(is_same) {
                    tried.push(Self { rows: seed..seed + 1, left, right }.grown(rows));
                }
            }
        }
        tried.retain(|gutter| gutter.is_real(rows, rules));
        // The white after a column's clause numbers can be as long as the gutter before them.
        let parted = |gutter: &Self| {
            rows[gutter.rows.clone()]
                .iter()
                .filter(|row| gutter.sides(row).0.last().is_none_or(is_text))
                .count()
        };
        tried.into_iter().rev().max_by_key(parted)
    }

    pub fn middle(&self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// A row's pieces on the left and on the right.
    pub fn sides<'a>(&self, row: &'a Row) -> (&'a [Piece], &'a [Piece]) {
        row.pieces.split_at(row.pieces.partition_point(|piece| piece.left < self.middle()))
    }

    fn grown(mut self, rows: &[Row]) -> Self {
        let are_near = |above: &Row, below: &Row| below.y - above.y < TALLEST_GAP * below.size;
        while rows
            .get(self.rows.end)
            .is_some_and(|row| are_near(&rows[self.rows.end - 1], row) && self.narrow(row))
        {
            self.rows.end += 1;
        }
        while self.rows.start > 0
            && are_near(&rows[self.rows.start - 1], &rows[self.rows.start])
            && self.narrow(&rows[self.rows.start - 1])
        {
            self.rows.start -= 1;
        }
        self
    }

    /// Shrinks to the widest part that the row leaves white, if that is wide enough.
    fn narrow(&mut self, row: &Row) -> bool {
        let lefts = std::iter::once(f32::MIN).chain(row.pieces.iter().map(|piece| piece.right));
        let rights = row.pieces.iter().map(|piece| piece.left).chain([f32::MAX]);
        let gaps =
            lefts.zip(rights).map(|(left, right)| (left.max(self.left), right.min(self.right)));
        let widest = gaps.max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        let widest = widest.filter(|(left, right)| right - left >= NARROWEST * row.size);
        widest.inspect(|&gap| (self.left, self.right) = gap).is_some()
    }

    /// The spaces of justified text line up by chance too, but they are narrow and not for long.
    fn is_real(&self, rows: &[Row], rules: &[Rule]) -> bool {
        let rows = &rows[self.rows.clone()];
        let (mut both, mut wide, mut starts) = (0, 0, Vec::new());
        for row in rows {
            let (left, right) = self.sides(row);
            starts.extend(right.first().map(|piece| piece.left));
            if let Some((left, right)) =
                left.last().filter(|piece| is_text(piece)).zip(right.first())
            {
                both += 1;
                wide += usize::from(right.left - left.right >= 1.9 * row.size);
            }
        }
        starts.sort_by(f32::total_cmp);
        let aligned = starts.windows(2).filter(|pair| pair[1] - pair[0] < 1.0).count();
        let is_aligned = aligned > 0 && 2 * aligned + 1 >= starts.len();
        let (top, bottom) = (rows[0].y, rows[rows.len() - 1].y);
        let is_ruled = || {
            rules.iter().any(|rule| {
                !rule.is_horizontal()
                    && (self.left..self.right).contains(&rule.left)
                    && rule.top < bottom
                    && rule.bottom > top
            })
        };
        // A label starts afresh; a sentence that runs across the gap does not.
        let is_label = |row: &Row| {
            self.sides(row).0.iter().any(is_text)
                && !crate::words::starts_lower(&row.pieces[0].styled.text)
        };
        let beside = rows.iter().filter(|row| !self.sides(row).1.is_empty() || both == 0);
        let is_table =
            beside.take(if (1..=2).contains(&both) { 1 } else { usize::MAX }).any(is_label)
                || both > 0 && rows.len() >= both + 4 && rows.iter().any(is_label);
        let is_wide = 2 * wide >= both || starts.len() >= 2 * both + 2;
        rows.len() > 1
            && (is_aligned && (is_table && is_wide || both >= 7) || is_table && is_ruled())
    }
}

/// The gaps in a row, and that between it and the next if they stand side by side.
fn gaps(rows: &[Row], index: usize) -> impl Iterator<Item = (f32, f32)> {
    let row = &rows[index];
    let within = row
        .pieces
        .windows(2)
        .filter(|pair| is_text(&pair[0]))
        .map(|pair| (pair[0].right, pair[1].left));
    let beside = rows.get(index + 1).filter(|next| next.y - row.y < row.size);
    let between = beside.map(|next| (row.right().min(next.right()), row.left().max(next.left())));
    within.chain(between).filter(|(left, right)| right - left >= NARROWEST * row.size)
}

/// The gap after a clause number is a hanging indent.
fn is_text(piece: &Piece) -> bool {
    !Marker::is_alone(&piece.styled.text)
}
