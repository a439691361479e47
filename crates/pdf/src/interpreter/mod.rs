//! Runs a page's drawing instructions for their text, rules and pictures alone.

mod path;
mod text;

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use hayro::kurbo::{Affine, Rect};
use hayro_syntax::object::{self, Array, Dict, FromBytes, Name, ObjRef, Stream};
use hayro_syntax::page::Page;
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::canvas::{Canvas, Glyph, MAX_GLYPHS as MAX_PAGE_GLYPHS};
use crate::font::{Font, Symbol};
use crate::lexer::{Lexer, Operands};
use crate::{Keep, annotations, streams};
use path::Path;
use text::{Cursor, Style};

const MAX_NESTING: usize = 32;
const MAX_GLYPHS: usize = 30_000_000;
const MAX_DRAWN_BYTES: usize = 1 << 30;

/// What the pages of one file have in common.
#[derive(Default)]
pub struct Shared {
    fonts: Mutex<FxHashMap<ObjRef, Arc<Font>>>,
    glyphs: AtomicUsize,
    bytes: AtomicUsize,
}

impl Shared {
    pub fn check_totals(&self) -> Result<()> {
        ensure!(
            self.glyphs.load(Relaxed) <= MAX_GLYPHS,
            "the text is over the limit of 30 million characters"
        );
        ensure!(
            self.bytes.load(Relaxed) <= MAX_DRAWN_BYTES,
            "the pages are over the limit of 1 GiB when decompressed"
        );
        Ok(())
    }
}

pub fn draw(page: &Page, shared: &Shared, keep: Keep) -> Result<Canvas> {
    shared.check_totals()?;
    let canvas = Canvas::new(page);
    let state = State { transform: canvas.transform, clip: canvas.bounds, style: Style::default() };
    let mut interpreter = Interpreter { shared, keep, canvas, bytes: 0 };
    let parts = match page.raw().get::<Array>("Contents") {
        Some(parts) => parts.filter_iter::<Stream>().collect(),
        None => Vec::from_iter(page.raw().get::<Stream>("Contents")),
    };
    let mut content = Vec::new();
    for part in &parts {
        content.append(&mut interpreter.decode(part)?);
        content.push(b'\n');
    }
    let all = page.resources();
    let resources =
        Resources::new([all.fonts.clone(), all.x_objects.clone(), all.properties.clone()]);
    interpreter.run(&content, &resources, state, 0)?;
    shared.glyphs.fetch_add(interpreter.canvas.glyphs.len(), Relaxed);
    Ok(interpreter.canvas)
}

struct Interpreter<'s> {
    shared: &'s Shared,
    keep: Keep,
    canvas: Canvas,
    /// Decompressed for this page so far.
    bytes: usize,
}

/// What `q` saves and `Q` restores.
#[derive(Clone)]
struct State {
    transform: Affine,
    clip: Rect,
    style: Style,
}

struct Resources<'a> {
    fonts: Dict<'a>,
    objects: Dict<'a>,
    properties: Dict<'a>,
}

impl<'a> Resources<'a> {
    fn new([fonts, objects, properties]: [Dict<'a>; 3]) -> Self {
        Self { fonts, objects, properties }
    }
}

/// Marked content that changes the glyphs drawn within it.
struct Marked {
    first_glyph: usize,
    /// The text that stands for them.
    replacement: Option<String>,
}

impl Interpreter<'_> {
    fn decode(&mut self, stream: &Stream) -> Result<Vec<u8>> {
        let content = streams::decode(stream)?;
        // A form that draws only other forms must use up the allowance too.
        self.spend(content.len() + 1024)?;
        Ok(content)
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        self.shared.bytes.fetch_add(bytes, Relaxed);
        ensure!(self.bytes <= streams::MAX_BYTES, "its drawing is over the limit of 64 MiB");
        Ok(())
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: &Resources,
        mut state: State,
        depth: usize,
    ) -> Result<()> {
        let (mut saved, mut marked, mut fonts) = (Vec::new(), Vec::new(), FxHashMap::default());
        let (mut path, mut cursor) = (Path::default(), Cursor::default());
        let mut lexer = Lexer::new(content);
        while let Some(operator) = lexer.next_operator() {
            let operands = &lexer.operands;
            match (operator, &operands.names[..]) {
                (b"q", _) if saved.len() < 1 << 16 => saved.push(state.clone()),
                (b"Q", _) => state = saved.pop().unwrap_or(state),
                (b"cm", _) => {
                    state.transform *= operands.last().map_or(Affine::IDENTITY, Affine::new)
                }
                (b"Tf", &[.., name]) => {
                    if !fonts.contains_key(name) {
                        fonts.insert(name, Rc::new(self.font(name, resources)?));
                    }
                    state.style.set_font(fonts[name].clone(), operands);
                }
                (b"Tj" | b"TJ" | b"'" | b"\"", _) => {
                    cursor.show(operator, operands, &mut state, &mut self.canvas);
                    let glyphs = self.canvas.glyphs.len();
                    ensure!(
                        glyphs <= MAX_PAGE_GLYPHS,
                        "its text is over the limit of {MAX_PAGE_GLYPHS} characters"
                    );
                }
                ([b'T', _] | b"BT", _) => cursor.set(operator, operands, &mut state.style),
                (b"Do", &[.., name]) => self.draw_object(name, resources, &state, depth)?,
                (b"ID", _) => {
                    self.draw_picture(&state);
                    lexer.skip_inline_image();
                }
                (b"BMC" | b"BDC", _) if marked.len() < 1 << 16 => {
                    marked.push(self.mark(operands, resources))
                }
                (b"EMC", _) => marked.pop().into_iter().for_each(|marked| self.end_mark(marked)),
                _ => path.apply(operator, operands, &mut state, &mut self.canvas),
            }
        }
        Ok(())
    }

    fn font(&mut self, name: &[u8], resources: &Resources) -> Result<Arc<Font>> {
        let name = Name::new(name).unwrap_or(Name::new_unescaped(name));
        let reference = resources.fonts.get_ref(&name);
        if let Some(font) =
            reference.and_then(|key| self.shared.fonts.lock().unwrap().get(&key).cloned())
        {
            return Ok(font);
        }
        if reference.is_none() {
            // It has no number to be kept under, so it is loaded for every form that uses it.
            self.spend(1 << 14)?;
        }
        // Viewers show a font that is missing as Helvetica.
        let helvetica =
            || Dict::from_bytes(b"<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>");
        let font = Arc::new(Font::load(
            &resources.fonts.get(&name).or_else(helvetica).unwrap_or_default(),
        )?);
        self.shared.fonts.lock().unwrap().extend(reference.map(|key| (key, font.clone())));
        Ok(font)
    }

    fn draw_object(
        &mut self,
        name: &[u8],
        resources: &Resources,
        state: &State,
        depth: usize,
    ) -> Result<()> {
        let Some(object) = Name::new(name).and_then(|name| resources.objects.get::<Stream>(name))
        else {
            return Ok(());
        };
        let dict = object.dict();
        if dict.get::<Name>("Subtype").as_deref() != Some(b"Form") {
            self.draw_picture(state);
            return Ok(());
        }
        ensure!(depth < MAX_NESTING, "its forms are nested over the limit of {MAX_NESTING} deep");
        let mut state = state.clone();
        state.transform *= dict.get("Matrix").map_or(Affine::IDENTITY, Affine::new);
        if let Some([x0, y0, x1, y1]) = dict.get::<[f64; 4]>("BBox") {
            state.clip = state
                .clip
                .intersect(state.transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1)));
        }
        let own = dict.get::<Dict>("Resources").map(|own| {
            Resources::new(
                ["Font", "XObject", "Properties"].map(|key| own.get(key).unwrap_or_default()),
            )
        });
        let content = self.decode(&object)?;
        self.run(&content, own.as_ref().unwrap_or(resources), state, depth + 1)
    }

    fn draw_picture(&mut self, state: &State) {
        let bounds = state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        self.canvas.picture(bounds.intersect(state.clip));
    }

    fn mark(&self, operands: &Operands, resources: &Resources) -> Marked {
        let properties = || match operands.names[..] {
            [_, name] => resources.properties.get::<Dict>(name),
            _ => Dict::from_bytes(operands.dictionary),
        };
        let replacement = if operands.names.first() == Some(&&b"Artifact"[..]) {
            let subtype = properties().and_then(|properties| properties.get::<Name>("Subtype"));
            let is_furniture =
                matches!(subtype.as_deref(), Some(b"Header" | b"Footer" | b"Watermark"));
            (is_furniture && self.keep == Keep::Content).then(String::new)
        } else if operands.names.len() == 2
            || memmem::find(operands.dictionary, b"ActualText").is_some()
        {
            let text =
                properties().and_then(|properties| properties.get::<object::String>("ActualText"));
            text.map(|text| annotations::text_string(text.as_bytes()))
        } else {
            None
        };
        Marked { first_glyph: self.canvas.glyphs.len(), replacement }
    }

    fn end_mark(&mut self, Marked { first_glyph, replacement }: Marked) {
        let Some(text) = replacement else { return };
        let drawn = &self.canvas.glyphs[first_glyph.min(self.canvas.glyphs.len())..];
        let (Some(&first), Some(&last)) = (drawn.first(), drawn.last()) else { return };
        if text.is_empty() {
            self.canvas.glyphs.truncate(first_glyph);
        } else if first.baseline == last.baseline && first.left < last.right {
            self.canvas.glyphs.truncate(first_glyph);
            let symbol = Symbol::new(Some(text.into()), (last.right - first.left) / first.size);
            self.canvas.spread(&symbol.text, Glyph { right: last.right, ..first });
        }
    }
}
