//! Exact search by dot product.

use clausekit_encoder::{FloatLinear, Matrix};
use rayon::prelude::*;

use crate::{Scored, Top};

/// A block of scores of these sizes stays in a core's cache.
const QUERIES: usize = 128;
const DOCUMENTS: usize = 192;

/// The best `k` documents for each query.
pub fn nearest(documents: &Matrix, queries: &Matrix, k: usize) -> Vec<Vec<Scored>> {
    let width = documents.width();
    let search = |queries: &[f32]| {
        let (against_queries, mut scores) =
            (FloatLinear::from_rows(queries, width), Matrix::default());
        let mut tops: Vec<_> = queries.chunks(width).map(|_| Top::new(k, f32::MIN)).collect();
        for (block, documents) in documents.values().chunks(DOCUMENTS * width).enumerate() {
            against_queries.apply(documents, &mut scores);
            for (document, scores) in (block * DOCUMENTS..).zip(scores.rows()) {
                tops.iter_mut().zip(scores).for_each(|(top, &score)| top.push(document, score));
            }
        }
        tops.into_iter().map(Top::finish)
    };
    queries.values().par_chunks(QUERIES * width).flat_map_iter(search).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn equals_comparing_every_pair() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(3);
        // Whole numbers, so that sums are exact and ties are common.
        let mut matrix = |rows| {
            Matrix::new(7, (0..rows * 7).map(|_| random.random_range(-3..4) as f32).collect())
        };
        let (documents, queries) = (matrix(450), matrix(140));
        for (query, hits) in queries.rows().zip(nearest(&documents, &queries, 5)) {
            let score = |row: &[f32]| row.iter().zip(query).map(|(a, b)| a * b).sum();
            let all =
                (0..).zip(documents.rows()).map(|(index, row)| Scored { index, score: score(row) });
            let mut all: Vec<_> = all.collect();
            all.sort_by(|a, b| b.score.total_cmp(&a.score));
            assert_eq!(hits, all[..5]);
        }
    }
}
