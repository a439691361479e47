//! The operators of a content stream, with their operands in buffers that are used again.

use std::ops::Range;

use memchr::memmem;

#[derive(Default)]
pub struct Operands<'a> {
    pub numbers: Vec<f64>,
    pub names: Vec<&'a [u8]>,
    /// The bytes of an inline dictionary.
    pub dictionary: &'a [u8],
    /// Each string's place in `bytes`, and how many numbers came before it.
    strings: Vec<(Range<usize>, usize)>,
    bytes: Vec<u8>,
}

impl Operands<'_> {
    pub fn last<const N: usize>(&self) -> Option<[f64; N]> {
        self.numbers.last_chunk().copied()
    }

    /// Each string, with the count of the numbers before it.
    pub fn strings(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.strings.iter().map(|(range, numbers)| (&self.bytes[range.clone()], *numbers))
    }
}

pub struct Lexer<'a> {
    content: &'a [u8],
    at: usize,
    pub operands: Operands<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(content: &'a [u8]) -> Self {
        Self { content, at: 0, operands: Operands::default() }
    }

    pub fn next_operator(&mut self) -> Option<&'a [u8]> {
        self.operands.numbers.clear();
        self.operands.names.clear();
        self.operands.strings.clear();
        self.operands.bytes.clear();
        self.operands.dictionary = &[];
        loop {
            match self.peek()? {
                0..=b' ' | b'[' | b']' | b')' | b'>' | b'{' | b'}' => self.at += 1,
                b'0'..=b'9' | b'-' | b'+' | b'.' => self.number(),
                b'(' => self.string(Self::literal),
                b'<' if self.content.get(self.at + 1) == Some(&b'<') => self.dictionary(),
                b'<' => self.string(Self::hexadecimal),
                b'/' => {
                    self.at += 1;
                    let name = self.take_while(is_regular);
                    self.operands.names.push(name);
                }
                b'%' => _ = self.take_while(|byte| byte != b'\n' && byte != b'\r'),
                _ => return Some(self.take_while(is_regular)),
            }
        }
    }

    /// Passes over the data that follows `ID`.
    pub fn skip_inline_image(&mut self) {
        let rest = &self.content[self.at..];
        let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let end = memmem::find_iter(rest, b"EI").find(|&at| {
            let after = &rest[at + 2..];
            after.first().is_none_or(u8::is_ascii_whitespace) && after.iter().take(8).all(is_text)
        });
        self.at += end.map_or(rest.len(), |at| at + 2);
    }

    fn peek(&self) -> Option<u8> {
        self.content.get(self.at).copied()
    }

    fn next_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.peek().filter(|&byte| wanted(byte)).inspect(|_| self.at += 1)
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        while self.next_if(&wanted).is_some() {}
        &self.content[start..self.at]
    }

    fn number(&mut self) {
        let negative = self.take_while(|byte| byte == b'-' || byte == b'+').first() == Some(&b'-');
        let (mut digits, mut scale) = (0_i64, 1_i64);
        while let Some(digit) = self.next_if(|byte| byte.is_ascii_digit()) {
            digits = (digits * 10 + i64::from(digit - b'0')).min(i32::MAX.into());
        }
        if self.next_if(|byte| byte == b'.').is_some() {
            while let Some(digit) = self.next_if(|byte| byte.is_ascii_digit()) {
                if scale < 1_000_000_000 {
                    (digits, scale) = (digits * 10 + i64::from(digit - b'0'), scale * 10);
                }
            }
        }
        let digits = if negative { -digits } else { digits } as f64;
        self.operands.numbers.push(if scale == 1 { digits } else { digits / scale as f64 });
    }

    fn string(&mut self, read: impl Fn(&mut Self)) {
        let start = self.operands.bytes.len();
        self.at += 1;
        read(self);
        let Operands { strings, bytes, numbers, .. } = &mut self.operands;
        strings.push((start..bytes.len(), numbers.len()));
    }

    fn literal(&mut self) {
        let mut depth = 0;
        while let Some(mut byte) = self.next_if(|_| true) {
            match byte {
                b')' if depth == 0 => return,
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'\\' => match self.escaped() {
                    Some(escaped) => byte = escaped,
                    None => continue,
                },
                _ => {}
            }
            self.operands.bytes.push(byte);
        }
    }

    fn escaped(&mut self) -> Option<u8> {
        Some(match self.next_if(|_| true)? {
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'b' => 8,
            b'f' => 12,
            b'\n' => return None,
            b'\r' => {
                self.next_if(|byte| byte == b'\n');
                return None;
            }
            first @ b'0'..=b'7' => (0..2)
                .map_while(|_| self.next_if(|byte| matches!(byte, b'0'..=b'7')))
                .fold(first - b'0', |value, digit| value << 3 | (digit - b'0')),
            other => other,
        })
    }

    fn hexadecimal(&mut self) {
        let digits = self.take_while(|byte| byte != b'>');
        let mut digits = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16));
        while let Some(high) = digits.next() {
            self.operands.bytes.push((high << 4 | digits.next().unwrap_or(0)) as u8);
        }
    }

    fn dictionary(&mut self) {
        let (start, mut depth) = (self.at, 0);
        while let Some(byte) = self.next_if(|_| true) {
            match byte {
                b'(' => self.literal(),
                b'<' => depth += 1,
                b'>' if depth == 1 => break,
                b'>' => depth -= 1,
                _ => {}
            }
        }
        self.operands.dictionary = &self.content[start..self.at];
    }
}

fn is_regular(byte: u8) -> bool {
    byte > b' '
        && !matches!(byte, b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_operands_of_every_kind() {
        let mut lexer = Lexer::new(b"/P<</A(>>)/B<41>>>BDC % c\n[(a\\051\\\n(b))-1.5<4 14>.25]TJ");
        assert_eq!(lexer.next_operator().unwrap(), b"BDC");
        assert_eq!(lexer.operands.dictionary, b"<</A(>>)/B<41>>>");
        assert_eq!(lexer.next_operator().unwrap(), b"TJ");
        let strings = Vec::from_iter(lexer.operands.strings());
        assert_eq!(strings, [(&b"a)(b)"[..], 0), (b"A@", 1)]);
        assert_eq!(lexer.operands.numbers, [-1.5, 0.25]);
        assert_eq!(lexer.next_operator(), None);
    }
}
