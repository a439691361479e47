//! The plainest measure of shared wording.

use std::collections::BTreeSet;

/// The share of distinct words that both texts have, of those that either has. A word is a run of
/// letters and digits, in lower case.
pub fn word_jaccard(first: &str, second: &str) -> f64 {
    let lower = [first, second].map(str::to_lowercase);
    let [first, second]: [BTreeSet<&str>; 2] = lower.each_ref().map(|text| {
        text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
    });
    let shared = first.intersection(&second).count();
    shared as f64 / (first.len() + second.len() - shared).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_distinct_words_in_any_case() {
        assert_eq!(word_jaccard("The fee, the tax.", "the FEE is due"), 0.4);
        assert_eq!(word_jaccard("", "..."), 0.0);
    }
}
