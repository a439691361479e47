//! Joins lines into paragraphs, across columns and pages too.

use rayon::prelude::*;

use super::{Line, Start, quantile};
use crate::drafting::{
    Ending, Marker, Style, ends_sentence, is_contents_entry, is_definition, part_label,
};
use crate::paragraph::{Anchor, Paragraph, Role, Styled};
use crate::spelling::Hyphens;
use crate::words;

const SOFT_HYPHEN: char = '\u{ad}';

pub fn join(lines: &[&Line]) -> Vec<Paragraph> {
    let learn = || Hyphens::learn(&Vec::from_iter(lines.iter().map(|line| line.text())));
    let (leading, hyphens) = rayon::join(|| usual_leading(lines), learn);
    let is_new = |index: usize| index == 0 || !Pair::at(lines, index, leading).runs_on();
    let mut starts: Vec<_> =
        (0..lines.len()).into_par_iter().filter(|&index| is_new(index)).collect();
    // A label is one paragraph, however its lines end.
    starts.dedup_by(|next, last| {
        lines[*last].start == Start::Label
            && lines[*next].start == Start::Below
            && *next - *last < 14
    });
    starts.push(lines.len());
    starts.par_windows(2).map(|pair| paragraph(&lines[pair[0]..pair[1]], &hyphens)).collect()
}

fn paragraph(lines: &[&Line], hyphens: &Hyphens) -> Paragraph {
    let role = match lines[0].start {
        Start::Label => Role::Label,
        Start::Cell => Role::Cell,
        _ => Role::Body,
    };
    let mut styled = Styled::default();
    styled.text.reserve(lines.iter().map(|line| line.text().len() + 1).sum());
    styled.append(&lines[0].styled);
    let mut paragraph =
        Paragraph { styled, indent: lines[0].left, role, anchors: vec![lines[0].anchor] };
    lines[1..].iter().for_each(|line| append(&mut paragraph, line, hyphens));
    paragraph
}

fn append(paragraph: &mut Paragraph, line: &Line, hyphens: &Hyphens) {
    let styled = &mut paragraph.styled;
    let ends_word = |text: &str| text.ends_with(char::is_alphanumeric);
    if styled.text.ends_with(SOFT_HYPHEN) || hyphens.is_soft(&styled.text, line.text()) {
        styled.truncate(styled.text.floor_char_boundary(styled.text.len() - 1));
    } else if Marker::is_alone(&styled.text) {
        styled.text.push('\t');
    } else if !styled.text.strip_suffix(['-', '/', '—']).is_some_and(ends_word)
        || matches!(words::first(line.text()), "and" | "or")
    {
        styled.text.push(' ');
    }
    let place = |anchor: &Anchor| (anchor.page, anchor.source);
    if paragraph.anchors.last().map(place) != Some(place(&line.anchor)) {
        paragraph.anchors.push(Anchor { at: styled.text.len(), ..line.anchor });
    }
    styled.append(&line.styled);
}

/// The distance in ems between two lines of one sentence.
fn usual_leading(lines: &[&Line]) -> f32 {
    quantile(&mut Vec::from_iter(lines.windows(2).filter_map(leading_within_sentence)), 0.6)
        .max(1.15)
}

fn leading_within_sentence(pair: &[&Line]) -> Option<f32> {
    let [above, below] = pair else { return None };
    let is_lower = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_lowercase);
    let is_within = below.start == Start::Below
        && is_lower(above.text().as_bytes().last())
        && below.text().bytes().take(2).all(|byte| is_lower(Some(&byte)));
    is_within.then(|| (below.y - above.y) / below.size)
}

/// Two lines that follow each other.
struct Pair<'a> {
    above: &'a Line,
    below: &'a Line,
    ending: Ending,
    /// The first word below would not have fitted above.
    is_full: bool,
    /// There is more white between them than between lines of one paragraph.
    is_apart: bool,
    /// There is a blank line or more.
    is_far: bool,
}

impl<'a> Pair<'a> {
    fn at(lines: &[&'a Line], index: usize, leading: f32) -> Self {
        let (above, below) = (lines[index - 1], lines[index]);
        let earlier = index
            .checked_sub(2)
            .map(|earlier| lines[earlier])
            .filter(|_| above.start == Start::Below);
        let word = (words::first(below.text()).len() + 1) as f32 * 0.55 * below.size;
        let slack = 0.08 * (above.margin - above.left).min(500.0);
        // An indented block has a margin of its own, which its other lines show.
        let is_flush = |other: &Line| {
            (other.right - above.right).abs() < word && words::count(above.text()) > 6
        };
        let is_full = above.right + word + slack > above.margin
            || above.margin.is_finite()
                && earlier.is_some_and(|earlier| {
                    is_flush(earlier) && Ending::of(earlier.text()) == Ending::Open
                });
        // A passage may be set wider than the rest of its contract.
        let near = lines[index.saturating_sub(4)..lines.len().min(index + 4)].windows(2);
        let own = near
            .filter(|pair| !std::ptr::eq(pair[1], below))
            .filter_map(leading_within_sentence)
            .reduce(f32::min);
        let leading = own.map_or(leading, |own| own.max(leading).min(2.5));
        let exceeds = |extra: f32| {
            below.start == Start::Below
                && below.y - above.y > (leading + extra) * below.size.max(above.size)
        };
        Self {
            above,
            below,
            ending: Ending::of(above.text()),
            is_full,
            is_apart: exceeds(0.25),
            is_far: exceeds(0.9),
        }
    }

    fn runs_on(&self) -> bool {
        let (above, below) = (self.above.text(), self.below.text());
        if matches!(self.below.start, Start::Cell | Start::Label)
            || self.above.is_footnote != self.below.is_footnote
            || is_contents_entry(above)
        {
            return false;
        }
        if let Some(marker) = Marker::parse(below) {
            return Marker::is_alone(above) && below.starts_with('(') && !above.starts_with('(')
                || self.is_reference(&marker);
        }
        if Marker::is_alone(above)
            && !(above.ends_with('.') && self.is_apart && self.below.left < self.above.left)
        {
            return true;
        }
        match self.ending {
            Ending::Open => self.goes_on_unfinished(),
            Ending::Stop => self.goes_on_after_stop(),
            _ => {
                !self.is_apart
                    && self.is_full
                    && !is_definition(below)
                    && (self.below.start == Start::Below || words::starts_lower(below))
            }
        }
    }

    fn goes_on_after_stop(&self) -> bool {
        let (above, below) = (self.above.text(), self.below.text());
        if !self.is_full || self.is_apart {
            return false;
        }
        let is_level = self.below.start == Start::Below && self.below.left < self.above.left + 1.0;
        let is_plain = self.below.styled.strong.is_empty()
            && !words::is_title(below)
            && !below.contains(['\t', ':', '['])
            && !is_definition(below);
        let end = &above[above.floor_char_boundary(above.len().saturating_sub(30))..];
        is_level && is_plain && words::is_opener(words::first(below)) || !ends_sentence(end, below)
    }

    /// Whether what looks like a number only happens to start the line: "under clause / 4.1".
    fn is_reference(&self, marker: &Marker) -> bool {
        let (last, rest) = (words::last(self.above.text()), &self.below.text()[marker.length..]);
        let has_tab = self.below.text()[..marker.length].ends_with('\t');
        if marker.style == Style::Bullet
            && (has_tab || !marker.label.starts_with(['-', '–', '—', '*']))
            || self.ending != Ending::Open
        {
            return false;
        }
        if words::is_reference(last) && !self.is_heading() {
            return self.is_full && !self.is_apart || !has_tab && !words::starts_upper(rest);
        }
        let is_after_item = self.above.text().ends_with(", and")
            || self.above.text().ends_with(", or")
            || last.ends_with(',');
        let is_item = has_tab
            && (is_after_item
                || words::starts_upper(rest)
                || self.is_apart
                || self.below.left < self.above.left - 1.0
                || marker.is_first());
        self.is_full
            && !is_item
            && !self.is_heading()
            && !(words::starts_upper(rest)
                && (self.is_apart || marker.is_clause_number())
                && !words::is_joining(last))
    }

    fn is_heading(&self) -> bool {
        let text = self.above.text();
        let text = Marker::parse(text).map_or(text, |marker| &text[marker.length..]);
        let stands_out = self.above.styled.is_all_strong() && !self.below.styled.is_all_strong()
            || self.above.size > 1.1 * self.below.size;
        !words::is_joining(words::last(text))
            && words::starts_upper(text)
            && (stands_out && !self.is_full
                || words::count(text) < 8 && words::is_title(text) && !self.is_full
                || stands_out && words::is_opener(words::first(self.below.text())))
    }

    fn is_wrapped_heading(&self) -> bool {
        let (above, below) = (self.above.text(), self.below.text());
        let are_alike = self.above.styled.is_all_strong()
            && self.below.styled.is_all_strong()
            && self.below.start == Start::Below;
        let has_title = Marker::parse(above).is_none_or(|marker| marker.length < above.len());
        are_alike
            && !self.is_apart
            && has_title
            && part_label(above).is_none()
            && part_label(below).is_none()
            && (self.is_full
                || Ending::of(below) == Ending::Open && words::count(below) < 4
                || words::is_joining(words::last(above)))
    }

    fn goes_on_unfinished(&self) -> bool {
        let (above, below) = (self.above.text(), self.below.text());
        let last = words::last(above);
        let is_hanging =
            words::is_joining(last) && last.ends_with(char::is_alphabetic) && last != "A"
                || last.ends_with([',', '-']);
        let is_wrapped = self.is_full && !self.is_apart;
        if is_definition(below) && !(is_wrapped && (is_hanging || words::starts_lower(below))) {
            return false;
        }
        if words::starts_lower(below) {
            return !self.is_apart || self.is_full || !last.ends_with(',') && !self.is_heading();
        }
        let resized = (self.above.size / self.below.size - 1.0).abs() > 0.12;
        if resized && !(is_wrapped && words::count(above) > 10) {
            return false;
        }
        if self.is_heading() || self.above.styled.is_all_strong() && !self.is_full {
            return self.is_wrapped_heading() || is_hanging && words::count(above) > 8;
        }
        if is_hanging {
            return self.is_full
                || !self.is_apart && words::count(above) > 4
                || words::count(above) > 8;
        }
        let is_new_heading = self.below.styled.is_all_strong()
            && !self.above.styled.is_all_strong()
            && Ending::of(below) == Ending::Open
            || part_label(below).is_some() && self.below.start != Start::Below;
        let is_long = self.above.right - self.above.left
            > 0.6 * (self.above.margin - self.above.left)
            && words::count(above) > 6;
        let opens = words::is_opener(words::first(below)) && !words::is_upper(below);
        match self.below.start {
            Start::Below if self.is_apart => {
                let is_shouted =
                    words::is_upper(above) && words::is_upper(below) && words::count(above) > 8;
                let is_in_line = !self.is_far
                    && !opens
                    && !is_new_heading
                    && words::count(above) > 5
                    && !words::is_title(above)
                    && !words::has_verb(below)
                    && !above.contains('\t');
                self.is_full && (is_shouted || is_in_line)
            }
            Start::Below => {
                self.is_full || is_long && !opens && !is_new_heading && !above.contains('\t')
            }
            _ => (self.is_full || is_long || words::count(above) > 20) && !is_new_heading && !opens,
        }
    }
}
