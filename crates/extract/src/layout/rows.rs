//! A page's words, gathered by baseline.

use clausekit_pdf::{PICTURE, Word};

use super::erasures::ERASED;
use super::{Piece, Row, quantile};
use crate::drafting::Marker;
use crate::paragraph::Styled;

/// A wider gap than this, in ems, may be a tab or a gutter.
const WIDE_GAP: f32 = 0.75;

pub fn of(words: Vec<Word>, page: u32) -> Vec<Row> {
    // Words drawn one after another stay together, even on a scan whose baselines drift.
    let follows = |a: &Word, b: &Word| {
        let size = a.size.max(b.size);
        (-0.3 * size..1.5 * size).contains(&(b.left - a.right))
            && (a.baseline - b.baseline).abs() < 0.4 * size
    };
    let mut runs = Vec::from_iter(words.chunk_by(follows).map(Run::new));
    let usual = quantile(&mut Vec::from_iter(words.iter().step_by(4).map(|word| word.size)), 0.5);
    remove_watermarks(&mut runs, usual);
    runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let (mut rows, mut rest) = (Vec::new(), &runs[..]);
    while let Some(first) = rest.first() {
        let is_level = |run: &&Run| run.baseline - first.baseline < 0.45 * run.size.max(first.size);
        let level;
        (level, rest) = rest.split_at(rest.iter().take_while(is_level).count().max(1));
        rows.extend(row(level, page));
    }
    rows
}

struct Run<'a> {
    words: &'a [Word],
    baseline: f32,
    size: f32,
}

impl<'a> Run<'a> {
    fn new(words: &'a [Word]) -> Self {
        let middle = &words[words.len() / 4..words.len() - words.len() / 4];
        let longest = middle.iter().max_by_key(|word| word.text.len()).unwrap_or(&words[0]);
        Self { words, baseline: longest.baseline, size: longest.size }
    }
}

/// Giant text is a watermark when other text runs through it.
fn remove_watermarks(runs: &mut Vec<Run>, usual: f32) {
    let is_giant = |run: &Run| run.size > 2.5 * usual;
    let mut baselines =
        Vec::from_iter(runs.iter().filter(|run| !is_giant(run)).map(|run| run.baseline));
    baselines.sort_by(f32::total_cmp);
    let above = |y: f32| baselines.partition_point(|&baseline| baseline < y);
    runs.retain(|run| {
        !is_giant(run)
            || run.size < 4.0 * usual
                && above(run.baseline - 0.7 * run.size) == above(run.baseline + usual)
    });
}

fn row(runs: &[Run], page: u32) -> Option<Row> {
    let is_picture = |word: &Word| word.text.starts_with(PICTURE);
    let main =
        runs.iter().filter(|run| !is_picture(&run.words[0])).max_by_key(|run| run.words.len())?;
    let mut words =
        Vec::from_iter(runs.iter().flat_map(|run| run.words.iter().map(move |word| (word, run))));
    words.sort_by(|(a, _), (b, _)| a.left.total_cmp(&b.left));
    // A picture counts only where a number would stand.
    let first_text = words.iter().position(|(word, _)| !is_picture(word))?;
    let picture =
        words[..first_text].first().filter(|_| !Marker::is_alone(&words[first_text].0.text));
    let mut pieces: Vec<Piece> = Vec::new();
    let mut last: Option<&Word> = None;
    for &(word, run) in
        picture.into_iter().chain(words.iter().filter(|(word, _)| !is_picture(word)))
    {
        match pieces.last_mut().zip(last) {
            Some((piece, last))
                if word.left - piece.right < WIDE_GAP * main.size && !is_picture(last) =>
            {
                if !piece.styled.text.is_empty() && !word.text.is_empty() && is_spaced(last, word) {
                    piece.styled.text.push(' ');
                }
                piece.styled.push(&word.text, word.strong);
                piece.right = piece.right.max(word.right);
                if run.words.len() > 2 {
                    (piece.y, piece.size) = (run.baseline, run.size);
                }
            }
            _ => {
                let styled = Styled {
                    text: String::with_capacity(run.words.len().min(16) * 8),
                    strong: 0..0,
                };
                let mut piece = Piece {
                    styled,
                    left: word.left,
                    right: word.right,
                    y: run.baseline,
                    size: run.size,
                };
                piece.styled.push(&word.text, word.strong);
                pieces.push(piece);
            }
        }
        last = if word.text.is_empty() {
            last.filter(|last| !is_picture(last)).or(Some(word))
        } else {
            Some(word)
        };
    }
    pieces
        .iter_mut()
        .filter(|piece| piece.styled.text.is_empty())
        .for_each(|piece| piece.styled.text = ERASED.into());
    Row::new(pieces, page, 0)
}

/// A filled field, or a word struck out, leaves a gap beside punctuation.
fn is_spaced(last: &Word, word: &Word) -> bool {
    let closes =
        matches!(word.text.as_bytes(), [b',' | b';' | b'.' | b')'] | [b')', b',' | b';' | b'.'])
            || word.text.starts_with('”') && !word.text.contains(char::is_alphanumeric);
    let opens = matches!(last.text.as_str(), "(" | "“")
        || !last.spaced && matches!(last.text.as_str(), "£" | "$" | "€" | "₹");
    let is_ordinal =
        word.size < 0.9 * last.size && matches!(word.text.as_str(), "st" | "nd" | "rd" | "th");
    !closes && !opens && !is_ordinal && (last.spaced || word.left - last.right > 0.1 * word.size)
}
