//! Reads yes or no from a reply, and nothing from one that hedges or contradicts itself.

use clausekit_server::{Reply, Token};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    pub equivalent: bool,
    /// Of equivalence, where the server gives the odds of the deciding word.
    pub probability: Option<f64>,
}

/// Words that announce the verdict.
const MARKERS: [&str; 5] = ["answer", "verdict", "label", "conclusion", "classification"];
/// Words that may lead up to it: "so the two clauses are legally".
#[rustfmt::skip]
const LEAD_IN: [&str; 21] = [
    "so", "therefore", "thus", "hence", "overall", "my", "final", "the", "these", "those", "both",
    "two", "contract", "clauses", "they", "are", "is", "legally", "functionally", "indeed", "in",
];

/// The last announced verdict ("Answer: No"), else the one in the first or last sentence.
pub fn verdict(reply: &Reply) -> Option<Verdict> {
    let lower = reply.text.to_ascii_lowercase();
    let spoken = lower.rsplit("</think>").next().filter(|text| !text.contains("<think>"))?;
    let mut sentences = spoken.split_inclusive(['.', '!', '?', '\n']).collect_vec();
    // A cut may fall anywhere: "Equivalent" might have gone on with "clauses would".
    if reply.cut_off && !spoken.ends_with(['.', '!', '\n']) {
        let last = sentences.pop()?;
        sentences.extend(last.rfind(',').map(|comma| &last[..comma]));
    }
    sentences.retain(|sentence| words(sentence).next().is_some());
    let stated = match announced(&sentences) {
        Some(announcement) => stated_in(announcement),
        None => {
            let last = sentences.last().filter(|_| !reply.cut_off);
            sentences.first().into_iter().chain(last).flat_map(|it| stated_in(it)).collect()
        }
    };
    let &(word, equivalent) = stated.first()?;
    let offset = word.as_ptr() as usize - lower.as_ptr() as usize;
    let agree = stated.iter().all(|(_, other)| *other == equivalent);
    agree.then(|| Verdict { equivalent, probability: probability(reply, offset) })
}

/// What follows the last marker and its colon, in its sentence or else in the next.
fn announced<'a>(sentences: &[&'a str]) -> Option<&'a str> {
    sentences.iter().enumerate().rev().find_map(|(at, sentence)| {
        let ends = MARKERS.iter().filter_map(|marker| Some(sentence.rfind(marker)? + marker.len()));
        let rest = sentence[ends.max()?..].trim_start_matches(['*', '"', ' ']);
        let rest = rest.strip_prefix(':').or_else(|| rest.strip_prefix("is "))?;
        Some(if words(rest).next().is_some() {
            rest
        } else {
            sentences.get(at + 1).unwrap_or(&rest)
        })
    })
}

/// The verdicts in a sentence that opens with one, each with its deciding word.
fn stated_in(sentence: &str) -> Vec<(&str, bool)> {
    if sentence.ends_with('?') {
        return Vec::new();
    }
    let phrases = sentence.split([',', ';', '(', '—']).flat_map(|phrase| phrase.split(" - "));
    let phrases =
        phrases.map(|phrase| words(phrase).skip_while(|word| LEAD_IN.contains(word)).collect_vec());
    let mut verdicts =
        phrases.filter(|words| !words.is_empty()).map(|words| phrase_verdict(&words));
    match verdicts.next().flatten() {
        Some(first) => [first].into_iter().chain(verdicts.flatten()).collect(),
        None => Vec::new(),
    }
}

fn phrase_verdict<'a>(words: &[&'a str]) -> Option<(&'a str, bool)> {
    let reason = words.iter().position(|word| matches!(*word, "because" | "since" | "as"));
    match words[..reason.unwrap_or(words.len())] {
        [word @ ("yes" | "true" | "equivalent")] | ["equivalent", word @ ("yes" | "true")] => {
            Some((word, true))
        }
        [word @ ("no" | "false" | "nonequivalent" | "inequivalent")]
        | ["equivalent", word @ ("no" | "false")]
        | [word @ ("not" | "non"), "equivalent"]
        | [word @ "not", "legally" | "functionally", "equivalent"] => Some((word, false)),
        _ => None,
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The odds of yes against no among the rivals of the token at byte `offset`.
fn probability(reply: &Reply, offset: usize) -> Option<f64> {
    let mut end = 0;
    let Token { text, rivals } = reply.tokens.iter().find(|token| {
        end += token.text.len();
        end > offset
    })?;
    // Tokens need not add up to the text: a server may leave out a reasoning model's thoughts.
    reply.text.get(end - text.len()..end).filter(|spelt| spelt == text)?;
    let mass = |leaning| {
        let rivals = rivals.iter().filter(|(rival, _)| leaning_of(rival) == Some(leaning));
        rivals.fold(0.0, |sum, (_, logprob)| sum + logprob.exp())
    };
    let probability = mass(true) / (mass(true) + mass(false));
    (leaning_of(text).is_some() && probability.is_finite()).then_some(probability)
}

fn leaning_of(token: &str) -> Option<bool> {
    match words(&token.to_ascii_lowercase()).next()? {
        "yes" | "true" => Some(true),
        "no" | "not" | "non" | "false" => Some(false),
        start => (start.len() > 1 && "equivalent".starts_with(start)).then_some(true),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str, cut_off: bool) -> Option<bool> {
        verdict(&Reply { text: text.into(), cut_off, ..Reply::default() }).map(|it| it.equivalent)
    }

    #[test]
    fn reads_plain_verdicts() {
        for text in [
            "Yes",
            "**Equivalent**",
            "Yes, the two clauses are equivalent. Neither names a court.",
            "The clauses are equivalent because both fix the law.",
            "<think>No. Answer: no</think>\nyes",
            "No party may assign in either.\n\n**Final answer:**\nYes",
            "{\"equivalent\": true}",
        ] {
            assert_eq!(read(text, false), Some(true), "{text}");
        }
        for text in [
            "No.",
            "NOT_EQUIVALENT",
            "Equivalent: no",
            "Yes, both concern notice. But one is a right. The answer is no.",
            "One is a duty and one a right. Therefore, they are not legally equivalent.",
            "{\"answer\": \"non-equivalent\"}",
        ] {
            assert_eq!(read(text, false), Some(false), "{text}");
        }
    }

    #[test]
    fn reads_nothing_into_the_rest() {
        for text in [
            "",
            "No idea",
            "Equivalent?",
            "Yes or No",
            "Answer: equivalent/not equivalent",
            "Yes, they are not equivalent.",
            "Yes. On reflection. No.",
            "Yes.\nAnswer: unclear",
            "I cannot say whether they are equivalent.",
            "If both were duties, they are equivalent.",
            "<think>Answer: yes",
        ] {
            assert_eq!(read(text, false), None, "{text}");
        }
    }

    #[test]
    fn only_finished_phrases_of_a_cut_reply_count() {
        assert_eq!(read("No, the first clause", true), Some(false));
        assert_eq!(read("Both concern law. Answer: Equivalent", true), None);
    }

    #[test]
    fn the_probability_comes_from_the_deciding_token() {
        let rivals = [(" No", 0.5), (" yes", 0.2), (" Not", 0.1), (" The", 0.2)];
        let rivals = rivals.map(|(text, odds)| (text.to_owned(), f64::ln(odds))).to_vec();
        let tokens = vec![
            Token { text: "Answer:".into(), rivals: vec![] },
            Token { text: " No".into(), rivals },
        ];
        let found = verdict(&Reply { text: "Answer: No".into(), tokens, ..Reply::default() });
        assert!((found.unwrap().probability.unwrap() - 0.25).abs() < 1e-9);
    }

    fn cases() -> u32 {
        std::env::var("FUZZ_CASES").map_or(3000, |cases| cases.parse().unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: cases(), ..Default::default() })]

        #[test]
        fn a_verdict_needs_its_word(
            pieces in prop::collection::vec("Yes|no|Answer|is|</think>|[ :.,\n]|\\PC", 0..12),
            cut_off: bool,
        ) {
            let text = pieces.concat();
            let tokens = pieces.into_iter().map(|text| Token { rivals: vec![(text.clone(), 0.0)], text }).collect();
            if let Some(found) = verdict(&Reply { text: text.clone(), cut_off, tokens, reused: false }) {
                let word = if found.equivalent { "yes" } else { "no" };
                prop_assert!(text.to_lowercase().contains(word));
            }
        }
    }
}
