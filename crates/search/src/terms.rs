//! Texts as lists of numbered terms: lower case, stemmed, and without stop words but for negations.

use std::ops::Range;

use bm25::{DefaultTokenizer, Tokenizer};
use clausekit_records::Name;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Stop words that turn a clause into its opposite.
const NEGATIONS: [&str; 3] = ["not", "no", "nor"];

pub type TermLists = Vec<Vec<u32>>;

pub struct Vocabulary {
    content_words: DefaultTokenizer,
    all_words: DefaultTokenizer,
    numbers: FxHashMap<String, u32>,
    terms: Vec<String>,
    /// Stemming is slow and words recur, so each run of characters between spaces is done once.
    /// Its terms lie in `word_terms`, which spares each look-up a trip to the heap.
    by_word: FxHashMap<Name, Range<u32>>,
    word_terms: Vec<u32>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            content_words: DefaultTokenizer::builder().build(),
            all_words: DefaultTokenizer::builder().stopwords(false).build(),
            numbers: FxHashMap::default(),
            terms: Vec::new(),
            by_word: FxHashMap::default(),
            word_terms: Vec::new(),
        }
    }
}

impl Vocabulary {
    pub fn term(&self, number: u32) -> &str {
        &self.terms[number as usize]
    }

    /// Each text's terms in order. New terms get the next numbers.
    pub fn read(&mut self, texts: &[&str]) -> TermLists {
        let words = texts.par_iter().flat_map_iter(|text| text.split_ascii_whitespace());
        let unknown = words.filter(|word| !self.by_word.contains_key(*word));
        let distinct = unknown.fold(rustc_hash::FxHashSet::default, |mut set, word| {
            set.insert(word);
            set
        });
        let mut new: Vec<&str> = distinct.flatten_iter().collect();
        // Sorted, so that the numbers do not depend on the threads.
        new.par_sort_unstable();
        new.dedup();
        let analysed: Vec<_> = new.par_iter().map(|word| self.analyse(word)).collect();
        for (word, terms) in new.into_iter().zip(analysed) {
            let start = self.word_terms.len() as u32;
            for term in terms {
                let number = self.number(term);
                self.word_terms.push(number);
            }
            self.by_word.insert(word.into(), start..self.word_terms.len() as u32);
        }
        let list = |text: &&str| {
            let places = text.split_ascii_whitespace().flat_map(|word| self.by_word[word].clone());
            places.map(|place| self.word_terms[place as usize]).collect()
        };
        texts.par_iter().map(list).collect()
    }

    pub(crate) fn analyse(&self, word: &str) -> Vec<String> {
        let mut terms = self.content_words.tokenize(word);
        if terms.is_empty() {
            terms = self.all_words.tokenize(word);
            terms.retain(|term| NEGATIONS.contains(&term.as_str()));
        }
        terms
    }

    fn number(&mut self, term: String) -> u32 {
        *self.numbers.entry(term).or_insert_with_key(|term| {
            self.terms.push(term.clone());
            self.terms.len() as u32 - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_and_keeps_negations() {
        let mut vocabulary = Vocabulary::default();
        let lists = vocabulary.read(&["The Parties shall NOT, by notices, sub-let."]);
        let terms: Vec<_> = lists[0].iter().map(|&number| vocabulary.term(number)).collect();
        assert_eq!(terms, ["parti", "shall", "not", "notic", "sub", "let"]);
    }
}
