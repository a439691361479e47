//! What each code of a font says, and how wide it is.
//!
//! Most fonts say both in their dictionary. Only the others have their embedded program
//! decompressed and parsed, which takes longer than reading a page.

use anyhow::Result;
use compact_str::{CompactString, ToCompactString};
use hayro::hayro_interpret::InterpreterSettings;
use hayro_font::hayro_cmap::{BfString, CMap, load_embedded};
use hayro_font::{FontCache, FontGlyph};
use hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use unicode_normalization::UnicodeNormalization;

use crate::{Doubt, streams};

/// What one code draws.
#[derive(Clone, Default)]
pub struct Symbol {
    pub text: CompactString,
    /// In ems.
    pub width: f32,
}

#[derive(Default)]
pub struct Font {
    /// Indexed by code.
    symbols: Vec<Option<Symbol>>,
    /// The first bytes of the codes that have two.
    leads: Vec<bool>,
    /// For the codes that the font's list of widths leaves out.
    unlisted: Option<(CMap, f32)>,
    /// Bold or italic.
    pub strong: bool,
}

impl Font {
    pub fn load(dict: &Dict) -> Result<Self> {
        let descendant = dict.get::<Array>("DescendantFonts").and_then(|all| all.iter().next());
        let descriptor: Dict =
            descendant.as_ref().unwrap_or(dict).get("FontDescriptor").unwrap_or_default();
        let to_unicode = dict.get::<Stream>("ToUnicode").map(|map| streams::decode(&map).ok());
        let to_unicode = to_unicode.flatten().and_then(|map| CMap::parse(&map, load_embedded));
        let described = match &descendant {
            Some(descendant) => Self::composite(dict, descendant, to_unicode),
            None => Self::simple(dict, to_unicode.as_ref()),
        };
        let mut font = match described {
            Some(font) => font,
            None => {
                let programs =
                    ["FontFile", "FontFile2", "FontFile3"].map(|key| descriptor.get(key));
                let maps = ["ToUnicode", "Encoding"].map(|key| dict.get::<Stream>(key));
                programs.iter().chain(&maps).flatten().try_for_each(streams::check)?;
                Self::from_program(dict, descendant.is_some()).unwrap_or_default()
            }
        };
        font.strong = is_strong(dict, &descriptor);
        font.question_shared_letters();
        // Pictures of bullets and boxes claim to be letters.
        if ["dings", "dingbats"]
            .iter()
            .any(|cue| name(dict, "BaseFont").to_lowercase().contains(cue))
        {
            let symbols = font.symbols.iter_mut().flatten().filter(|symbol| symbol.text != " ");
            symbols.for_each(|symbol| symbol.text = "•".into());
        }
        Ok(font)
    }

    /// Calls `draw` with each symbol of a string, and whether word spacing applies to it.
    pub fn decode(&self, mut bytes: &[u8], mut draw: impl FnMut(&Symbol, bool)) {
        while let Some((&first, rest)) = bytes.split_first() {
            let (mut code, mut is_space) = (usize::from(first), first == b' ');
            bytes = rest;
            if self.leads.get(code) == Some(&true) {
                let Some((&second, rest)) = bytes.split_first() else { return };
                (code, is_space, bytes) = (code << 8 | usize::from(second), false, rest);
            }
            match (self.symbols.get(code), &self.unlisted) {
                (Some(Some(symbol)), _) => draw(symbol, is_space),
                (_, Some((map, width))) => draw(&Symbol::new(look_up(map, code), *width), is_space),
                _ => draw(&Symbol::new(None, 0.5), is_space),
            }
        }
    }

    fn simple(dict: &Dict, to_unicode: Option<&CMap>) -> Option<Self> {
        let is_windows = name(dict, "Encoding") == "WinAnsiEncoding";
        if name(dict, "Subtype") == "Type3" {
            return None;
        }
        let mut symbols = vec![None; 256];
        let codes = usize::from(dict.get::<u8>("FirstChar")?)..256;
        for (code, width) in codes.zip(dict.get::<Array>("Widths")?.iter::<f32>()) {
            let text = to_unicode.and_then(|map| look_up(map, code)).or_else(|| {
                let byte = [code as u8];
                is_windows.then(|| encoding_rs::WINDOWS_1252.decode(&byte).0.into())
            });
            // Without an encoding there are no glyph names for the program to add.
            let may_have_name = to_unicode.is_none() || dict.contains_key("Encoding");
            if text.is_none() && width > 0.0 && may_have_name {
                return None;
            }
            symbols[code] = Some(Symbol::new(text, width / 1000.0));
        }
        Some(Self { symbols, ..Self::default() })
    }

    fn composite(dict: &Dict, descendant: &Dict, to_unicode: Option<CMap>) -> Option<Self> {
        let map = to_unicode.filter(|_| name(dict, "Encoding") == "Identity-H")?;
        let mut symbols = Vec::new();
        for (code, width) in listed_widths(descendant) {
            symbols.resize(symbols.len().max(code + 1), None);
            symbols[code] = Some(Symbol::new(look_up(&map, code), width / 1000.0));
        }
        let unlisted = Some((map, descendant.get("DW").unwrap_or(1000.0_f32) / 1000.0));
        Some(Self { symbols, leads: vec![true; 256], unlisted, strong: false })
    }

    fn from_program(dict: &Dict, is_composite: bool) -> Option<Self> {
        let settings = InterpreterSettings::default();
        let font = FontCache::new().font(dict, &settings.font_resolver, &settings.cmap_resolver)?;
        let mut table = Self { leads: vec![false; 256], ..Self::default() };
        for first in 0..=255 {
            for second in 0..=if is_composite { 255 } else { 0 } {
                let code = font.read_code(&[first, second], 0);
                table.leads[usize::from(first)] |= code.len == 2;
                let text = match font.glyph(font.map_code(code), code) {
                    FontGlyph::Outline(glyph) => glyph.as_unicode(),
                    FontGlyph::Type3(glyph) => glyph.as_unicode(),
                };
                let (index, width) = (code.value as usize, font.code_advance(code).x / 1000.0);
                if text.is_some() || code.value < 1024 {
                    table.symbols.resize(table.symbols.len().max(index + 1), None);
                    table.symbols[index] = Some(Symbol::new(text.map(to_text), width as f32));
                }
            }
        }
        Some(table)
    }

    /// Some writers map a ligature to its first letter, or a glyph to its neighbour's letter.
    fn question_shared_letters(&mut self) {
        let mut narrowest = [f32::INFINITY; 128];
        for symbol in self.symbols.iter().flatten().filter(|symbol| symbol.width > 0.0) {
            if let &[letter] = symbol.text.as_bytes() {
                narrowest[usize::from(letter)] = narrowest[usize::from(letter)].min(symbol.width);
            }
        }
        let width = |letter: u8| narrowest[usize::from(letter)];
        let has_two = |letter: u8, symbols: &[Option<Symbol>]| {
            let wider = |symbol: &Symbol| {
                symbol.text.as_bytes() == [letter] && symbol.width > width(letter)
            };
            symbols.iter().flatten().any(wider)
        };
        let lost_bracket = (b'a'..=b'z').find(|&letter| {
            width(b')').is_infinite()
                && width(letter) == width(b'(')
                && has_two(letter, &self.symbols)
        });
        for symbol in self.symbols.iter_mut().flatten() {
            let mended = match *symbol.text.as_bytes() {
                [letter @ (b'f' | b't')] if symbol.width > 1.4 * width(letter) => {
                    Doubt { claimed: Some(letter.into()) }.to_char(symbol.width)
                }
                [letter] if Some(letter) == lost_bracket && symbol.width == width(b'(') => ')',
                // No ligature is narrower than its second letter.
                [first @ b'a'..=b'z', second @ b'a'..=b'z']
                    if width(first).is_infinite()
                        && width(second).is_finite()
                        && symbol.width < width(second) =>
                {
                    first.into()
                }
                _ => continue,
            };
            symbol.text = mended.to_compact_string();
        }
    }
}

impl Symbol {
    pub fn new(text: Option<CompactString>, width: f32) -> Self {
        let unknown = || Doubt { claimed: None }.to_char(width);
        let text = match text {
            Some(text) if !text.is_empty() && text.bytes().all(|b| matches!(b, b' '..=b'~')) => {
                text
            }
            Some(text) if !text.is_empty() => {
                let mut plain = CompactString::default();
                for c in text.chars() {
                    match c {
                        '\u{fb00}'..='\u{fb06}' => plain.extend(c.nfkc()),
                        // Symbol fonts: bullets, and the space.
                        '\u{f020}' => plain.push(' '),
                        '\u{f021}'..='\u{f0ff}' => plain.push('•'),
                        '\u{2010}' | '\u{2011}' => plain.push('-'),
                        // InDesign writes these two for kinds of tab.
                        '\u{7}' | '\u{8}' => plain.push(' '),
                        _ if c.is_whitespace() => plain.push(' '),
                        // The first four are what Calibri's ti, tt, tf and tti are often mapped to.
                        'Ɵ' | 'Ʃ' | 'ƞ' | 'ƫ' | '\u{fffd}' | '\u{e000}'..='\u{f8ff}' => {
                            plain.push(unknown())
                        }
                        _ if c.is_control() => plain.push(unknown()),
                        _ => plain.push(c),
                    }
                }
                plain
            }
            _ => unknown().to_compact_string(),
        };
        Self { text, width }
    }
}

fn name(dict: &Dict, key: &str) -> String {
    dict.get::<Name>(key).map(|name| name.as_str().into()).unwrap_or_default()
}

fn look_up(map: &CMap, code: usize) -> Option<CompactString> {
    let by_cid =
        || char::from_u32((1..=2).find_map(|bytes| map.lookup_cid_code(code as u32, bytes))?);
    map.lookup_bf_string(code as u32).or_else(|| by_cid().map(BfString::Char)).map(to_text)
}

fn to_text(string: BfString) -> CompactString {
    match string {
        BfString::Char(c) => c.to_compact_string(),
        BfString::String(string) => string.into(),
    }
}

/// The `W` array holds `first [width ...]` and `first last width`.
fn listed_widths(descendant: &Dict) -> Vec<(usize, f32)> {
    let mut widths = Vec::new();
    let Some(array) = descendant.get::<Array>("W") else { return widths };
    let mut items = array.flex_iter();
    while let Some(first) = items.next::<u16>().filter(|_| widths.len() < 1 << 16) {
        match items.next::<Object>() {
            Some(Object::Array(each)) => {
                widths.extend((first.into()..1 << 16).zip(each.iter::<f32>()))
            }
            Some(Object::Number(last)) => {
                let (last, width) = (last.as_f32() as u16, items.next::<f32>().unwrap_or(0.0));
                widths.extend((first..=last).map(|code| (usize::from(code), width)));
            }
            _ => break,
        }
    }
    widths
}

fn is_strong(dict: &Dict, descriptor: &Dict) -> bool {
    const ITALIC_OR_BOLD: u32 = 1 << 6 | 1 << 18;
    let names = (name(dict, "BaseFont") + &name(descriptor, "FontName")).to_lowercase();
    ["bold", "black", "heavy", "demi", "italic", "oblique", "cmbx"]
        .iter()
        .any(|cue| names.contains(cue))
        || descriptor.get::<f32>("FontWeight").is_some_and(|weight| weight >= 600.0)
        || descriptor.get::<u32>("Flags").is_some_and(|flags| flags & ITALIC_OR_BOLD != 0)
}
