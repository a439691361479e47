//! The text operators.

use std::rc::Rc;
use std::sync::Arc;

use hayro::kurbo::Affine;

use super::State;
use crate::canvas::Canvas;
use crate::font::Font;
use crate::lexer::Operands;

#[derive(Clone)]
pub struct Style {
    /// Saving the state is frequent, and must not touch a count that other threads share.
    #[expect(clippy::redundant_allocation)]
    font: Option<Rc<Arc<Font>>>,
    size: f64,
    char_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
    /// Filled and stroked, which stands in for bold.
    outlined: bool,
}

impl Default for Style {
    fn default() -> Self {
        let [size, char_spacing, word_spacing, leading, rise] = [0.0; 5];
        Self {
            font: None,
            size,
            char_spacing,
            word_spacing,
            stretch: 1.0,
            leading,
            rise,
            outlined: false,
        }
    }
}

impl Style {
    #[expect(clippy::redundant_allocation)]
    pub fn set_font(&mut self, font: Rc<Arc<Font>>, operands: &Operands) {
        self.font = Some(font);
        [self.size] = operands.last().unwrap_or([self.size]);
    }
}

/// Where the next glyph goes.
#[derive(Default)]
pub struct Cursor {
    line: Affine,
    /// From the start of the line, in text space.
    advance: f64,
}

impl Cursor {
    pub fn set(&mut self, operator: &[u8], operands: &Operands, style: &mut Style) {
        match (operator, &operands.numbers[..]) {
            (b"BT", _) => *self = Self::default(),
            (b"Tm", &[.., a, b, c, d, x, y]) => {
                *self = Self { line: Affine::new([a, b, c, d, x, y]), advance: 0.0 }
            }
            (b"Td", &[.., x, y]) => self.new_line(x, y),
            (b"TD", &[.., x, y]) => {
                style.leading = -y;
                self.new_line(x, y);
            }
            (b"T*", _) => self.new_line(0.0, -style.leading),
            (b"TL", &[.., leading]) => style.leading = leading,
            (b"Tc", &[.., spacing]) => style.char_spacing = spacing,
            (b"Tw", &[.., spacing]) => style.word_spacing = spacing,
            (b"Tz", &[.., percent]) => style.stretch = percent / 100.0,
            (b"Ts", &[.., rise]) => style.rise = rise,
            (b"Tr", &[.., mode]) => style.outlined = mode == 2.0,
            _ => {}
        }
    }

    fn new_line(&mut self, x: f64, y: f64) {
        *self = Self { line: self.line * Affine::translate((x, y)), advance: 0.0 };
    }

    pub fn show(
        &mut self,
        operator: &[u8],
        operands: &Operands,
        state: &mut State,
        canvas: &mut Canvas,
    ) {
        if let (b"\"", Some(spacings)) = (operator, operands.last()) {
            [state.style.word_spacing, state.style.char_spacing] = spacings;
        }
        if operator[0] != b'T' {
            self.new_line(0.0, -state.style.leading);
        }
        let style = &state.style;
        let Some(font) = &style.font else { return };
        let start = Affine::new([style.stretch, 0.0, 0.0, 1.0, self.advance, style.rise]);
        let pen = canvas.pen(
            state.transform * self.line * start,
            style.size,
            font.strong || style.outlined,
            state.clip,
        );
        let kerns = if operator == b"TJ" { &operands.numbers[..] } else { &[] };
        let kern = |kerns: &[f64]| (kerns.iter().sum::<f64>() * style.size / 1000.0) as f32;
        let [size, char_spacing, word_spacing] =
            [style.size, style.char_spacing, style.word_spacing].map(|n| n as f32);
        let (mut at, mut used) = (0.0, 0);
        for (string, before) in operands.strings() {
            let before = before.min(kerns.len());
            at -= kern(&kerns[used..before]);
            used = before;
            // Spacing in a long string spreads a word's letters; in a short one it parts two words.
            let tracking =
                if string.len() > 4 { char_spacing.max(0.0).min(0.4 * size.abs()) } else { 0.0 };
            font.decode(string, |symbol, is_space| {
                let end = at + symbol.width * size;
                if let Some(pen) = &pen {
                    canvas.write(pen, &symbol.text, at, end + tracking);
                }
                at = end + char_spacing + if is_space { word_spacing } else { 0.0 };
            });
        }
        self.advance += f64::from(at - kern(&kerns[used..])) * style.stretch;
    }
}
