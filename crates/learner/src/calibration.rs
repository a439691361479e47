//! From scores to probabilities.

use serde::{Deserialize, Serialize};

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Platt's scaling: the probability is `sigmoid(slope * score + shift)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub slope: f32,
    pub shift: f32,
}

impl Calibration {
    /// Learns from scores, and the truth, of examples that the scorer was not trained on.
    pub fn fit(held_out: &[(f32, bool)]) -> Self {
        let positives = held_out.iter().filter(|(_, truth)| *truth).count() as f64;
        let negatives = held_out.len() as f64 - positives;
        // Targets just inside 0 and 1 keep the slope finite when the classes do not overlap.
        let targets = [1.0 / (negatives + 2.0), (positives + 1.0) / (positives + 2.0)];
        let points: Vec<_> = held_out
            .iter()
            .map(|&(score, truth)| (score.into(), targets[truth as usize]))
            .collect();
        let mut line = [0.0, ((positives + 1.0) / (negatives + 1.0)).ln()];
        for _ in 0..100 {
            let (step, before) = (newton_step(&points, line), loss(&points, line));
            let shortened = |n| [0, 1].map(|i| line[i] - step[i] * 0.5f64.powi(n));
            match (0..20).map(shortened).find(|&next| loss(&points, next) < before - 1e-9) {
                Some(next) => line = next,
                None => break,
            }
        }
        Self { slope: line[0] as f32, shift: line[1] as f32 }
    }

    pub fn probability(&self, score: f32) -> f32 {
        sigmoid(self.slope * score + self.shift)
    }
}

fn loss(points: &[(f64, f64)], [slope, shift]: [f64; 2]) -> f64 {
    let of_logit = |z: f64, target| z.max(0.0) + (-z.abs()).exp().ln_1p() - target * z;
    points.iter().map(|&(score, target)| of_logit(slope * score + shift, target)).sum()
}

fn newton_step(points: &[(f64, f64)], [slope, shift]: [f64; 2]) -> [f64; 2] {
    let (mut by_slope, mut by_shift) = (0.0, 0.0);
    let (mut hxx, mut hx, mut h) = (1e-9, 0.0, 1e-9);
    for &(x, target) in points {
        let p = 1.0 / (1.0 + (-slope * x - shift).exp());
        by_slope += (p - target) * x;
        by_shift += p - target;
        let curvature = p * (1.0 - p);
        hxx += curvature * x * x;
        hx += curvature * x;
        h += curvature;
    }
    let determinant = hxx * h - hx * hx;
    [(h * by_slope - hx * by_shift) / determinant, (hxx * by_shift - hx * by_slope) / determinant]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_line_behind_the_outcomes() {
        let outcomes = |x: f32| {
            (0..1000).map(move |i| (x, (i as f32 + 0.5) / 1000.0 < sigmoid(2.0 * x - 1.0)))
        };
        let points: Vec<_> = [-1.0, 0.0, 1.0, 2.0].into_iter().flat_map(outcomes).collect();
        let Calibration { slope, shift } = Calibration::fit(&points);
        assert!((slope - 2.0).abs() < 0.02 && (shift + 1.0).abs() < 0.02, "{slope} {shift}");
    }

    #[test]
    fn too_little_evidence_gives_cautious_probabilities() {
        assert_eq!(Calibration::fit(&[]).probability(9.0), 0.5);
        let apart = Calibration::fit(&[(-1.0, false), (1.0, true)]);
        assert!((apart.probability(1.0) - 2.0 / 3.0).abs() < 1e-3);
    }
}
