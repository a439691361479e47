//! What lies on a page but not in its content: filled form fields, and a reviewer's strike-outs.

use hayro::kurbo::Rect;
use hayro_syntax::object::{self, Array, Dict, Name};
use hayro_syntax::page::Page;

use crate::canvas::{Canvas, Glyph};
use crate::{Keep, Rule};

const MAX_ANNOTATIONS: usize = 2000;
const HIDDEN: u32 = 1 << 1 | 1 << 5;

pub fn apply(page: &Page, canvas: &mut Canvas, turn: u8, keep: Keep) {
    let Some(annotations) = page.raw().get::<Array>("Annots") else { return };
    for annotation in annotations.filter_iter::<Dict>().take(MAX_ANNOTATIONS) {
        if annotation.get::<u32>("F").is_some_and(|flags| flags & HIDDEN != 0) {
            continue;
        }
        let place = |canvas: &Canvas, bounds: Rect| {
            canvas.turned_box(canvas.transform.transform_rect_bbox(bounds), turn)
        };
        match annotation.get::<Name>("Subtype").as_deref() {
            Some(b"Widget") => {
                if let (Some(value), Some([x0, y0, x1, y1])) =
                    (value(&annotation), annotation.get::<[f64; 4]>("Rect"))
                {
                    fill(canvas, &value, place(canvas, Rect::new(x0, y0, x1, y1)), turn);
                }
            }
            Some(b"StrikeOut") if keep == Keep::Content => {
                let points = annotation.get::<Vec<f64>>("QuadPoints").unwrap_or_default();
                for &[x0, y0, x1, y1, x2, y2, ..] in points.as_chunks::<8>().0.iter().take(100) {
                    let area = place(canvas, Rect::new(x0, y0, x1, y1).abs().union_pt((x2, y2)));
                    inside(canvas, area).for_each(|glyph| glyph.erased = true);
                }
            }
            _ => {}
        }
    }
}

/// A text or choice field's value, which a widget may inherit.
fn value(widget: &Dict) -> Option<String> {
    let mut fields =
        std::iter::successors(Some(widget.clone()), |field| field.get("Parent")).take(16);
    let value = text_string(fields.find_map(|field| field.get::<object::String>("V"))?.as_bytes());
    Some(value).filter(|value| !value.trim().is_empty())
}

/// Decodes a text string: UTF-16 or UTF-8 with a byte order mark, or else PDFDocEncoding.
pub fn text_string(bytes: &[u8]) -> String {
    const FROM_128: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €";
    if encoding_rs::Encoding::for_bom(bytes).is_some() {
        return encoding_rs::UTF_8.decode(bytes).0.into_owned();
    }
    let high = |byte: u8| FROM_128.chars().nth(byte.checked_sub(128)?.into());
    bytes.iter().map(|&byte| high(byte).unwrap_or(byte.into())).collect()
}

fn inside(canvas: &mut Canvas, area: Rule) -> impl Iterator<Item = &mut Glyph> {
    canvas.glyphs.iter_mut().filter(move |glyph| {
        (area.left..area.right).contains(&((glyph.left + glyph.right) / 2.0))
            && (area.top..area.bottom).contains(&(glyph.baseline - 0.3 * glyph.size))
    })
}

/// Writes a value on the line that its field stands in, in place of the blank printed there.
fn fill(canvas: &mut Canvas, value: &str, field: Rule, turn: u8) {
    inside(canvas, field).for_each(|glyph| glyph.erased |= matches!(glyph.c, '_' | '.' | '…'));
    let distance = |glyph: &&Glyph| (field.left - glyph.right).max(glyph.left - field.right);
    let level = field.top + 3.0..(field.top + 24.0).min(field.bottom + 2.0);
    let neighbours = canvas.glyphs.iter().filter(|glyph| level.contains(&glyph.baseline));
    let (baseline, size) = match neighbours.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(glyph) => (glyph.baseline, glyph.size),
        None => ((field.top + 10.0).min(field.bottom), 10.0),
    };
    let words = Vec::from_iter(value.split_whitespace());
    let lines = (((field.bottom - field.top) / (1.2 * size)) as usize)
        .min((value.len() as f32 * 0.5 * size / (field.right - field.left)).ceil() as usize)
        .max(1);
    for (line, index) in words.chunks(words.len().div_ceil(lines)).zip(0..) {
        let (text, baseline) = (line.join(" "), baseline + index as f32 * 1.2 * size);
        // The margins keep a value apart from the words beside it.
        let (left, right) = (field.left + 0.2 * size, field.right - 0.2 * size);
        let right = right.min(left + text.len() as f32 * 0.7 * size).max(left + 1.0);
        let place =
            Glyph { c: ' ', left, right, baseline, size, turn, strong: false, erased: false };
        canvas.spread(&text, place);
    }
}
