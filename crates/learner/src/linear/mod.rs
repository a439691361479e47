//! L2-regularised logistic regression, for one label or many that do not exclude each other.

mod descent;

use clausekit_encoder::vectorised;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Features, Judged};
use descent::Problem;

#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub features: &'a Features,
    /// The labels that hold. The others do not.
    pub labels: &'a [usize],
    pub weight: f32,
}

impl<'a> Example<'a> {
    /// An example for a model of one label.
    pub fn binary(features: &'a Features, holds: bool) -> Self {
        Self { features, labels: if holds { &[0] } else { &[] }, weight: 1.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LinearSettings {
    pub labels: usize,
    /// How much the examples count against the penalty on the weights: scikit-learn's `C`.
    pub cost: f32,
    /// How much more an example counts for a label that holds than for one that does not.
    pub positive_weight: f32,
    /// Eases the penalty on a feature as far as its counts alone tell for or against a label, like
    /// Wang and Manning's NBSVM. It helps with words, and means nothing for dense features.
    pub favour_telling: bool,
    /// Features seen less often are left out.
    pub min_count: usize,
    /// The most passes over the examples; it stops earlier once it has converged.
    pub passes: usize,
}

impl Default for LinearSettings {
    fn default() -> Self {
        Self {
            labels: 1,
            cost: 1.0,
            positive_weight: 1.0,
            favour_telling: false,
            min_count: 1,
            passes: 200,
        }
    }
}

/// A feature's weights are one scale and a byte for each label, so a single label loses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    biases: Vec<f32>,
    keys: Keys,
    scales: Vec<f32>,
    weights: Vec<i8>,
}

impl Linear {
    pub fn train(examples: &[Example], settings: &LinearSettings) -> Self {
        Self::train_where(examples, settings, &|_, _| true)
    }

    /// For labels that were judged on some examples only: `is_judged(example, label)` says which.
    pub fn train_where(examples: &[Example], settings: &LinearSettings, is_judged: Judged) -> Self {
        let keys = Keys::frequent(examples, settings.min_count);
        let problem = Problem::new(examples, &keys, settings, is_judged);
        let by_label = problem.solve();
        let (mut scales, mut weights) = (Vec::new(), Vec::new());
        for column in 0..keys.sorted.len() {
            let exact = || by_label.iter().map(|weights| weights[column]);
            let scale = exact().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max) / 127.0;
            weights.extend(exact().map(|weight| (weight / scale).round() as i8));
            scales.push(scale);
        }
        let biases = by_label.iter().map(|weights| weights[keys.sorted.len()]).collect();
        Self { biases, keys, scales, weights }
    }

    /// One logit for each label.
    pub fn logits(&self, features: &Features) -> Vec<f32> {
        let mut logits = self.biases.clone();
        vectorised(
            #[inline(always)]
            || {
                for (column, value) in self.keys.columns(features) {
                    let weights = &self.weights[column * logits.len()..][..logits.len()];
                    let scale = value * self.scales[column];
                    for (sum, &weight) in logits.iter_mut().zip(weights) {
                        *sum += scale * f32::from(weight);
                    }
                }
            },
        );
        logits
    }

    /// The logit of the first label.
    pub fn logit(&self, features: &Features) -> f32 {
        self.logits(features)[0]
    }
}

/// The features that a model knows. A key's place in the order is its column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
struct Keys {
    sorted: Vec<u32>,
    /// Where each of equal shares of the hash range begins, so a search looks at a key or two.
    shares: Vec<u32>,
}

impl Keys {
    fn frequent(examples: &[Example], min_count: usize) -> Self {
        let mut counts: FxHashMap<u32, u32> = FxHashMap::default();
        for &(key, _) in examples.iter().flat_map(|example| &example.features.0) {
            *counts.entry(key).or_default() += 1;
        }
        counts.retain(|_, count| *count as usize >= min_count);
        let mut sorted: Vec<_> = counts.into_keys().collect();
        sorted.par_sort_unstable();
        sorted.into()
    }

    fn share(key: u32, keys: usize) -> usize {
        ((u64::from(key) * keys as u64) >> 32) as usize
    }

    fn columns(&self, features: &Features) -> impl Iterator<Item = (usize, f32)> {
        features.0.iter().filter_map(|&(key, value)| {
            let share = Self::share(key, self.sorted.len());
            let mut columns = self.shares[share] as usize..self.shares[share + 1] as usize;
            Some((columns.find(|&column| self.sorted[column] == key)?, value))
        })
    }
}

impl From<Vec<u32>> for Keys {
    fn from(sorted: Vec<u32>) -> Self {
        let mut shares = vec![0; sorted.len() + 2];
        sorted.iter().for_each(|&key| shares[Self::share(key, sorted.len()) + 1] += 1);
        (1..shares.len()).for_each(|share| shares[share] += shares[share - 1]);
        Self { sorted, shares }
    }
}

impl From<Keys> for Vec<u32> {
    fn from(keys: Keys) -> Self {
        keys.sorted
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::sigmoid;

    const WIDTH: usize = 6;

    /// Plain gradient descent on the same objective. The last input is the bias.
    fn plain_weights(rows: &[[f32; WIDTH]], truth: &[bool], costs: &[f32]) -> [f32; WIDTH] {
        let mut weights = [0.0; WIDTH];
        for _ in 0..2000 {
            let mut gradient = weights;
            for ((row, &truth), cost) in rows.iter().zip(truth).zip(costs) {
                let error = sigmoid(dot(row, &weights)) - f32::from(truth);
                (0..WIDTH).for_each(|i| gradient[i] += cost * error * row[i]);
            }
            (0..WIDTH).for_each(|i| weights[i] -= 0.005 * gradient[i]);
        }
        weights
    }

    fn dot(a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn agrees_with_plain_gradient_descent() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut input = |i| if i + 1 < WIDTH { random.random_range(-1.0..1.0) } else { 1.0 };
        let rows: Vec<[f32; WIDTH]> = (0..80).map(|_| std::array::from_fn(&mut input)).collect();
        let mut features = vec![Features::default(); rows.len()];
        for (features, row) in features.iter_mut().zip(&rows) {
            features.add_vector("x", row[..WIDTH - 1].iter().copied());
        }
        for labels in [1, 19] {
            let holding = |row: &[f32; WIDTH]| {
                (0..labels).filter(|l| row[l % 5] > row[l % 3] / 2.0).collect()
            };
            let holding: Vec<Vec<usize>> = rows.iter().map(holding).collect();
            let example = |i: usize| Example {
                features: &features[i],
                labels: &holding[i],
                weight: (i % 3) as f32,
            };
            let examples: Vec<_> = (0..rows.len()).map(example).collect();
            let settings = LinearSettings { labels, positive_weight: 2.0, ..Default::default() };
            let model = Linear::train(&examples, &settings);
            let label = labels - 1;
            let truth: Vec<_> = holding.iter().map(|labels| labels.contains(&label)).collect();
            let costs = examples.iter().zip(&truth).map(|(e, &t)| e.weight * (1.0 + f32::from(t)));
            let weights = plain_weights(&rows, &truth, &costs.collect::<Vec<_>>());
            for (row, features) in rows.iter().zip(&features) {
                let difference = model.logits(features)[label] - dot(row, &weights);
                assert!(difference.abs() < 0.06, "{labels} labels: {difference}");
            }
        }
    }

    #[test]
    fn an_unjudged_example_teaches_nothing() {
        let features = Features::default();
        let examples =
            [true, true, false, false, false].map(|holds| Example::binary(&features, holds));
        let settings = LinearSettings::default();
        let with_unjudged = Linear::train_where(&examples, &settings, &|example, _| example < 3);
        let without = Linear::train(&examples[..3], &settings);
        assert!((with_unjudged.logit(&features) - without.logit(&features)).abs() < 0.01);
    }

    #[test]
    fn a_telling_feature_is_favoured_over_one_that_is_everywhere() {
        let [telling, plain] = ["the indemnity", "the notice"].map(|text| {
            let mut features = Features::default();
            features.add_set("word", text.split(' '), 1.0);
            features
        });
        let example = |i| Example::binary(if i < 5 { &telling } else { &plain }, i < 5);
        let examples: Vec<_> = (0..200).map(example).collect();
        let [even, favoured] = [false, true].map(|favour_telling| {
            let settings = LinearSettings { favour_telling, ..Default::default() };
            Linear::train(&examples, &settings).logit(&telling)
        });
        assert!(favoured > even + 0.3, "{favoured} {even}");
    }

    #[test]
    fn rare_and_unknown_features_count_for_nothing() {
        let [common, rare, unknown] = ["common", "rare", "unknown"].map(|name| {
            let mut features = Features::default();
            features.add(name, 1.0);
            features
        });
        let examples = [(&common, true), (&common, true), (&rare, false)];
        let examples = examples.map(|(features, holds)| Example::binary(features, holds));
        let model =
            Linear::train(&examples, &LinearSettings { min_count: 2, ..Default::default() });
        assert_eq!(model.logit(&rare), model.logit(&unknown));
        assert!(model.logit(&common) > model.logit(&rare));
        assert_eq!(Linear::train(&[], &LinearSettings::default()).logit(&common), 0.0);
    }
}
