//! How the corpora use their words, which says much about what is no name.

use clausekit_english::{Shape, Trait};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::sentence::{Sentence, Word};

#[derive(Default)]
pub struct Usage {
    /// The keys of defined terms.
    terms: FxHashSet<String>,
    /// How often each rare word is in lower case.
    lower_case: FxHashMap<String, usize>,
    /// Acronyms of things that can be counted: "an RFQ is", "PCUs".
    counted: FxHashSet<String>,
    /// How often each acronym describes a noun ("the CAFM System"), and how often it is one.
    describing: FxHashMap<String, [usize; 2]>,
    /// The words of the documents' file names, which are often their parties'.
    in_file_names: FxHashSet<String>,
}

impl Usage {
    pub fn of(sentence: &Sentence) -> Self {
        let mut usage = Self::default();
        for (position, word) in sentence.words.iter().enumerate().filter(|(_, word)| word.is_rare())
        {
            let (before, next) = (sentence.back(position, 1), sentence.at(position + 1));
            // A word that is glued to its neighbours may be part of an address on the net.
            if word.shape == Shape::Lower && !word.glued && !sentence.at(position + 2).glued {
                *usage.lower_case.entry(word.key.to_string()).or_default() += 1;
            }
            let stands_alone = next.entry.function.is_some_and(|_| !next.is_one_of(&["and", "or"]))
                || next.is_one_of(&[",", ".", ";"]);
            if word.is_acronym() {
                let describes = next.is(Trait::Noun) && !next.is(Trait::MostlyVerb);
                usage.describing.entry(word.key.to_string()).or_default()
                    [usize::from(!describes)] += 1;
            }
            if word.is_acronym() && word.text.ends_with('s') && word.key.len() > 3 {
                usage.counted.extend([word.key.to_string(), word.key[..word.key.len() - 1].into()]);
            } else if word.is_acronym()
                && stands_alone
                && before.is_one_of(&["a", "an", "each", "every"])
                && before.shape != Shape::Upper
            {
                usage.counted.insert(word.key.to_string());
            }
        }
        usage
    }

    pub fn define(&mut self, term: String) {
        self.terms.insert(term);
    }

    pub fn add_file_name(&mut self, name: &str) {
        let sentence = Sentence::new(name);
        self.in_file_names.extend(sentence.words.iter().map(|word| word.key.to_string()));
    }

    pub fn absorb(&mut self, other: Self) {
        self.terms.extend(other.terms);
        self.counted.extend(other.counted);
        for (word, [describes, stands]) in other.describing {
            let counts = self.describing.entry(word).or_default();
            *counts = [counts[0] + describes, counts[1] + stands];
        }
        for (word, count) in other.lower_case {
            *self.lower_case.entry(word).or_default() += count;
        }
    }

    pub fn is_term(&self, key: &str) -> bool {
        self.terms.contains(key)
    }

    pub fn is_in_file_name(&self, key: &str) -> bool {
        self.in_file_names.contains(key)
    }

    pub fn only_describes(&self, key: &str) -> bool {
        self.describing.get(key).is_some_and(|[describes, stands]| *describes > 4 * stands + 2)
    }

    /// Used as common nouns are.
    pub fn is_common(&self, word: &Word) -> bool {
        let key = word.key.as_str();
        let is_lower =
            !word.is(Trait::Proper) && self.lower_case.get(key).is_some_and(|&count| count > 1);
        (is_lower || self.counted.contains(key))
            && !(word.is_unknown() && self.is_in_file_name(key))
    }
}
