//! Footnotes, which stand in the middle of any sentence that goes on over the page.

use super::Line;
use crate::drafting::{Ending, Marker};

/// Marks the small, numbered lines at the foot of a page.
pub fn mark(page: &mut [Line], usual_size: f32) {
    let Some(last) = page.iter().rposition(|line| line.size > 0.92 * usual_size) else { return };
    let foot = &mut page[last + 1..];
    let is_mark = |c: char| c.is_ascii_digit() || "*†‡[".contains(c);
    // Small print may be a clause too.
    let is_note = |text: &str| {
        text.starts_with(is_mark)
            && Marker::parse(text).is_none_or(|marker| !text[..marker.length].contains(['.', ')']))
    };
    if foot.first().is_some_and(|line| is_note(line.text())) {
        foot.iter_mut().for_each(|line| line.is_footnote = true);
    }
}

/// Moves each page's footnotes to after the sentence that they interrupt.
pub fn postpone(pages: &[Vec<Line>]) -> Vec<&Line> {
    let (mut ordered, mut waiting) = (Vec::<&Line>::new(), Vec::new());
    for line in pages.iter().flatten() {
        if line.is_footnote { &mut waiting } else { &mut ordered }.push(line);
        if !waiting.is_empty()
            && ordered.last().is_some_and(|last| Ending::of(last.text()) == Ending::Stop)
        {
            ordered.append(&mut waiting);
        }
    }
    ordered.append(&mut waiting);
    ordered
}
