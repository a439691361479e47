//! Labels for texts that may not be redistributed, stored under the texts' hashes.

use anyhow::{Result, bail};
use clausekit_records::{Source, digest};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Labels(FxHashMap<String, bool>);

impl Labels {
    /// Reads lines of `fragment HASH` and `clause HASH`. A line may have several hashes.
    pub fn read(source: Source) -> Result<Self> {
        let (name, mut labels) = (source.name().to_owned(), Self::default());
        for (line, number) in source.text()?.lines().zip(1..) {
            let mut words = line.split_whitespace();
            let is_fragment = match words.next().map(str::to_lowercase).as_deref() {
                Some("fragment") => true,
                Some("clause") => false,
                Some(word) if !word.starts_with('#') => {
                    bail!("{name}:{number}: expected \"fragment\" or \"clause\", not {word:?}")
                }
                _ => continue,
            };
            labels.0.extend(words.map(|hash| (hash.to_lowercase(), is_fragment)));
        }
        Ok(labels)
    }

    /// Covers letters and digits only, so that another reader's spacing does not change it.
    fn hash(text: &str) -> String {
        digest([text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")])
    }

    /// Whether the text is a fragment. Each label is given once, however often its text occurs.
    pub fn take(&mut self, text: &str) -> Option<bool> {
        self.0.remove(&Self::hash(text))
    }

    /// How many labels have found no text.
    pub fn unused(&self) -> usize {
        self.0.len()
    }
}
