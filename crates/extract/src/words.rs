//! The little grammar that layout and drafting need.

use compact_str::CompactString;

/// The bytes of a word that are looked at, so that text without spaces takes no longer to read.
const LONGEST: usize = 100;
pub const OPENING_QUOTES: [char; 5] = ['"', '“', '‘', '\'', '”'];
pub const CLOSERS: [char; 6] = ['"', '”', '’', '\'', ')', ']'];

/// White space, and characters that show nothing.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{fffc}')
}

/// The words of clean text.
pub fn split(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split_ascii_whitespace()
}

pub fn count(text: &str) -> usize {
    usize::from(!text.is_empty()) + text.bytes().filter(|&byte| byte <= b' ').count()
}

/// Chinese and Japanese have no spaces, and about two characters to a word.
pub fn count_unspaced(text: &str) -> usize {
    text.chars().filter(|c| matches!(c, '\u{3040}'..='\u{9fff}')).count() / 2
}

/// Whether the text has no more words, found without reading a long one.
pub fn at_most(text: &str, words: usize) -> bool {
    text.len() <= words * LONGEST && count(text) <= words
}

pub fn first(text: &str) -> &str {
    split(&text[..text.floor_char_boundary(LONGEST)]).next().unwrap_or_default()
}

pub fn last(text: &str) -> &str {
    split(&text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST))..])
        .next_back()
        .unwrap_or_default()
}

/// A word in lower case, without the punctuation around it.
pub fn bare(word: &str) -> CompactString {
    let mut bare = CompactString::new(word.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.make_ascii_lowercase();
    bare
}

pub fn starts_lower(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '[']);
    text.starts_with(char::is_lowercase) && !is_brand(text)
}

/// "eBay" starts a sentence without a capital.
fn is_brand(text: &str) -> bool {
    matches!(text.as_bytes(), [b'e' | b'i', b'A'..=b'Z', b'a'..=b'z', ..])
}

/// True of a script without capitals too.
pub fn starts_upper(text: &str) -> bool {
    let text = text.trim_start_matches(|c| OPENING_QUOTES.contains(&c) || c == '[' || c == '(');
    text.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase() || c == '*') || is_brand(text)
}

pub fn is_upper(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}

/// Whether every word but the small ones has a capital.
pub fn is_title(text: &str) -> bool {
    let has_no_case = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    starts_upper(text)
        && split(text).all(|word| !starts_lower(word) || is_joining(word) || bare(word) == "etc")
        && !split(text).any(|word| word.starts_with(has_no_case))
}

/// An article, preposition or conjunction, which ends no sentence.
#[rustfmt::skip]
pub fn is_joining(word: &str) -> bool {
    matches!(
        &*bare(word),
        "a" | "an" | "the" | "and" | "or" | "and/or" | "nor" | "but" | "of" | "to" | "in" | "on"
        | "at" | "by" | "for" | "from" | "with" | "without" | "under" | "upon" | "into" | "as"
        | "per" | "between" | "against" | "after" | "before" | "during" | "than" | "that"
        | "this" | "these" | "any" | "such" | "its" | "their" | "each" | "if" | "not" | "which"
        | "within" | "about" | "over" | "other" | "all" | "be"
    )
}

/// A verb that shows its text to be a sentence, not a heading or an item.
#[rustfmt::skip]
pub fn is_verb(word: &str) -> bool {
    matches!(
        &*bare(word),
        "shall" | "will" | "must" | "may" | "can" | "cannot" | "should" | "would" | "could"
        | "is" | "are" | "was" | "were" | "has" | "have" | "had" | "does" | "do" | "means"
        | "mean" | "includes" | "include" | "agrees" | "agree" | "acknowledges" | "acknowledge"
        | "warrants" | "represents" | "undertakes" | "applies" | "apply" | "hereby" | "grants"
        | "reserves" | "constitutes" | "remains" | "refers" | "requires" | "provides"
        | "confirms" | "accepts" | "covers" | "contains" | "wishes" | "desires" | "governs"
        | "continues" | "won’t" | "won't" | "can’t" | "can't" | "doesn’t" | "doesn't" | "don’t"
        | "don't" | "isn’t" | "isn't"
    )
}

pub fn has_verb(text: &str) -> bool {
    split(text).any(is_verb)
}

/// A word that has a capital only at the start of a sentence.
#[rustfmt::skip]
pub fn is_opener(word: &str) -> bool {
    starts_upper(word)
        && matches!(
            &*bare(word),
            "the" | "this" | "these" | "that" | "there" | "a" | "an" | "any" | "all" | "each"
            | "every" | "either" | "neither" | "no" | "nothing" | "such" | "if" | "in" | "on"
            | "upon" | "for" | "to" | "as" | "at" | "by" | "it" | "we" | "you" | "they"
            | "where" | "when" | "while" | "unless" | "except" | "subject" | "notwithstanding"
            | "without" | "during" | "within" | "however" | "both" | "after" | "whereas"
            | "provided" | "should" | "under" | "our" | "your" | "from" | "prior" | "none"
        )
}

/// A word that a number follows: "clause 4.1".
#[rustfmt::skip]
pub fn is_reference(word: &str) -> bool {
    let bare = bare(word);
    let noun = bare.trim_start_matches("sub").trim_start_matches('-').trim_end_matches('s');
    !word.ends_with([',', ';', ':'])
        && (matches!(noun, "cl" | "no" | "para" | "sec")
            || !word.ends_with('.')
                && matches!(
                    noun,
                    "clause" | "section" | "paragraph" | "article" | "schedule" | "exhibit"
                    | "annex" | "annexure" | "appendix" | "attachment" | "part" | "item"
                    | "rule" | "regulation" | "table" | "party"
                ))
}
