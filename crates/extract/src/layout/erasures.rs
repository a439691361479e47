//! Struck-out words keep their room until the lines are known, or they would look like gaps.

use super::{Line, Start};

/// The text of a piece that has only struck-out words.
pub const ERASED: &str = "\u{200b}";

/// Removes the lines without text, and moves the rest up.
pub fn close_up(lines: &mut Vec<Line>) {
    let (mut last_y, mut raised) = (f32::NAN, 0.0);
    // Of the steps down over the removed lines only the largest stays, which may part two paragraphs.
    let mut removed: Option<(f32, Start)> = None;
    lines.retain_mut(|line| {
        let mut step = line.y - std::mem::replace(&mut last_y, line.y);
        if let Some((earlier, start)) = removed.take().filter(|_| line.start == Start::Below) {
            if start == Start::Below {
                raised += step.min(earlier);
            }
            (step, line.start) = (step.max(earlier), start);
        }
        line.y -= raised;
        removed = line.text().is_empty().then_some((step, line.start));
        removed.is_none()
    });
}
