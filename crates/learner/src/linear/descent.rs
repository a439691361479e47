//! Dual coordinate descent: each step fits one example exactly, and there is no rate to tune.
//!
//! The weights are always the sum of `cost * freedom * residual * features` over the examples. At the optimum
//! each residual is the truth less the predicted probability.

use std::array::from_fn;

use clausekit_encoder::vectorised;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Example, Judged, Keys, LinearSettings};
use crate::sigmoid;

/// Labels that learn side by side: their weights for a feature fill one cache line.
const LANES: usize = 16;
/// A residual this close to its optimum is left alone.
const SETTLED: f32 = 1e-5;
/// Training ends with a pass that finds every residual this close.
const CONVERGED: f32 = 1e-3;

pub struct Problem<'a> {
    rows: Vec<Row<'a>>,
    /// The last one is the bias.
    columns: usize,
    settings: &'a LinearSettings,
    is_judged: Judged<'a>,
}

struct Row<'a> {
    values: Vec<(u32, f32)>,
    example: &'a Example<'a>,
}

impl<'a> Problem<'a> {
    pub fn new(
        examples: &'a [Example],
        keys: &Keys,
        settings: &'a LinearSettings,
        is_judged: Judged<'a>,
    ) -> Self {
        let bias = keys.sorted.len();
        let row = |example: &'a Example| {
            let values = keys.columns(example.features).chain([(bias, 1.0)]);
            let mut values: Vec<_> = values.map(|(column, value)| (column as u32, value)).collect();
            values.sort_by_key(|&(column, _)| column);
            values.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
            Row { values, example }
        };
        Self {
            rows: examples.par_iter().map(row).collect(),
            columns: bias + 1,
            settings,
            is_judged,
        }
    }

    /// The weights of each label.
    pub fn solve(&self) -> Vec<Vec<f32>> {
        match self.settings.labels {
            1 => self.solve_from::<1>(0),
            labels => {
                let firsts = (0..labels).into_par_iter().step_by(LANES);
                firsts.flat_map_iter(|first| self.solve_from::<LANES>(first)).collect()
            }
        }
    }

    fn solve_from<const N: usize>(&self, first_label: usize) -> Vec<Vec<f32>> {
        let lanes = N.min(self.settings.labels - first_label);
        let mut weights = vec![[0.0f32; N]; self.columns];
        let mut residuals = vec![[0.0f32; N]; self.rows.len()];
        let freedoms = self.freedoms::<N>(first_label);
        let reaches: Vec<_> = self.rows.iter().map(|row| row.weigh(&freedoms, |x| x * x)).collect();
        let mut order: Vec<_> = (0..self.rows.len()).collect();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..self.settings.passes {
            order.shuffle(&mut random);
            let mut worst = 0.0f32;
            for &index in &order {
                let (row, residuals) = (&self.rows[index], &mut residuals[index]);
                let (logits, mut steps) = (row.weigh(&weights, |x| x), [0.0; N]);
                for lane in 0..lanes {
                    let holds = row.example.labels.contains(&(first_label + lane));
                    // Seen from the truth's side, a residual is the probability of being wrong.
                    let (sign, cost) = self.sign_and_cost(row, holds);
                    let (margin, old) = (sign * logits[lane], residuals[lane]);
                    let gap = (sigmoid(-margin) - old).abs();
                    if gap > SETTLED && (self.is_judged)(index, first_label + lane) {
                        worst = worst.max(gap);
                        residuals[lane] = best_residual(margin, old, cost * reaches[index][lane]);
                        steps[lane] = sign * cost * (residuals[lane] - old);
                    }
                }
                if steps != [0.0; N] {
                    row.add_to(&mut weights, &freedoms, steps);
                }
            }
            if worst < CONVERGED {
                break;
            }
        }
        (0..lanes).map(|lane| weights.iter().map(|weights| weights[lane]).collect()).collect()
    }

    /// The inverse of the penalty on each weight.
    fn freedoms<const N: usize>(&self, first_label: usize) -> Vec<[f32; N]> {
        let mut freedoms = vec![[1.0; N]; self.columns];
        if !self.settings.favour_telling {
            return freedoms;
        }
        let (mut seen, mut with_label) = (vec![0.0; self.columns], vec![[0.0f32; N]; self.columns]);
        for Row { values, example, .. } in &self.rows {
            let lanes = example.labels.iter().filter_map(|label| label.checked_sub(first_label));
            for &(column, _) in values {
                seen[column as usize] += example.weight;
                lanes
                    .clone()
                    .filter(|&lane| lane < N)
                    .for_each(|lane| with_label[column as usize][lane] += example.weight);
            }
        }
        // Every example has the bias, so its counts are the totals.
        let bias = self.columns - 1;
        for column in 0..bias {
            freedoms[column] = from_fn(|lane| {
                let by_chance = seen[column] * with_label[bias][lane] / seen[bias];
                0.2 + 0.3 * ((with_label[column][lane] + 0.5) / (by_chance + 0.5)).ln().powi(2)
            });
        }
        freedoms
    }

    fn sign_and_cost(&self, row: &Row, holds: bool) -> (f32, f32) {
        let cost = self.settings.cost * row.example.weight;
        if holds { (1.0, cost * self.settings.positive_weight) } else { (-1.0, cost) }
    }
}

impl Row<'_> {
    fn weigh<const N: usize>(&self, weights: &[[f32; N]], of: impl Fn(f32) -> f32) -> [f32; N] {
        vectorised(
            #[inline(always)]
            || {
                let mut sums = [0.0; N];
                for &(column, value) in &self.values {
                    let weights = &weights[column as usize];
                    for lane in 0..N {
                        sums[lane] += of(value) * weights[lane];
                    }
                }
                sums
            },
        )
    }

    fn add_to<const N: usize>(
        &self,
        weights: &mut [[f32; N]],
        freedoms: &[[f32; N]],
        steps: [f32; N],
    ) {
        vectorised(
            #[inline(always)]
            || {
                for &(column, value) in &self.values {
                    let (weights, freedoms) =
                        (&mut weights[column as usize], freedoms[column as usize]);
                    for lane in 0..N {
                        weights[lane] += value * steps[lane] * freedoms[lane];
                    }
                }
            },
        );
    }
}

/// Solves `r = sigmoid(-margin - reach * (r - old))` by Newton's method on the logit of `r`.
fn best_residual(margin: f32, old: f32, reach: f32) -> f32 {
    let offset = margin - reach * old;
    // The equation is convex below 0 and concave above: from 0's side no step overshoots.
    let mut logit =
        if offset + reach / 2.0 > 0.0 { (-offset).min(0.0) } else { (-offset - reach).max(0.0) };
    for _ in 0..30 {
        let residual = sigmoid(logit);
        let slope = residual * (1.0 - residual);
        let step = (logit + offset + reach * residual) / (1.0 + reach * slope);
        if step.abs() < 0.01 {
            return residual - slope * step;
        }
        logit -= step;
    }
    sigmoid(logit)
}
