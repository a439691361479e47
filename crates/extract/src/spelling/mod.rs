//! Words that typesetting or a bad font has broken.

mod hyphens;
mod ligatures;
mod misreadings;

use std::sync::LazyLock;

use clausekit_pdf::{Doubt, Page};
use rustc_hash::FxHashSet;

pub use hyphens::Hyphens;
pub use ligatures::settle_doubts;
pub use misreadings::mend_misreadings;

/// Words and compounds in lower case, from the training contracts of CUAD (The Atticus Project,
/// CC BY 4.0). `scripts/train/spelling.py` writes the list.
pub fn is_known(word: &str) -> bool {
    static LEXICON: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| include_str!("lexicon.txt").lines().collect());
    LEXICON.contains(word)
}

/// Whether a page's fonts give nonsense. The text may be in any language.
pub fn is_garbled(page: &Page) -> bool {
    let sample =
        || page.words.iter().step_by(1 + page.words.len() / 100).map(|word| word.text.as_str());
    let is_unknown = |c: &char| Doubt::from_char(*c).is_some_and(|doubt| doubt.claimed.is_none());
    let characters = sample().flat_map(str::chars).count();
    if characters >= 20 && 3 * sample().flat_map(str::chars).filter(is_unknown).count() > characters
    {
        return true;
    }
    // Where each code gives another letter than it shows, few words look like words.
    let words = || sample().filter(|word| word.len() > 2 && word.contains(char::is_alphabetic));
    let count = words().count();
    count >= 20
        && 2 * words().filter(|word| is_well_formed(word)).count() < count
        && 10 * words().filter(|word| is_known(&crate::words::bare(word))).count() < count
}

fn is_well_formed(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    word.contains(|c| c > '\u{36f}')
        || word.chars().skip(1).all(char::is_lowercase)
            && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
}
