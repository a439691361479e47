//! Tells a word broken at a line's end from a compound that ends the line at its own hyphen.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;

use super::is_known;

/// What one document shows of its own spelling.
pub struct Hyphens {
    /// The broken words that it writes whole elsewhere, with or without the hyphen.
    written: FxHashSet<CompactString>,
    /// Most word processors break a line only at a hyphen that is there already.
    breaks_words: bool,
}

/// A word's two halves, in lower case.
struct Halves(CompactString, CompactString);

impl Hyphens {
    pub fn learn(lines: &[&str]) -> Self {
        let broken =
            Vec::from_iter(lines.windows(2).filter_map(|pair| Halves::of(pair[0], pair[1])));
        let is_word = |halves: &&Halves| is_known(&halves.joined()) && !halves.are_words();
        let breaks_words = 5 * broken.iter().filter(is_word).count() > broken.len();
        let mut written = FxHashSet::default();
        if breaks_words {
            let wanted: FxHashSet<_> =
                broken.iter().flat_map(|halves| [halves.joined(), halves.compound()]).collect();
            let words =
                lines.iter().flat_map(|line| crate::words::split(line)).map(crate::words::bare);
            written.extend(words.filter(|word| wanted.contains(word)));
        }
        Self { written, breaks_words }
    }

    /// Whether the hyphen that ends `line` is only the typesetter's.
    pub fn is_soft(&self, line: &str, next: &str) -> bool {
        let Some(halves) = Halves::of(line, next) else { return false };
        let (joined, compound) = (halves.joined(), halves.compound());
        if !self.breaks_words || self.written.contains(&compound) {
            false
        } else if self.written.contains(&joined) || is_known(&joined) {
            true
        } else {
            !is_known(&compound) && !halves.are_words()
        }
    }
}

impl Halves {
    fn of(line: &str, next: &str) -> Option<Self> {
        let is_other = |c: char| !c.is_alphabetic();
        let (head, tail) =
            (line.strip_suffix('-')?.rsplit(is_other).next()?, next.split(is_other).next()?);
        let same_case = tail.starts_with(char::is_lowercase)
            || crate::words::is_upper(head) && crate::words::is_upper(tail);
        (head.len() > 1 && same_case)
            .then(|| Self(head.to_lowercase().into(), tail.to_lowercase().into()))
    }

    fn joined(&self) -> CompactString {
        format_compact!("{}{}", self.0, self.1)
    }

    fn compound(&self) -> CompactString {
        format_compact!("{}-{}", self.0, self.1)
    }

    fn are_words(&self) -> bool {
        let Self(head, tail) = self;
        let is_word = |half: &str| half.len() > 2 && is_known(half);
        let keeps_hyphen = matches!(head.as_str(), "non" | "self" | "co" | "ex")
            || head == "re" && tail.starts_with('e');
        (keeps_hyphen || is_word(head))
            && is_word(tail)
            && !matches!(tail.as_str(), "able" | "ability" | "less" | "ship")
    }
}
