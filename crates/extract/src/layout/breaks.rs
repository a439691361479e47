//! Whether a line runs on into the next, by how it ends and by the white around it.

use super::{Line, Start, quantile};
use crate::drafting::{
    Ending, Marker, Style, ends_sentence, is_contents_entry, is_definition, part_label,
};
use crate::words;

/// The distance in ems between two lines of one sentence.
pub fn usual_leading(lines: &[&Line]) -> f32 {
    quantile(&mut Vec::from_iter(lines.windows(2).filter_map(leading_within_sentence)), 0.6)
        .max(1.15)
}

fn leading_within_sentence(pair: &[&Line]) -> Option<f32> {
    let [above, below] = pair else { return None };
    let is_within = below.start == Start::Below
        && above.text().ends_with(|c: char| c.is_ascii_lowercase())
        && below.text().bytes().take(2).all(|byte| byte.is_ascii_lowercase());
    is_within.then(|| (below.y - above.y) / below.size)
}

/// The leading around a line, since a passage may be set wider than the rest of its contract.
fn leading_near(lines: &[&Line], index: usize, usual: f32) -> f32 {
    let near = lines[index.saturating_sub(4)..lines.len().min(index + 4)].windows(2);
    let others = near.filter(|pair| !std::ptr::eq(pair[1], lines[index]));
    let narrowest = others.filter_map(leading_within_sentence).reduce(f32::min);
    narrowest.map_or(usual, |leading| leading.max(usual).min(2.5))
}

/// Whether the first word of `next` would not have fitted on the last of `lines`.
fn is_full(lines: &[&Line], next: &Line) -> bool {
    let [earlier @ .., line] = lines else { return false };
    let word = (words::first(next.text()).len() + 1) as f32 * 0.55 * next.size;
    let slack = 0.08 * (line.margin - line.left).min(500.0);
    // An indented block has a margin of its own, which the line before shows.
    let is_flush = |earlier: &&Line| {
        (earlier.right - line.right).abs() < word
            && words::count(line.text()) > 6
            && Ending::of(earlier.text()) == Ending::Open
    };
    line.right + word + slack > line.margin
        || line.margin.is_finite()
            && line.start == Start::Below
            && earlier.last().is_some_and(is_flush)
}

/// Two lines that follow each other.
pub struct Pair<'a> {
    above: &'a Line,
    below: &'a Line,
    is_full: bool,
    /// There is more white between them than between lines of one paragraph.
    is_apart: bool,
    /// There is a blank line or more.
    is_far: bool,
}

impl<'a> Pair<'a> {
    /// The line at `index` and the one before it.
    pub fn at(lines: &[&'a Line], index: usize, usual_leading: f32) -> Self {
        let (above, below) = (lines[index - 1], lines[index]);
        let (leading, size) =
            (leading_near(lines, index, usual_leading), below.size.max(above.size));
        let exceeds =
            |ems: f32| below.start == Start::Below && below.y - above.y > (leading + ems) * size;
        let is_full = is_full(&lines[..index], below);
        Self { above, below, is_full, is_apart: exceeds(0.25), is_far: exceeds(0.9) }
    }

    pub fn runs_on(&self) -> bool {
        let (above, below) = self.texts();
        let is_new_cell = matches!(self.below.start, Start::Cell | Start::Label);
        if is_new_cell
            || self.above.is_footnote != self.below.is_footnote
            || is_contents_entry(above)
        {
            return false;
        }
        let ending = Ending::of(above);
        if let Some(marker) = Marker::parse(below) {
            let is_first_limb =
                Marker::is_alone(above) && below.starts_with('(') && !above.starts_with('(');
            return is_first_limb || ending == Ending::Open && self.is_reference(&marker);
        }
        // A number on a line of its own belongs to the text below, unless it ended the sentence above.
        if Marker::is_alone(above)
            && !(above.ends_with('.') && self.is_apart && self.below.left < self.above.left)
        {
            return true;
        }
        match ending {
            Ending::Open => self.goes_on_unfinished(),
            Ending::Stop => self.is_wrapped() && self.goes_on_after_stop(),
            Ending::Colon | Ending::Limb => {
                self.is_wrapped()
                    && !is_definition(below)
                    && (self.below.start == Start::Below || words::starts_lower(below))
            }
        }
    }

    fn texts(&self) -> (&'a str, &'a str) {
        (self.above.text(), self.below.text())
    }

    /// Set as two lines of one paragraph are.
    fn is_wrapped(&self) -> bool {
        self.is_full && !self.is_apart
    }

    /// Whether what looks like a number only happens to start the line: "under clause / 4.1".
    fn is_reference(&self, marker: &Marker) -> bool {
        let (above, below) = self.texts();
        let (number, rest) = below.split_at(marker.length);
        let (last, has_tab, has_capital) =
            (words::last(above), number.ends_with('\t'), words::starts_upper(rest));
        let may_be_dash = !has_tab && marker.label.starts_with(['-', '–', '—', '*']);
        if marker.style == Style::Bullet && !may_be_dash || self.is_heading() {
            return false;
        }
        if words::is_reference(last) {
            return self.is_wrapped() || !has_tab && !has_capital;
        }
        let is_after_limb = [", and", ", or", ","].iter().any(|end| above.ends_with(end));
        let hangs = self.below.left < self.above.left - 1.0;
        let is_limb = has_tab
            && (is_after_limb || has_capital || self.is_apart || hangs || marker.is_first());
        let is_clause =
            has_capital && (self.is_apart || marker.is_clause_number()) && !words::is_joining(last);
        self.is_full && !is_limb && !is_clause
    }

    /// The full stop is an abbreviation's, or the next sentence is plainly of the same paragraph.
    fn goes_on_after_stop(&self) -> bool {
        let (above, below) = self.texts();
        let is_level = self.below.start == Start::Below && self.below.left < self.above.left + 1.0;
        let is_plain = self.below.styled.strong.is_empty()
            && words::is_opener(words::first(below))
            && !words::is_title(below)
            && !below.contains(['\t', ':', '['])
            && !is_definition(below);
        is_level && is_plain || !ends_sentence(above, below)
    }

    /// The line above has no closing punctuation.
    fn goes_on_unfinished(&self) -> bool {
        let (above, below) = self.texts();
        let (last, count) = (words::last(above), words::count(above));
        let ends_in_small_word =
            words::is_joining(last) && last.ends_with(char::is_alphabetic) && last != "A";
        let needs_more = ends_in_small_word || last.ends_with([',', '-']);
        let is_resized = (self.above.size / self.below.size - 1.0).abs() > 0.12;
        if is_definition(below)
            && !(self.is_wrapped() && (needs_more || words::starts_lower(below)))
        {
            false
        } else if words::starts_lower(below) {
            !self.is_apart || self.is_full || !last.ends_with(',') && !self.is_heading()
        } else if is_resized && !(self.is_wrapped() && count > 10) {
            false
        } else if self.is_heading() || self.above.styled.is_all_strong() && !self.is_full {
            self.is_wrapped_heading() || needs_more && count > 8
        } else if needs_more {
            self.is_full || count > if self.is_apart { 8 } else { 4 }
        } else {
            self.goes_on_with_capital()
        }
    }

    /// The capital below is a name's or a defined term's, unless the full stop above was forgotten.
    fn goes_on_with_capital(&self) -> bool {
        let (above, below) = self.texts();
        let turns_strong = self.below.styled.is_all_strong() && !self.above.styled.is_all_strong();
        let starts_afresh = turns_strong && Ending::of(below) == Ending::Open
            || self.below.start != Start::Below && part_label(below).is_some()
            || words::is_opener(words::first(below)) && !words::is_upper(below);
        let (count, Line { left, right, margin, .. }) = (words::count(above), self.above);
        let is_long = right - left > 0.6 * (margin - left) && count > 6;
        let is_prose = !starts_afresh && !above.contains('\t');
        match self.below.start {
            Start::Below if self.is_apart => {
                let is_all_capitals = words::is_upper(above) && words::is_upper(below) && count > 8;
                let is_one_phrase =
                    is_prose && count > 5 && !words::is_title(above) && !words::has_verb(below);
                self.is_full && (is_all_capitals || is_one_phrase && !self.is_far)
            }
            Start::Below => self.is_full || is_long && is_prose,
            _ => (self.is_full || is_long || count > 20) && !starts_afresh,
        }
    }

    /// Whether the line above looks like a heading.
    fn is_heading(&self) -> bool {
        let (above, below) = self.texts();
        let text = Marker::parse(above).map_or(above, |marker| &above[marker.length..]);
        if words::is_joining(words::last(text)) || !words::starts_upper(text) {
            return false;
        }
        let is_stronger = self.above.styled.is_all_strong() && !self.below.styled.is_all_strong();
        let stands_out = is_stronger || self.above.size > 1.1 * self.below.size;
        match self.is_full {
            true => stands_out && words::is_opener(words::first(below)),
            false => stands_out || words::count(text) < 8 && words::is_title(text),
        }
    }

    /// Whether both lines are one heading, as in a narrow margin.
    fn is_wrapped_heading(&self) -> bool {
        let (above, below) = self.texts();
        let are_alike = [self.above, self.below]
            .iter()
            .all(|line| line.styled.is_all_strong() && part_label(line.text()).is_none());
        let are_close = self.below.start == Start::Below && !self.is_apart;
        let has_title = Marker::parse(above).is_none_or(|marker| marker.length < above.len());
        let is_rest = Ending::of(below) == Ending::Open && words::count(below) < 4;
        are_alike
            && are_close
            && has_title
            && (self.is_full || is_rest || words::is_joining(words::last(above)))
    }
}
