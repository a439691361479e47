//! Where in a text an answer could lie: sentences, their limbs, and short phrases.
//!
//! Unlike extraction, this leaves the text as it is, since answers point into it, and offers more
//! cuts than are right, since a model chooses among them. Ranges count words unless they say bytes.

mod phrases;
mod sentences;
mod words;

use std::ops::Range;

pub use phrases::Phrase;
pub use sentences::Sentence;
pub use words::{Gap, Shape, Word};

pub struct Outline<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    pub sentences: Vec<Sentence>,
    pub phrases: Vec<Phrase>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words::words(text);
        Self {
            text,
            sentences: sentences::sentences(&words),
            phrases: phrases::phrases(&words),
            words,
        }
    }

    pub fn bytes(&self, words: &Range<usize>) -> Range<usize> {
        let last = &self.words[words.end - 1];
        self.words[words.start].start..last.start + last.text.len()
    }

    pub fn quote(&self, words: &Range<usize>) -> &'a str {
        &self.text[self.bytes(words)]
    }

    /// The passages that begin in a sentence: itself first, then runs of its limbs, then runs of
    /// sentences. Each comes with the number of sentences that it touches.
    pub fn passages(&self, first: usize) -> Vec<(Range<usize>, usize)> {
        let Sentence { words, limbs, .. } = &self.sentences[first];
        let mut passages = vec![(words.clone(), 1)];
        for (i, from) in limbs.iter().enumerate() {
            for (j, to) in limbs.iter().enumerate().skip(i) {
                let at_edge = (i == 0, j + 1 == limbs.len());
                if at_edge != (true, true) && (j - i < 3 || j - i < 6 && at_edge != (false, false))
                {
                    passages.push((from.start..to.end, 1));
                }
            }
        }
        let following = self.sentences[first + 1..].iter().zip(2..=6);
        let near = following.take_while(|(last, _)| last.words.end - words.start <= 400);
        let runs = near.filter(|&(_, count)| count != 5);
        passages.extend(runs.map(|(last, count)| (words.start..last.words.end, count)));
        passages
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sentences(text: &str) -> Vec<&str> {
        let outline = Outline::new(text);
        outline.sentences.iter().map(|sentence| outline.quote(&sentence.words)).collect()
    }

    #[test]
    fn numbers_and_headings_are_left_out_of_sentences() {
        let text =
            "12.3 Governing Law. Acme Pty. Ltd. accepts New York law. (b) Venue: It may sue there.";
        assert_eq!(sentences(text), ["Acme Pty. Ltd. accepts New York law.", "It may sue there."]);
        let outline = Outline::new(text);
        assert_eq!(outline.quote(&outline.sentences[0].heading), "Governing Law.");
    }

    #[test]
    fn a_line_ends_a_sentence_but_a_page_does_not() {
        assert_eq!(sentences("Fees are due monthly\nLate fees bear interest").len(), 2);
        assert_eq!(sentences("Fees are due monthly\n\nPage 4\n\n\n\n\n\nunless agreed.").len(), 1);
    }

    #[test]
    fn limbs_and_runs_are_passages() {
        let outline = Outline::new(
            "The Agent shall not (a) sell rival goods here; or (b) hire our own staff. This lasts a year.",
        );
        let passages =
            outline.passages(0).iter().map(|(words, _)| outline.quote(words)).collect_vec();
        for wanted in ["sell rival goods here;", "hire our own staff.", outline.text] {
            assert!(passages.contains(&wanted), "{wanted} is not in {passages:?}");
        }
    }

    #[test]
    fn names_dates_and_amounts_are_phrases() {
        let outline = Outline::new(
            "SUPPLY AGREEMENT made this 3rd day of May, 2021 between Ålund & Sons, Inc. (“Seller”) and \
             Bank of Fife plc. If Seller, Buyer agree on 1/2/2022, pay £5,000 in thirty (30) days.",
        );
        let phrases =
            outline.phrases.iter().map(|phrase| outline.quote(&phrase.words)).collect_vec();
        let names = ["SUPPLY AGREEMENT", "Ålund & Sons, Inc.", "“Seller”", "Bank of Fife plc"];
        let others = ["3rd day of May, 2021", "1/2/2022", "£5,000", "thirty (30) days"];
        for wanted in names.iter().chain(&others) {
            assert!(phrases.contains(wanted), "{wanted} is not in {phrases:?}");
        }
        for unwanted in ["Seller", "If Seller", "Seller, Buyer"] {
            assert!(!phrases.contains(&unwanted), "{unwanted}");
        }
    }

    const PIECE: &str = "( |\n|\n\n\n\n\n\n|   )?(Inc|May|and|non-|of|day|Acme|LTD|shall|a|iv|12|2020|1\\.2|---|_|é|契約|[.,;:()\"“”$/•-])";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_candidate_of_any_text_is_a_piece_of_it(pieces in prop::collection::vec(PIECE, 0..40)) {
            let text = pieces.concat();
            let outline = Outline::new(&text);
            let passages = (0..outline.sentences.len()).flat_map(|i| outline.passages(i)).map(|(words, _)| words);
            for words in passages.chain(outline.phrases.iter().map(|phrase| phrase.words.clone())) {
                let quote = outline.quote(&words);
                prop_assert!(!quote.is_empty() && quote == quote.trim());
            }
            prop_assert!(outline.sentences.array_windows().all(|[a, b]| a.words.end <= b.words.start));
        }
    }
}
