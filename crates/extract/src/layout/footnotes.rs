//! Footnotes, which stand in the middle of any sentence that goes on over the page.

use super::{Line, Start, quantile};
use crate::drafting::Ending;

/// Moves each page's footnotes to after the sentence that they interrupt.
pub fn postpone(lines: Vec<Line>) -> Vec<Line> {
    let usual = quantile(&mut Vec::from_iter(lines.iter().map(|line| line.size)), 0.5);
    let mut is_footnote = Vec::with_capacity(lines.len());
    for page in lines.chunk_by(|a, b| a.anchor.page == b.anchor.page) {
        let body = page
            .iter()
            .rposition(|line| line.size > 0.92 * usual)
            .map_or(page.len(), |last| last + 1);
        let is_marked = |line: &Line| {
            line.text().starts_with(|c: char| c.is_ascii_digit() || "*†‡[".contains(c))
        };
        let first = if page.get(body).is_some_and(is_marked) { body } else { page.len() };
        is_footnote.extend((0..page.len()).map(|index| index >= first));
    }
    let (mut ordered, mut waiting) = (Vec::with_capacity(lines.len()), Vec::new());
    let mut resumes = false;
    for (mut line, is_footnote) in lines.into_iter().zip(is_footnote) {
        if is_footnote {
            if waiting.is_empty() {
                line.start = Start::Cell;
            }
            waiting.push(line);
            continue;
        }
        if resumes {
            line.start = if line.start == Start::Label { Start::Label } else { Start::Cell };
        }
        resumes = !waiting.is_empty() && Ending::of(line.text()) == Ending::Stop;
        ordered.push(line);
        if resumes {
            ordered.append(&mut waiting);
        }
    }
    ordered.append(&mut waiting);
    ordered
}
