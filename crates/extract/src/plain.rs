//! LAUKIN's extraction: each page's text on its own, cut into sentences by a regex.

use std::sync::LazyLock;

use regex::Regex;

use crate::Sentence;
use crate::contract::Draft;
use crate::paragraph::{Anchor, Paragraph};

static END: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[.!?] ").unwrap());

pub fn parse(paragraphs: Vec<Paragraph>) -> Draft {
    let page = |paragraph: &Paragraph| paragraph.anchors.first().map_or(0, |anchor| anchor.page);
    let mut draft = Draft::default();
    for paragraphs in paragraphs.chunk_by(|a, b| page(a) == page(b)) {
        let text =
            Vec::from_iter(paragraphs.iter().map(Paragraph::text)).join(" ").replace('\t', " ");
        let offset = draft.text.len();
        let mut start = 0;
        for end in END.find_iter(&text).map(|found| found.end() - 1).chain([text.len()]) {
            let text = text[start..end].into();
            draft.sentences.push(Sentence {
                text,
                start: offset + start,
                end: offset + end,
                ..Sentence::default()
            });
            start = end + 1;
        }
        draft.anchors.push(Anchor { at: offset, page: page(&paragraphs[0]), source: 0 });
        draft.text.extend([&text, "\n"]);
    }
    draft
}
