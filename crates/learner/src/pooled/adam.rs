//! The AdamW optimiser, and its schedule.

const LEARNING_RATE: f32 = 0.004;
const WEIGHT_DECAY: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    /// The share of each weight that is lost.
    pub decay: f32,
}

impl Step {
    /// The rate rises over the first tenth of the steps, and then falls to nothing.
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (1..=count).map(move |step| {
            let done = step as f32 / (count + 1) as f32;
            let rate = LEARNING_RATE * (10.0 * done).min((1.0 - done) / 0.9);
            let unbiased = (1.0 - SQUARES_KEPT.powi(step as i32)).sqrt();
            Self { rate: rate * unbiased, decay: rate * WEIGHT_DECAY }
        })
    }
}

const MEAN_KEPT: f32 = 0.9;
const SQUARES_KEPT: f32 = 0.998;

/// Weights with running means of their gradients and of the squares of those.
pub struct Adam {
    pub values: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    pub fn new(values: Vec<f32>) -> Self {
        Self { means: vec![0.0; values.len()], squares: vec![0.0; values.len()], values }
    }

    pub fn update(&mut self, gradient: &[f32], Step { rate, decay }: Step) {
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((value, (mean, square)), slope) in self.values.iter_mut().zip(moments).zip(gradient) {
            // The tiny terms keep a silent unit's moments out of the slow subnormal range.
            *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * slope + 1e-20;
            *square = SQUARES_KEPT * *square + (1.0 - SQUARES_KEPT) * slope * slope + 1e-16;
            *value -= rate * *mean / square.sqrt() + decay * *value;
        }
    }
}
