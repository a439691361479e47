//! The path operators, for the rules that they paint and the box that they clip to.

use hayro::kurbo::{Point, Rect};

use super::State;
use crate::canvas::Canvas;
use crate::lexer::Operands;

/// A path with more pieces is a drawing, and the rest of them are not rules.
const MAX_PIECES: usize = 10_000;

/// In the page's coordinates.
#[derive(Default)]
pub struct Path {
    /// The box of each subpath, which a fill paints.
    areas: Vec<Rect>,
    /// The box of each straight line, which a stroke paints.
    lines: Vec<Rect>,
    point: Point,
    clips: bool,
}

impl Path {
    pub fn apply(
        &mut self,
        operator: &[u8],
        operands: &Operands,
        state: &mut State,
        canvas: &mut Canvas,
    ) {
        match (operator, &operands.numbers[..]) {
            (b"m", &[.., x, y]) => self.move_to(state.transform * Point::new(x, y)),
            (b"l", &[.., x, y]) => self.line_to(state.transform * Point::new(x, y)),
            (b"c" | b"v" | b"y", &[.., x, y]) => {
                canvas.curves += 1;
                self.reach(state.transform * Point::new(x, y));
            }
            (b"re", &[.., x, y, width, height]) => {
                self.move_to(state.transform * Point::new(x, y));
                for corner in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                    self.line_to(state.transform * Point::from(corner));
                }
            }
            (b"W" | b"W*", _) => self.clips = true,
            (b"f" | b"F" | b"f*", _) => {
                self.areas.iter().for_each(|&area| canvas.shape(area));
                self.end(state);
            }
            (b"S" | b"s" | b"B" | b"B*" | b"b" | b"b*", _) => {
                self.lines.iter().for_each(|&line| canvas.shape(line));
                self.end(state);
            }
            (b"n", _) => self.end(state),
            _ => {}
        }
    }

    fn move_to(&mut self, point: Point) {
        if self.areas.len() < MAX_PIECES {
            self.areas.push(Rect::from_points(point, point));
        }
        self.reach(point);
    }

    fn line_to(&mut self, point: Point) {
        if self.lines.len() < MAX_PIECES {
            self.lines.push(Rect::from_points(self.point, point));
        }
        self.reach(point);
    }

    fn reach(&mut self, point: Point) {
        self.point = point;
        if let Some(area) = self.areas.last_mut() {
            *area = area.union_pt(point);
        }
    }

    fn end(&mut self, state: &mut State) {
        let bounds = self.areas.drain(..).reduce(|a, b| a.union(b));
        if let Some(bounds) = bounds.filter(|_| self.clips) {
            state.clip = state.clip.intersect(bounds);
        }
        self.lines.clear();
        self.clips = false;
    }
}
