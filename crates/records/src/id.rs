//! Ids that are the same on every run and machine, and hold no name.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

/// Sixteen hex digits that stand for `parts`.
pub fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    format!("{:016x}", hash(parts))
}

fn hash<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        // The length keeps ("ab", "c") apart from ("a", "bc").
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let bytes = hasher.finalize();
    bytes[..8].iter().fold(0, |n, &b| n << 8 | u64::from(b))
}

/// Makes the ids of one origin's clauses, from each text and how often it has occurred.
#[derive(Default)]
pub struct IdMaker {
    prefix: String,
    origin: u64,
    occurrences: FxHashMap<u64, u64>,
}

impl IdMaker {
    /// For the clauses of a document. Only a two-letter corpus code leads the id, because a longer
    /// corpus name may be a client's.
    pub fn for_document(corpus: &str, bytes: &[u8]) -> Self {
        let prefix = if is_code(corpus) { format!("{corpus}-") } else { String::new() };
        Self { prefix, origin: hash([bytes]), ..Self::default() }
    }

    pub fn next(&mut self, text: &str) -> String {
        let text = hash([text]);
        let occurrence = self.occurrences.entry(text).or_default();
        *occurrence += 1;
        let parts = [self.origin, text, *occurrence].map(u64::to_le_bytes);
        format!("{}{}", self.prefix, digest(parts))
    }
}

/// Whether `id` has the form of the ids made here, and so holds no name.
pub fn is_made_id(id: &str) -> bool {
    let digits = match id.split_once('-') {
        Some((code, digits)) if is_code(code) => digits,
        _ => id,
    };
    digits.len() == 16 && digits.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_code(corpus: &str) -> bool {
    corpus.len() == 2 && corpus.bytes().all(|b| b.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_text_gets_a_new_id_whatever_lies_between() {
        let mut ids = IdMaker::for_document("UK", b"bytes");
        let (first, _, second) = (ids.next("a"), ids.next("b"), ids.next("a"));
        let mut again = IdMaker::for_document("UK", b"bytes");
        assert_eq!([again.next("a"), again.next("a")], [first.clone(), second.clone()]);
        assert_ne!(first, second);
        assert!(first.starts_with("UK-") && is_made_id(&first));
    }

    #[test]
    fn a_corpus_name_stays_out_of_the_id() {
        let id = IdMaker::for_document("Acme Ltd", b"bytes").next("a");
        assert_eq!(id.len(), 16);
        assert!(!is_made_id("Acme-0123456789abcdef"));
    }
}
