//! Joins lines into paragraphs, across columns and pages too.

use rayon::prelude::*;

use super::breaks::{Pair, usual_leading};
use super::{Line, Start};
use crate::drafting::Marker;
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
