//! Finds what a doubtful glyph is from the words that it occurs in: "termina?on", "Par?es".

use clausekit_pdf::{Doubt, Page};
use compact_str::{CompactString, ToCompactString};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::is_known;

const LIGATURES: [&str; 14] =
    ["fi", "ti", "ff", "fl", "tt", "ft", "ffi", "ffl", "tf", "tti", "fj", "Th", "st", "ct"];
/// How many of a glyph's words are asked.
const WITNESSES: usize = 200;

/// Leaves no doubtful glyph. Without `mend`, each becomes what its font claims.
pub fn settle_doubts(pages: &mut [Page], mend: bool) {
    // A character past U+FFFF, and no other, has a byte of 0xf0 or more.
    let doubtful = pages.par_iter_mut().flat_map_iter(|page| &mut page.words);
    let doubtful: Vec<_> =
        doubtful.filter(|word| word.text.bytes().any(|byte| byte >= 0xf0)).collect();
    let mut witnesses: FxHashMap<char, Vec<CompactString>> = FxHashMap::default();
    let is_doubt = |c: &char| Doubt::from_char(*c).is_some();
    for word in doubtful
        .iter()
        .flat_map(|word| word.text.split(|c: char| !c.is_alphabetic() && !is_doubt(&c)))
    {
        for glyph in word.chars().filter(is_doubt) {
            let words = witnesses.entry(glyph).or_default();
            if mend && words.len() < WITNESSES {
                words.push(word.into());
            }
        }
    }
    let readings: FxHashMap<_, _> =
        witnesses.iter().map(|(&glyph, words)| (glyph, reading(glyph, words))).collect();
    for word in doubtful {
        let read = |c: char| readings.get(&c).cloned().unwrap_or_else(|| c.to_compact_string());
        let usual: CompactString = word.text.chars().map(read).collect();
        word.text = mend.then(|| better_reading(&word.text, &usual)).flatten().unwrap_or(usual);
    }
}

/// "fi" and "fl" are often equally wide, and then travel as one glyph.
fn better_reading(word: &str, usual: &str) -> Option<CompactString> {
    let is_word = |word: &str| is_known(&crate::words::bare(word));
    if is_word(usual) || word.chars().filter(char::is_ascii_alphabetic).count() < 2 {
        return None;
    }
    let (glyph, doubt) = word.chars().find_map(|c| Some((c, Doubt::from_char(c)?)))?;
    let candidates = LIGATURES
        .iter()
        .filter(|ligature| doubt.claimed.is_none_or(|first| ligature.starts_with(first)));
    candidates
        .map(|ligature| word.replace(glyph, ligature).into())
        .find(|word: &CompactString| is_word(word))
}

/// The reading that makes the most words known. What the font claims wins a tie.
fn reading(glyph: char, words: &[CompactString]) -> CompactString {
    let claimed = Doubt::from_char(glyph).and_then(|doubt| doubt.claimed);
    // An unknown glyph that always stands alone is a bullet.
    let stands_alone = !words.is_empty() && words.iter().all(|word| word.chars().count() == 1);
    let fallback = claimed
        .unwrap_or(if stands_alone { '•' } else { char::REPLACEMENT_CHARACTER })
        .to_compact_string();
    let known = |reading: &str| {
        words
            .iter()
            .filter(|word| word.len() > 5 && is_known(&word.replace(glyph, reading).to_lowercase()))
            .count()
    };
    let candidates =
        LIGATURES.iter().filter(|ligature| claimed.is_none_or(|first| ligature.starts_with(first)));
    match candidates
        .map(|&ligature| (known(ligature), ligature))
        .rev()
        .max_by_key(|&(count, _)| count)
    {
        Some((count, ligature)) if count > known(&fallback) && 4 * count >= words.len() => {
            ligature.into()
        }
        _ => fallback,
    }
}
