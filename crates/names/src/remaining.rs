//! The capitalised words that are left, for a last look.

use std::cmp::Reverse;

use clausekit_records::Clause;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::sentence::Sentence;

/// The likeliest names first.
const GROUPS: [&str; 3] = ["unknown", "rare", "common"];

#[derive(Default)]
pub struct Remaining(FxHashMap<String, (usize, usize)>);

impl Remaining {
    pub fn add(&mut self, clause: &Clause) {
        let labels = [&clause.part, &clause.section, &clause.heading].into_iter().flatten();
        for sentence in labels.chain([&clause.text]).map(|text| Sentence::new(text)) {
            let is_placeholder =
                |n| sentence.back(n, 1).key == "<" && sentence.at(n + 1).key == ">";
            for position in
                sentence.all().filter(|&n| sentence.is_name_word(n) && !is_placeholder(n))
            {
                let word = sentence.at(position);
                let group = 2 - usize::from(word.is_rare()) - usize::from(word.is_unknown());
                self.0.entry(word.text.into()).or_insert((group, 0)).1 += 1;
            }
        }
    }

    /// Each word with its count and how usual it is; the commonest first within each group.
    pub fn words(&self) -> impl Iterator<Item = (&str, usize, &'static str)> {
        let words =
            self.0.iter().sorted_by_key(|&(word, &(group, count))| (group, Reverse(count), word));
        words.map(|(word, &(group, count))| (&**word, count, GROUPS[group]))
    }
}
