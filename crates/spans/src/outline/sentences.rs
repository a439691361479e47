//! Sentences with their limbs and headings.

use std::ops::Range;

use super::{Gap, Shape, Word};

/// Text without punctuation is cut at these lengths, so that the work stays linear.
const LONGEST_SENTENCE: usize = 400;
const LONGEST_LIMB: usize = 150;
const SHORTEST_LIMB: usize = 4;

#[derive(Clone, Default)]
pub struct Sentence {
    /// Without its number or a run-in heading.
    pub words: Range<usize>,
    pub limbs: Vec<Range<usize>>,
    pub heading: Range<usize>,
    /// The last heading in capitals or with another right under it.
    pub chapter: Range<usize>,
    /// The last sentence with a colon, when this one is an item of a list.
    pub lead_in: Range<usize>,
    /// Counts up at each number, heading and new line.
    pub paragraph: usize,
    pub is_numbered: bool,
}

pub fn sentences(words: &[Word]) -> Vec<Sentence> {
    let (mut sentences, mut place) = (Vec::new(), Sentence::default());
    let (mut start, mut after_heading, mut lead_in) = (0, false, 0..0);
    while start < words.len() {
        let body = start + numbering(&words[start..]);
        let (length, is_heading) = match heading_length(&words[body..]) {
            0 => (sentence_length(&words[body..]), false),
            length => (length, true),
        };
        let range = body..body + length;
        place.is_numbered = body > start || after_heading && place.is_numbered;
        place.paragraph += usize::from(body > start || is_heading || words[start].gap >= Gap::Wide);
        if is_heading {
            if words[range.clone()].iter().all(|word| word.shape != Shape::Title) {
                place.chapter = range.clone();
            } else if after_heading {
                place.chapter = place.heading.clone();
            }
            place.heading = range.clone();
        } else if words[range.clone()].iter().filter(|word| !word.is_slight).count() > 1 {
            let is_item = body > start && words[start].shape != Shape::Number;
            if !is_item && place.is_numbered {
                lead_in = 0..0;
            }
            place.lead_in = if is_item { lead_in.clone() } else { 0..0 };
            sentences.push(Sentence {
                words: range.clone(),
                limbs: limbs(words, &range),
                ..place.clone()
            });
            if let Some(colon) = words[range.clone()].iter().position(|word| word.text == ":") {
                lead_in = body..body + colon;
            }
        }
        (start, after_heading) = (range.end, is_heading);
    }
    sentences
}

/// The length of the numbers and bullets at the start: `Section 4.`, `12.3 (a)`.
fn numbering(words: &[Word]) -> usize {
    let mut length = 0;
    while let more @ 1.. = number(&words[length..]) {
        length += more;
    }
    length
}

fn number(words: &[Word]) -> usize {
    match words {
        [open, label, close, ..] if open.text == "(" && is_label(label) && close.text == ")" => 3,
        [label, close, ..] if is_label(label) && close.is(&[".", ")"]) => 2,
        [bullet, ..] if bullet.is(&["•", "●", "·", "▪", "-", "–", "—", ".", ":"]) => 1,
        [name, label, next, ..]
            if name.is(&["section", "article", "clause"])
                && is_label(label)
                && next.shape != Shape::Lower =>
        {
            2
        }
        [label, next, ..] if label.shape == Shape::Number && is_label(label) => usize::from(
            next.is_capitalised() || next.is_quote() || next.text == "(" || next.gap >= Gap::Wide,
        ),
        _ => 0,
    }
}

fn is_label(word: &Word) -> bool {
    let is_roman = || word.text.len() < 6 && word.text.bytes().all(|c| b"ivxIVX".contains(&c));
    match word.shape {
        Shape::Number => word.text.len() <= 2 || word.text.contains('.'),
        Shape::Mark => false,
        _ => word.text.len() == 1 || is_roman(),
    }
}

/// A few capitalised words up to a full stop, a colon or a gap; 0 if the text starts otherwise.
fn heading_length(words: &[Word]) -> usize {
    if !words.first().is_some_and(Word::is_capitalised) {
        return 0;
    }
    for (i, word) in words.iter().enumerate().take(14).skip(1) {
        let next_is_lower = |i: usize| words.get(i).is_some_and(|word| word.shape == Shape::Lower);
        if word.gap >= Gap::Wide && !next_is_lower(i) && !words[i - 1].is_slight {
            return i;
        }
        if word.text == ":" || word.text == "." && !words[i - 1].is_abbreviation() {
            return i + 1;
        }
        let is_verb = word.is(&["is", "are", "be", "shall", "will", "may", "must", "means"]);
        let is_prose = word.shape == Shape::Lower && !word.is_slight;
        if is_verb || word.text == "$" || is_prose && !is_short_line(words) {
            break;
        }
    }
    0
}

/// Headings in sentence case are known by standing alone.
fn is_short_line(words: &[Word]) -> bool {
    let end = words.iter().take(9).skip(1).position(|word| word.gap >= Gap::Line);
    end.is_some_and(|last| !words[last].is_slight && words[last + 1].shape != Shape::Lower)
}

fn sentence_length(words: &[Word]) -> usize {
    let longest = words.len().min(LONGEST_SENTENCE);
    let too_long = |i: usize| i > LONGEST_SENTENCE * 3 / 4 && starts_limb(words, i);
    (1..longest).find(|&i| starts_sentence(words, i) || too_long(i)).unwrap_or(longest)
}

fn starts_sentence(words: &[Word], i: usize) -> bool {
    let word = &words[i];
    if word.gap == Gap::None {
        return false;
    }
    let closes = i > 1 && (words[i - 1].is_quote() || words[i - 1].is(&[")", "]"]));
    let stop = i - 1 - usize::from(closes);
    if stop > 0 && words[stop].is(&[".", "?", "!", "。", "।"]) {
        let is_opener =
            word.is(&["the", "this", "in", "if", "each", "any", "all", "such", "neither"]);
        let is_clear = word.gap >= Gap::Line || is_opener || !words[stop - 1].is_abbreviation();
        return is_clear && (word.shape != Shape::Lower || number(&words[i..]) > 0);
    }
    if word.gap < Gap::Wide || words[i - 1].is(&[":", ",", "and", "or", "section", "clause"]) {
        return false;
    }
    match number(&words[i..]) {
        0 => starts_paragraph(words, i),
        _ if words[i - 1].text == ";" => false,
        _ if word.shape == Shape::Number && word.text.contains('.') => true,
        length => length > 1 && heading_length(&words[i + length..]) > 0,
    }
}

/// A new line with a capital or a defined term, unless a page's footer has come between.
fn starts_paragraph(words: &[Word], i: usize) -> bool {
    let (before, word) = (&words[i - 1], &words[i]);
    let is_open = before.is_slight && before.shape != Shape::Mark;
    word.gap == Gap::Line
        && (word.is_capitalised() && before.text != ";" || word.is_quote())
        && !is_open
        && words[i..].iter().take(30).all(|word| word.gap != Gap::Page)
}

fn starts_limb(words: &[Word], i: usize) -> bool {
    let (before, word) = (&words[i - 1], &words[i]);
    let is_item = || {
        let refers =
            before.shape == Shape::Number || before.is(&["clause", "section", "paragraph"]);
        number(&words[i..]) > 1
            && (word.gap >= Gap::Wide
                || word.shape == Shape::Mark && words[i + 1].shape != Shape::Number && !refers)
    };
    word.gap > Gap::None
        && (before.is(&[";", ":"])
            || word.gap == Gap::Page
            || word.gap == Gap::Line
                && (word.shape != Shape::Lower || before.shape != Shape::Lower)
            || before.text == ","
                && word.is(&["provided", "except", "unless", "but", "and", "then"])
            || is_item())
}

fn limbs(words: &[Word], sentence: &Range<usize>) -> Vec<Range<usize>> {
    let is_joint = |word: &Word| word.is(&["and", "or", ","]);
    let (mut limbs, mut start) = (Vec::new(), sentence.start);
    for end in sentence.start + 1..=sentence.end {
        let fits = end + SHORTEST_LIMB <= sentence.end;
        if end == sentence.end || fits && (starts_limb(words, end) || end - start >= LONGEST_LIMB) {
            let from = start + words[start..end].iter().take_while(|word| is_joint(word)).count();
            let from = from + numbering(&words[from..end]);
            let to = end - words[from..end].iter().rev().take_while(|word| is_joint(word)).count();
            if to - from >= SHORTEST_LIMB {
                limbs.push(from..to);
                start = end;
            }
        }
    }
    limbs
}

impl Sentence {
    /// The whole sentence, then its limbs if it has several.
    pub fn parts(&self) -> impl Iterator<Item = &Range<usize>> {
        std::iter::once(&self.words).chain(self.limbs.iter().filter(|_| self.limbs.len() > 1))
    }
}
