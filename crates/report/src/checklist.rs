//! Categories that the user defines by words.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::Clause;
use itertools::Itertools;
use regex::{RegexSet, RegexSetBuilder};
use unicode_normalization::UnicodeNormalization;

pub struct Checklist {
    names: Vec<String>,
    /// A category, and the conditions that together flag it.
    rules: Vec<(usize, Vec<Condition>)>,
    phrases: RegexSet,
}

struct Condition {
    phrase: usize,
    is_wanted: bool,
    in_heading: bool,
}

impl Checklist {
    pub const BUILT_IN: &str = include_str!("../checklist.txt");

    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let (mut names, mut rules, mut phrases) = (Vec::new(), Vec::new(), Vec::new());
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (line, number) in lines.map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let Some((name, words)) = line.split_once(':') else {
                bail!(
                    "{file}:{number}: write a category, a colon and its words, as in \"Indemnity: indemni*\""
                );
            };
            ensure!(
                !name.is_empty() && words.contains(char::is_alphanumeric),
                "{file}:{number}: a category needs a name and words"
            );
            let category = position(&mut names, name.trim().into());
            for rule in words.split([',', ';']) {
                let needed = rule.split('+').map(str::trim).filter_map(|phrase| {
                    let (is_wanted, in_heading) = (!phrase.starts_with('!'), phrase.ends_with(']'));
                    Some(Condition {
                        phrase: position(&mut phrases, pattern(phrase)?),
                        is_wanted,
                        in_heading,
                    })
                });
                rules.push((category, needed.collect_vec()));
            }
        }
        ensure!(
            !names.is_empty(),
            "{file}: no category (`report --print-checklist` gives a list to start from)"
        );
        rules.retain(|(_, needed)| !needed.is_empty());
        let phrases = RegexSetBuilder::new(phrases).dfa_size_limit(32 << 20).build();
        Ok(Self {
            names,
            rules,
            phrases: phrases.with_context(|| format!("{file}: too many words"))?,
        })
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// The categories that the clause's text or its heading flags, the strongest first.
    pub(crate) fn categories(&self, clause: &Clause) -> Vec<&str> {
        self.flags(clause)
            .sorted_by_key(|(_, strength)| Reverse(*strength))
            .map(|(name, _)| name)
            .collect()
    }

    /// Each with its strength: how many rules the heading and the text meet.
    pub(crate) fn flags(&self, clause: &Clause) -> impl Iterator<Item = (&str, usize)> + use<'_> {
        let mut strengths = vec![0; self.names.len()];
        let heading = clause.heading.as_deref().unwrap_or_default();
        let [in_heading, in_text] =
            [heading, &clause.text].map(|text| self.phrases.matches(&words(text)));
        // Not every clause under "Indemnity and liability" is an indemnity.
        let has_one_subject =
            !heading.contains([',', '&', '/']) && !words(heading).contains(" and ");
        for found in [&in_text].into_iter().chain(has_one_subject.then_some(&in_heading)) {
            let holds = |condition: &Condition| {
                let found = if condition.in_heading { &in_heading } else { found };
                found.matched(condition.phrase) == condition.is_wanted
            };
            for (category, needed) in &self.rules {
                strengths[*category] += usize::from(needed.iter().all(holds));
            }
        }
        self.names.iter().map(String::as_str).zip(strengths).filter(|(_, strength)| *strength > 0)
    }
}

/// Lower-case words with one space before and after each.
fn words(text: &str) -> String {
    let lower = text.nfc().collect::<String>().to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", words.join(" "))
}

/// A regular expression over [`words`]. None for a phrase without any.
fn pattern(phrase: &str) -> Option<String> {
    let stems = phrase.split_inclusive('*').filter(|part| part.contains(char::is_alphanumeric));
    let pattern = stems
        .map(|part| {
            words(part).trim_end().to_owned() + if part.ends_with('*') { "[^ ]*" } else { "" }
        })
        .join("");
    (!pattern.is_empty()).then(|| pattern + " ")
}

fn position(known: &mut Vec<String>, wanted: String) -> usize {
    known.iter().position(|name| name.eq_ignore_ascii_case(&wanted)).unwrap_or_else(|| {
        known.push(wanted);
        known.len() - 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_phrases_and_combinations_flag_clauses() {
        let checklist = Checklist::parse(
            "list",
            "# x\r\nGod: ACT* of god,\r\n\r\nEnd: end + breach* + !never\ngod: (vis) major",
        )
        .unwrap();
        let flags = |text: &str| checklist.categories(&Clause::new(text));
        assert_eq!(flags("Acts of\nGod."), ["God"]);
        assert_eq!(flags("For breaches or vis major, we may end it."), ["God", "End"]);
        assert!(flags("We may amend it for breach, or a pact of gods.").is_empty());
        assert!(flags("It will never end for breach.").is_empty());
        let under = |heading: &str, text| {
            let clause = Clause { heading: Some(heading.into()), ..Clause::new(text) };
            Checklist::parse("list", "A: fees\nB: [tax] + pay")
                .unwrap()
                .categories(&clause)
                .join("")
        };
        assert_eq!(
            [under("Fees", "x"), under("Fees and tax", "Pay."), under("x", "Pay tax.")],
            ["A", "B", ""]
        );
        let decomposed = Checklist::parse("list", "A: cafe\u{301}").unwrap();
        assert_eq!(decomposed.categories(&Clause::new("Caf\u{e9}")), ["A"]);
        let error = Checklist::parse("list", "\nIndemnity").err().unwrap();
        assert!(error.to_string().starts_with("list:2: write a category"));
    }
}
