//! BM25 as Lucene computes it, on postings whose weights are worked out in advance.

use rayon::prelude::*;

use crate::{Scored, TermLists, Top};

const K1: f32 = 1.2;
const B: f32 = 0.75;

pub struct Bm25 {
    documents: usize,
    /// Where each term's postings start, and after the last term where they end.
    starts: Vec<usize>,
    /// A document, and what the term adds to its score.
    postings: Vec<(u32, f32)>,
}

impl Bm25 {
    pub fn new(mut documents: TermLists) -> Self {
        documents.par_iter_mut().for_each(|terms| terms.sort_unstable());
        let terms = documents.iter().filter_map(|terms| terms.last()).max().map_or(0, |&n| n + 1);
        let mut frequencies = vec![0_usize; terms as usize];
        for run in documents.iter().flat_map(|terms| terms.chunk_by(u32::eq)) {
            frequencies[run[0] as usize] += 1;
        }
        let mut starts = vec![0];
        frequencies.iter().for_each(|count| starts.push(starts[starts.len() - 1] + count));

        let count = documents.len() as f32;
        let idf = |&n: &usize| (1.0 + (count - n as f32 + 0.5) / (n as f32 + 0.5)).ln();
        let idfs: Vec<f32> = frequencies.iter().map(idf).collect();
        let mean_length = documents.iter().map(Vec::len).sum::<usize>() as f32 / count;
        let (mut next, mut postings) = (starts.clone(), vec![(0, 0.0); starts[terms as usize]]);
        for (document, terms) in (0..).zip(&documents) {
            let saturation = K1 * (1.0 - B + B * terms.len() as f32 / mean_length);
            for run in terms.chunk_by(u32::eq) {
                let (term, times) = (run[0] as usize, run.len() as f32);
                postings[next[term]] =
                    (document, idfs[term] * times * (K1 + 1.0) / (times + saturation));
                next[term] += 1;
            }
        }
        Self { documents: documents.len(), starts, postings }
    }

    /// The best `k` documents that share a term with each query.
    pub fn search(&self, queries: &TermLists, k: usize) -> Vec<Vec<Scored>> {
        let search = |scores: &mut Vec<f32>, query: &Vec<u32>| {
            scores.clear();
            scores.resize(self.documents, 0.0);
            for (position, term) in query.iter().enumerate() {
                // A repeated term is added once, at its first place, with all its weight.
                if !query[..position].contains(term) {
                    let times =
                        query[position..].iter().filter(|other| *other == term).count() as f32;
                    for &(document, weight) in self.postings_of(*term as usize) {
                        scores[document as usize] += times * weight;
                    }
                }
            }
            let mut top = Top::new(k, 0.0);
            top.extend(0, scores);
            top.finish()
        };
        queries.par_iter().map_init(Vec::new, search).collect()
    }

    fn postings_of(&self, term: usize) -> &[(u32, f32)] {
        self.starts.get(term..term + 2).map_or(&[], |ends| &self.postings[ends[0]..ends[1]])
    }
}

#[cfg(test)]
mod tests {
    use ::bm25::{EmbedderBuilder, Scorer, Tokenizer};
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Vocabulary;

    #[derive(Default)]
    struct Terms(Vocabulary);

    impl Tokenizer for Terms {
        fn tokenize(&self, text: &str) -> Vec<String> {
            text.split(' ').flat_map(|word| self.0.analyse(word)).collect()
        }
    }

    #[test]
    fn equals_the_bm25_crates_scorer() {
        let words =
            ["pay", "Payments", "not", "the", "notice,", "days", "supplier's", "law", "café"];
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let mut text = |_| {
            let length = random.random_range(1..12);
            Vec::from_iter((0..length).map(|_| *words.choose(&mut random).unwrap())).join(" ")
        };
        let texts: Vec<String> = (0..80).map(&mut text).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let (documents, queries) = texts.split_at(60);

        let oracle = EmbedderBuilder::<u64, Terms>::with_tokenizer_and_fit_to_corpus(
            Terms::default(),
            documents,
        );
        let (oracle, mut scorer) = (oracle.build(), Scorer::<u32, u64>::new());
        (0..).zip(documents).for_each(|(index, text)| scorer.upsert(&index, oracle.embed(text)));

        let mut vocabulary = Vocabulary::default();
        let index = Bm25::new(vocabulary.read(documents));
        for (query, hits) in queries.iter().zip(index.search(&vocabulary.read(queries), 60)) {
            assert_eq!(hits.len(), scorer.matches(&oracle.embed(query)).len());
            for hit in hits {
                let expected = scorer.score(&hit.index, &oracle.embed(query)).unwrap();
                assert!((hit.score - expected).abs() < 1e-4, "{hit:?} {expected}");
            }
        }
    }
}
