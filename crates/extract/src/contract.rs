//! What reading a contract gives.

use std::ops::Range;

use crate::paragraph::Anchor;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contract {
    /// A paragraph to a line, with its number and heading. A sentence's limbs share its line.
    pub text: String,
    /// In reading order, however short.
    pub sentences: Vec<Sentence>,
    pub pages: Pages,
    /// Each page's number, and the code point at which its text starts.
    pub page_starts: Vec<(u32, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pages {
    /// None in a format without pages.
    pub count: Option<u32>,
    pub recognised: usize,
    /// The pages that only OCR could have read.
    pub left_out: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// `start..end` of the contract's text. A limb of a long list has its lead-in in front too.
    pub text: String,
    /// In code points.
    pub start: usize,
    pub end: usize,
    pub page: Option<u32>,
    pub part: Option<String>,
    pub section: Option<String>,
    pub heading: Option<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Clause,
    /// Guidance for the drafter or the reader.
    Note,
    /// No sentence: a table's cell, a form, an address, a signature block.
    Other,
}

impl Contract {
    /// The page of a code point of the text.
    pub fn page_at(&self, offset: usize) -> Option<u32> {
        let after = self.page_starts.partition_point(|&(_, start)| start <= offset);
        Some(self.page_starts[after.checked_sub(1)?].0)
    }
}

impl Sentence {
    pub fn word_count(&self) -> usize {
        crate::words::count(&self.text) + crate::words::count_unspaced(&self.text)
    }
}

/// A contract whose offsets are still in bytes.
#[derive(Default)]
pub(crate) struct Draft {
    pub text: String,
    pub anchors: Vec<Anchor>,
    pub sentences: Vec<Sentence>,
}

impl Draft {
    pub fn into_contract(self, pages: Pages) -> Contract {
        let Self { text, mut anchors, sentences } = self;
        anchors.retain(|_| pages.count.is_some());
        anchors.dedup_by_key(|anchor| anchor.page);
        let mut counter = CodePoints::new(&text);
        let page_starts =
            anchors.iter().map(|anchor| (anchor.page, counter.before(anchor.at))).collect();
        let mut contract = Contract { page_starts, pages, ..Contract::default() };
        for sentence in sentences {
            let (start, end) = (counter.before(sentence.start), counter.before(sentence.end));
            contract.sentences.push(Sentence {
                start,
                end,
                page: contract.page_at(start),
                ..sentence
            });
        }
        Contract { text, ..contract }
    }

    /// Points the sentences into the text that the draft was made from.
    pub fn into_sentences_of(mut self, source: &str) -> Vec<Sentence> {
        let mut counter = CodePoints::new(source);
        let mut sentences = std::mem::take(&mut self.sentences);
        for sentence in &mut sentences {
            let last = self.text.floor_char_boundary(sentence.end - 1);
            sentence.start = counter.before(self.find_in(source, sentence.start).start);
            sentence.end = counter.before(self.find_in(source, last).end);
        }
        sentences
    }

    /// Within a line, only what is blank differs between the two texts.
    fn find_in(&self, source: &str, at: usize) -> Range<usize> {
        let anchor = self.anchors[self.anchors.partition_point(|anchor| anchor.at <= at) - 1];
        let shown = |c: &char| !crate::words::is_blank(*c);
        let before = self.text[anchor.at..at].chars().filter(shown).count();
        let found = source[anchor.source..].char_indices().filter(|(_, c)| shown(c)).nth(before);
        found.map_or(source.len()..source.len(), |(at, c)| {
            anchor.source + at..anchor.source + at + c.len_utf8()
        })
    }
}

/// Turns byte offsets into code points, quickly when each is near the last.
struct CodePoints<'a> {
    text: &'a str,
    byte: usize,
    count: usize,
}

impl<'a> CodePoints<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, byte: 0, count: 0 }
    }

    fn before(&mut self, byte: usize) -> usize {
        let between = self.text[byte.min(self.byte)..byte.max(self.byte)].chars().count();
        self.count = if byte < self.byte { self.count - between } else { self.count + between };
        self.byte = byte;
        self.count
    }
}
