//! What both readers draw on: it collects glyphs, rules and pictures, and makes words.

use hayro::hayro_interpret::TransformExt;
use hayro::kurbo::{Affine, Point, Rect, Vec2};

use crate::page::{PICTURE, Page, Rule, Word};
use crate::{Keep, annotations, marks};

/// The narrowest gap between words that no space stands in, in ems.
const WORD_GAP: f32 = 0.15;
/// The thickest line that is a rule, in points.
const RULE: f64 = 2.5;
pub const MAX_GLYPHS: usize = 200_000;
/// More rules or pictures than this are a drawing's, and the rest are passed over.
const MAX_SHAPES: usize = 20_000;

/// One character. Its coordinates are those of the page turned so that it is upright.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub c: char,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// Quarter turns clockwise from upright.
    pub turn: u8,
    pub strong: bool,
    pub erased: bool,
}

pub struct Canvas {
    /// From the PDF's coordinates to those of the page as it is shown, from its top left.
    pub transform: Affine,
    pub bounds: Rect,
    pub glyphs: Vec<Glyph>,
    pub curves: usize,
    rules: Vec<Rect>,
    pictures: Vec<Rect>,
}

/// Puts glyphs along one baseline.
pub struct Pen {
    /// A glyph at the start of the baseline.
    start: Glyph,
    /// How far one unit of text space moves along and across the turned page.
    step: (f32, f32),
    clip: Rule,
}

impl Canvas {
    pub fn new(page: &hayro_syntax::page::Page) -> Self {
        let (width, height) = page.render_dimensions();
        Self {
            transform: page.initial_transform(true).to_kurbo(),
            bounds: Rect::new(0.0, 0.0, width.into(), height.into()),
            glyphs: Vec::with_capacity(4096),
            curves: 0,
            rules: Vec::new(),
            pictures: Vec::new(),
        }
    }

    /// `matrix` leads from text space to the page. Slanting text, a watermark's, gets no pen.
    pub fn pen(&self, matrix: Affine, size: f64, strong: bool, clip: Rect) -> Option<Pen> {
        let [a, b, c, d, x, y] = matrix.as_coeffs();
        let forward = Vec2::new(a, b) * size.signum();
        let turn = match (forward.x.abs() > forward.y.abs(), forward.x > 0.0, forward.y > 0.0) {
            (true, true, _) => 0,
            (false, _, true) => 1,
            (true, false, _) => 2,
            (false, _, false) => 3,
        };
        let origin = self.turned(Point::new(x, y), turn);
        let step = self.turned(Point::new(x + a, y + b), turn) - origin;
        let size = (size * (a * d - b * c) / step.x).abs() as f32;
        let (left, baseline) = (origin.x as f32, origin.y as f32);
        let start =
            Glyph { c: ' ', left, right: left, baseline, size, turn, strong, erased: false };
        let pen =
            Pen { start, step: (step.x as f32, step.y as f32), clip: self.turned_box(clip, turn) };
        (step.y.abs() < 0.15 * step.x.abs() && size > 0.1 && size < 1e4).then_some(pen)
    }

    /// Draws text from one distance along the baseline to another.
    #[inline]
    pub fn write(&mut self, pen: &Pen, text: &str, from: f32, to: f32) {
        let (left, right) = (pen.start.left + from * pen.step.0, pen.start.left + to * pen.step.0);
        let baseline = pen.start.baseline + from * pen.step.1;
        let (x, y, clip) = ((left + right) / 2.0, baseline - 0.3 * pen.start.size, &pen.clip);
        if x >= clip.left - 1.0 && x <= clip.right + 1.0 && y >= clip.top && y < clip.bottom {
            self.spread(text, Glyph { left, right, baseline, ..pen.start });
        }
    }

    /// Shares the width of `place` among the characters of `text`.
    #[inline]
    pub fn spread(&mut self, text: &str, place: Glyph) {
        if self.glyphs.len() > MAX_GLYPHS {
            return;
        }
        if let &[byte] = text.as_bytes() {
            return self.glyphs.push(Glyph { c: byte.into(), ..place });
        }
        let width = (place.right - place.left) / text.chars().count() as f32;
        self.glyphs.extend(text.chars().zip(0..).map(|(c, index)| {
            let left = place.left + index as f32 * width;
            Glyph { c, left, right: left + width, ..place }
        }));
    }

    /// Takes note of a painted shape's box, if it is a rule.
    pub fn shape(&mut self, bounds: Rect) {
        let (width, height) = (bounds.width(), bounds.height());
        if width.min(height) <= RULE
            && width.max(height) > RULE
            && bounds.is_finite()
            && self.rules.len() < MAX_SHAPES
        {
            self.rules.push(bounds);
        }
    }

    pub fn picture(&mut self, bounds: Rect) {
        if self.pictures.len() < MAX_SHAPES {
            self.pictures.push(bounds.intersect(self.bounds));
        }
    }

    pub fn into_page(mut self, source: &hayro_syntax::page::Page, keep: Keep) -> Page {
        // Text across the main direction is a stamp or a spine label.
        let mut counts = [0_usize; 4];
        self.glyphs.iter().for_each(|glyph| counts[usize::from(glyph.turn)] += 1);
        let turn = (0..4).rev().max_by_key(|&turn| counts[usize::from(turn)]).unwrap_or(0);
        if counts[usize::from(turn)] < self.glyphs.len() {
            self.glyphs.retain(|glyph| glyph.turn == turn);
        }
        let is_scan = self.is_scan();
        let rules: Vec<_> = self.rules.iter().map(|&rule| self.turned_box(rule, turn)).collect();
        marks::apply(&mut self.glyphs, if keep == Keep::Content { &rules } else { &[] });
        annotations::apply(source, &mut self, turn, keep);
        let mut words = words(&self.glyphs, keep);
        if keep == Keep::Content && !words.is_empty() {
            let pictures = self.pictures.iter().map(|&picture| self.turned_box(picture, turn));
            words.extend(pictures.filter_map(small_picture));
        }
        Page { words, rules, is_scan }
    }

    /// A scan may have a line stamped on it, and text may have been saved as curves.
    fn is_scan(&self) -> bool {
        let covered = self.pictures.iter().map(Rect::area).sum::<f64>() / self.bounds.area();
        let height = self.bounds.height() as f32;
        let body = 0.12 * height..0.88 * height;
        let mut letters = self.glyphs.iter().filter(|glyph| glyph.c != ' ');
        match letters.clone().take(400).count() {
            0 => covered > 0.25 || self.curves > 3000,
            400 => false,
            _ => covered > 0.5 && !letters.any(|glyph| body.contains(&glyph.baseline)),
        }
    }

    fn turned(&self, point: Point, turn: u8) -> Point {
        let (Point { x, y }, width, height) = (point, self.bounds.x1, self.bounds.y1);
        match turn {
            0 => point,
            1 => Point::new(y, width - x),
            2 => Point::new(width - x, height - y),
            _ => Point::new(height - y, x),
        }
    }

    pub fn turned_box(&self, bounds: Rect, turn: u8) -> Rule {
        let corners = [(bounds.x0, bounds.y0), (bounds.x1, bounds.y1)];
        let [a, b] = corners.map(|corner| self.turned(corner.into(), turn));
        let Rect { x0, y0, x1, y1 } = Rect::from_points(a, b);
        Rule { left: x0 as f32, right: x1 as f32, top: y0 as f32, bottom: y1 as f32 }
    }
}

fn small_picture(Rule { left, right, top, bottom }: Rule) -> Option<Word> {
    let (size, text) = (bottom - top, [PICTURE].into_iter().collect());
    let word = Word { text, left, right, baseline: bottom - 0.2 * size, size, ..Word::default() };
    ((3.0..20.0).contains(&size) && (2.0..60.0).contains(&(right - left))).then_some(word)
}

fn words(glyphs: &[Glyph], keep: Keep) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::with_capacity(glyphs.len() / 5);
    for glyph in glyphs {
        let is_space = glyph.c == ' ';
        let Some(word) = words.last_mut().filter(|word| is_space || goes_on(word, glyph)) else {
            if !is_space {
                let Glyph { left, right, baseline, size, strong, .. } = *glyph;
                let mut word = Word { left, right, baseline, size, strong, ..Word::default() };
                if !glyph.erased {
                    word.text.push(glyph.c);
                }
                words.push(word);
            }
            continue;
        };
        if is_space {
            word.spaced = true;
            continue;
        }
        if !glyph.erased && (keep == Keep::Everything || !is_footnote_mark(word, glyph)) {
            // The style of a word is that of its letters, not of a bracket before them.
            if glyph.strong != word.strong && !word.text.contains(char::is_alphanumeric) {
                word.strong = glyph.strong;
            }
            if glyph.size > word.size {
                (word.size, word.baseline) = (glyph.size, glyph.baseline);
            }
            word.text.push(glyph.c);
        }
        (word.right, word.spaced) = (word.right.max(glyph.right), false);
    }
    words.shrink_to_fit();
    words
}

fn goes_on(word: &Word, glyph: &Glyph) -> bool {
    let (gap, size) = (glyph.left - word.right, word.size.max(glyph.size));
    // A space that takes no room parts nothing.
    let gaps = if word.spaced { -0.03..0.03 } else { -0.7..WORD_GAP };
    gap > gaps.start * size
        && gap < gaps.end * size
        && (glyph.baseline - word.baseline).abs() < 0.5 * size
}

/// A raised digit after a word; after "m" or "10" it is a power.
fn is_footnote_mark(word: &Word, glyph: &Glyph) -> bool {
    glyph.size < 0.85 * word.size
        && glyph.c.is_ascii_digit()
        && glyph.baseline < word.baseline - 0.2 * word.size
        && word.text.chars().filter(|c| c.is_alphabetic()).count() > 2
}
