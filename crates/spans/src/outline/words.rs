//! A text as words and marks of punctuation.

use clausekit_learner::Key;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Lower,
    Title,
    Upper,
    Number,
    Mark,
}

/// The white space before a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Wide,
    Line,
    /// The blank lines that a page break leaves.
    Page,
}

pub struct Word<'a> {
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
    pub gap: Gap,
    pub shape: Shape,
    /// In lower case and American spelling, with all numbers alike.
    pub plain: Key,
    /// The first letters of `plain`. The names of the parties all have one stem.
    pub stem: Key,
    /// How often the contract has this word do something that only a party does.
    pub acts: u16,
    /// Whether it is a word that says little alone, or a mark.
    pub is_slight: bool,
}

impl Word<'_> {
    /// Whether it is one of these words, in any letter case.
    pub fn is(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self.shape, Shape::Title | Shape::Upper)
    }

    pub fn is_quote(&self) -> bool {
        matches!(self.text, "\"" | "“" | "”" | "'" | "‘" | "’")
    }

    /// Whether a full stop after it may belong to it.
    pub fn is_abbreviation(&self) -> bool {
        let is_initial = self.text.len() == 1 && self.is_capitalised();
        is_initial
            || self.shape != Shape::Number && self.text.contains('.')
            || self.is(ABBREVIATIONS)
    }
}

const ABBREVIATIONS: &[&str] = &[
    "inc", "ltd", "co", "corp", "pty", "pvt", "pte", "no", "nos", "mr", "mrs", "ms", "dr", "st",
    "jr", "sec", "art", "rs", "etc", "seq", "viz", "vs",
];
const SLIGHT: &[&str] = &[
    "the", "of", "and", "or", "to", "a", "an", "in", "by", "for", "with", "as", "such", "that",
    "this", "be", "is", "are", "its", "on", "at", "s", "which", "it", "under", "from", "their",
];
const PARTY_VERBS: &[&str] = &[
    "agrees",
    "hereby",
    "acknowledges",
    "represents",
    "warrants",
    "undertakes",
    "grants",
    "'",
    "’",
];
const BRITISH: [(&str, &str); 5] = [
    ("licenc", "licens"),
    ("favour", "favor"),
    ("isation", "ization"),
    ("orise", "orize"),
    ("whilst", "while"),
];

pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut known: FxHashMap<&str, (Key, Key, bool)> = FxHashMap::default();
    let (mut words, mut rest, mut underlined) = (Vec::new(), text, false);
    loop {
        let (space, after) = rest.split_at(rest.len() - rest.trim_start().len());
        let Some((word, shape)) = next_word(after) else { break };
        let (plain, stem, is_slight) = *known.entry(word).or_insert_with(|| forms(word, shape));
        let start = text.len() - after.len();
        // Typed underlining stands in the middle of sentences.
        let gap = if underlined { Gap::Space } else { gap(space) };
        underlined = word.starts_with("---");
        if !underlined {
            words.push(Word { text: word, start, gap, shape, plain, stem, acts: 0, is_slight });
        }
        rest = &after[word.len()..];
    }
    mark_parties(&mut words);
    words
}

fn gap(space: &str) -> Gap {
    match space.chars().count() {
        0 => Gap::None,
        _ if space.contains('\u{c}') || space.matches('\n').count() > 4 => Gap::Page,
        _ if space.contains('\n') => Gap::Line,
        1 | 2 => Gap::Space,
        _ => Gap::Wide,
    }
}

/// `12.3`, `1,000`, `L.L.C` and `non-exclusive` are each one word, and so is a blank to fill in.
fn next_word(text: &str) -> Option<(&str, Shape)> {
    let first = text.chars().next()?;
    if !first.is_alphanumeric() {
        let is_rule = matches!(first, '_' | '*' | '-' | '.');
        let rest = if is_rule { text.trim_start_matches(first) } else { &text[first.len_utf8()..] };
        return Some((&text[..text.len() - rest.len()], Shape::Mark));
    }
    let run = |text: &str| text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
    let (mut end, mut part) = (run(text), &text[..run(text)]);
    while let Some(joint @ (b'.' | b',' | b'-')) = text.as_bytes().get(end) {
        let next = &text[end + 1..][..run(&text[end + 1..])];
        let is_digits = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
        let joins = match joint {
            b'-' => part.eq_ignore_ascii_case("non") && !next.is_empty(),
            b',' => is_digits(part) && is_digits(next) && next.len() <= 3,
            _ => is_digits(part) && is_digits(next) || part.len() == 1 && next.len() == 1,
        };
        if !joins {
            break;
        }
        (end, part) = (end + 1 + next.len(), next);
    }
    let word = &text[..end];
    let shape = match first {
        _ if first.is_numeric() => Shape::Number,
        _ if !first.is_uppercase() => Shape::Lower,
        _ if word.chars().any(char::is_lowercase) => Shape::Title,
        _ => Shape::Upper,
    };
    Some((word, shape))
}

fn forms(word: &str, shape: Shape) -> (Key, Key, bool) {
    let plain = match (shape, word) {
        (Shape::Number, _) if word.contains(',') => "0,000".into(),
        (Shape::Number, _) if word.contains('.') => "0.0".into(),
        (Shape::Number, _) => "0".repeat(word.len().min(4)),
        (_, "“" | "”") => "\"".into(),
        (_, "‘" | "’") => "'".into(),
        (_, "£" | "€" | "₹") => "$".into(),
        (Shape::Mark, _) => word.chars().take(2).collect(),
        _ => BRITISH
            .iter()
            .fold(word.to_lowercase().replace('-', ""), |word, (british, american)| {
                word.replace(british, american)
            }),
    };
    let singular = plain.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(&plain);
    let letters = if singular.starts_with("non") { 9 } else { 6 };
    let stem = &singular[..singular.floor_char_boundary(letters)];
    let is_slight =
        shape == Shape::Mark && !matches!(&*plain, "$" | "%" | "**") || SLIGHT.contains(&&*plain);
    (Key::new(&plain), Key::new(stem), is_slight)
}

/// Gives the parties one stem, so that what is learnt of "Acme shall" holds for "Licensee shall".
fn mark_parties(words: &mut [Word]) {
    let mut acts: FxHashMap<Key, [u16; 2]> = FxHashMap::default();
    for [name, verb] in words.array_windows() {
        let as_party = verb.is(PARTY_VERBS);
        if name.is_capitalised() && (as_party || verb.is(&["shall", "will", "may", "must"])) {
            let count = &mut acts.entry(name.plain).or_default()[usize::from(as_party)];
            *count = count.saturating_add(1);
        }
    }
    acts.remove(&Key::new("agreement"));
    let party = Key::new("party");
    for word in words.iter_mut().filter(|word| word.is_capitalised()) {
        if let Some(&[as_any, as_party]) = acts.get(&word.plain)
            && as_any.min(as_party) > 0
        {
            (word.acts, word.stem) = (as_any.saturating_add(as_party), party);
        }
    }
}
