//! Ordinary words. `scripts/train/english.py` writes the list, and `data/NOTICE` names its sources.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// What the dictionary says of a word. A name or a misspelling has the default: nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    traits: u16,
    pub function: Option<Function>,
}

/// In the order of [`LETTERS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// Written in lower case in dictionaries or in contracts.
    Ordinary,
    Noun,
    Adjective,
    Adverb,
    BaseVerb,
    VerbInS,
    Participle,
    VerbInIng,
    /// More often a verb than not.
    MostlyVerb,
    /// An adjective of a people: Indian, Scottish.
    People,
    /// Found in many contracts.
    Everyday,
    /// Also a proper name: bill, smith, china.
    Proper,
}

const LETTERS: &str = "-narvsdgmjep";

/// The closed classes of words that carry the grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Determiner,
    Pronoun,
    Preposition,
    Conjunction,
    Subordinator,
    Relative,
    Modal,
    /// A finite form of be, have or do.
    Auxiliary,
    /// An adverb that links or negates, or a form of be that needs another verb.
    Particle,
}

const FUNCTION_WORDS: [(Function, &str); 9] = [
    (
        Function::Determiner,
        "the a an any each every all no this these those such either neither both some its their \
         his her our your another",
    ),
    (Function::Pronoun, "we you it they he she i us them him nothing none there anything"),
    (
        Function::Preposition,
        "of in on at to by for from with without within under upon into onto over between among \
         against during through throughout per via about as than after before following including \
         notwithstanding except despite pursuant regarding towards",
    ),
    (Function::Conjunction, "and or but nor"),
    (
        Function::Subordinator,
        "if where when whenever wherever unless until while whilst although though because whether \
         once whereas",
    ),
    (Function::Relative, "that which who whom whose what whereby wherein"),
    (Function::Modal, "shall must will may should can cannot could would might"),
    (Function::Auxiliary, "is are was were am has have had does do did"),
    (
        Function::Particle,
        "not also then however hereby hereinafter hereafter herein hereto thereof therefore \
         thereafter only be been being",
    ),
];

static ENTRIES: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::with_capacity_and_hasher(100_000, Default::default());
    for line in include_str!("../data/lexicon.txt").lines() {
        let (letters, words) = line.split_once(' ').expect("a line starts with its traits");
        let traits = letters.chars().filter_map(|c| LETTERS.find(c)).map(|bit| 1 << bit).sum();
        entries.extend(words.split(' ').map(|word| (word, Entry { traits, function: None })));
    }
    for (function, words) in FUNCTION_WORDS {
        for word in words.split_whitespace() {
            let traits = 1 << Trait::Ordinary as u16 | 1 << Trait::Everyday as u16;
            entries.insert(word, Entry { traits, function: Some(function) });
        }
    }
    entries
});

impl Entry {
    /// `word` is in lower case. A prefix leaves the traits alone: "sublicensees", "unempanelled".
    pub fn of(word: &str) -> Self {
        let stem = |prefix| word.strip_prefix(prefix).filter(|stem| stem.len() > 4);
        let stems = ["sub", "non", "un", "re", "pre", "mis"].into_iter().filter_map(stem);
        [word].into_iter().chain(stems).find_map(|w| ENTRIES.get(w)).copied().unwrap_or_default()
    }

    pub fn is(self, wanted: Trait) -> bool {
        self.traits & 1 << wanted as u16 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_words_from_names() {
        assert!(Entry::of("indemnifies").is(Trait::VerbInS));
        assert!(Entry::of("organisation").is(Trait::Everyday));
        assert!(Entry::of("smith").is(Trait::Proper) && Entry::of("scottish").is(Trait::People));
        assert!(Entry::of("subtenancies").is(Trait::Noun));
        assert_eq!(Entry::of("shall").function, Some(Function::Modal));
        assert_eq!(Entry::of("canberra"), Entry::default());
    }
}
