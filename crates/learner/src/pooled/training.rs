//! AdamW, with dropout. Only the vector at a unit's peak has a gradient.

use clausekit_records::Progress;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rten_gemm::PackedBMatrix;

use super::adam::{Adam, Step};
use super::sequence::{STEP, ZERO};
use super::{Peak, Pooled, Sequence, Unit, add_scaled};
use crate::{Judged, sigmoid};

const BATCH: usize = 48;
/// The share of the units that is silenced for each example.
const DROPOUT: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct PooledSettings {
    /// The length of each vector.
    pub width: usize,
    pub labels: usize,
    pub units: usize,
    pub passes: usize,
}

/// A sequence, and the labels that hold for it.
type Labelled<'a> = (&'a Sequence, &'a [usize]);

/// One example after the forward pass.
struct Trace<'a> {
    vectors: &'a [u8],
    peaks: Vec<Peak>,
    /// For each label, the probability less the truth.
    errors: Vec<f32>,
}

impl Pooled {
    /// Advances `progress` by one for each pass.
    pub fn train(
        examples: &[Labelled],
        settings: &PooledSettings,
        is_judged: Judged,
        progress: &dyn Progress,
    ) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut units: Vec<_> =
            (0..settings.units).map(|_| Learning::new(settings, &mut random)).collect();
        let prior = |label| {
            let holds =
                examples.iter().filter(|(_, labels)| labels.contains(&label)).count() as f32;
            ((holds + 0.5) / (examples.len() as f32 - holds + 0.5)).ln()
        };
        let mut biases = Adam::new((0..settings.labels).map(prior).collect());
        let mut model = Self {
            units: units.iter().map(Learning::unit).collect(),
            biases: biases.values.clone(),
        };
        let mut order: Vec<_> = (0..examples.len()).collect();
        let mut steps = Step::all(settings.passes * examples.len().div_ceil(BATCH));
        for _ in 0..settings.passes {
            order.shuffle(&mut random);
            for (batch, step) in order.chunks(BATCH).zip(&mut steps) {
                let (detectors, seed) = (model.pack(), random.random::<u64>());
                let trace = |&i: &usize| {
                    model.trace(
                        &detectors,
                        examples[i],
                        |label| is_judged(i, label),
                        seed ^ i as u64,
                    )
                };
                let traces: Vec<_> = batch.par_iter().map(trace).collect();
                model.units = units
                    .par_iter_mut()
                    .enumerate()
                    .map(|(u, unit)| unit.learn(u, &traces, step))
                    .collect();
                let gradient =
                    (0..settings.labels).map(|label| traces.iter().map(|t| t.errors[label]).sum());
                biases.update(&gradient.collect::<Vec<_>>(), Step { decay: 0.0, ..step });
                model.biases.clone_from(&biases.values);
            }
            progress.advance(1);
        }
        model
    }

    fn trace<'a>(
        &self,
        detectors: &PackedBMatrix<i8>,
        (sequence, labels): Labelled<'a>,
        is_judged: impl Fn(usize) -> bool,
        seed: u64,
    ) -> Trace<'a> {
        let (mut peaks, mut random) =
            (self.peaks(detectors, &sequence.0), ChaCha8Rng::seed_from_u64(seed));
        for (activation, _) in &mut peaks {
            *activation *= f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
        }
        let error = |(label, logit)| {
            (sigmoid(logit) - f32::from(labels.contains(&label))) * f32::from(is_judged(label))
        };
        let errors = self.read_out(&peaks).into_iter().enumerate().map(error).collect();
        Trace { vectors: &sequence.0, peaks, errors }
    }
}

/// A unit at full precision.
struct Learning {
    detector: Adam,
    bias: Adam,
    outputs: Adam,
}

impl Learning {
    fn new(settings: &PooledSettings, random: &mut ChaCha8Rng) -> Self {
        let mut drawn = |count, inputs: usize| {
            Adam::new(
                (0..count)
                    .map(|_| random.random_range(-0.5..0.5) / (inputs as f32).sqrt())
                    .collect(),
            )
        };
        let PooledSettings { width, labels, units, .. } = *settings;
        Self {
            detector: drawn(width, width),
            bias: Adam::new(vec![-0.5]),
            outputs: drawn(labels, units),
        }
    }

    fn learn(&mut self, index: usize, traces: &[Trace], step: Step) -> Unit {
        let width = self.detector.values.len();
        let (mut detector, mut bias, mut outputs) =
            (vec![0.0; width], 0.0, vec![0.0; self.outputs.values.len()]);
        for Trace { vectors, peaks, errors } in
            traces.iter().filter(|trace| trace.peaks[index].0 > 0.0)
        {
            let (activation, position) = peaks[index];
            let blame: f32 =
                errors.iter().zip(&self.outputs.values).map(|(error, weight)| error * weight).sum();
            let vector = vectors[position * width..][..width]
                .iter()
                .map(|&byte| f32::from(byte) - f32::from(ZERO));
            add_scaled(&mut detector, blame * STEP, vector);
            add_scaled(&mut outputs, activation, errors.iter().copied());
            bias += blame;
        }
        self.detector.update(&detector, Step { rate: step.rate / 2.0, ..step });
        self.bias.update(&[bias], Step { decay: 0.0, ..step });
        self.outputs.update(&outputs, step);
        self.unit()
    }

    fn unit(&self) -> Unit {
        let weights = &self.detector.values;
        let largest =
            weights.iter().map(|weight| weight.abs().to_bits()).max().map_or(1.0, f32::from_bits);
        let factor = 63.0 / largest;
        let detector: Vec<_> =
            weights.iter().map(|weight| (weight * factor + 64.5) as i8 - 64).collect();
        let (scale, sum) =
            (STEP / factor, detector.iter().map(|&weight| i32::from(weight)).sum::<i32>());
        let shift = self.bias.values[0] - scale * (i32::from(ZERO) * sum) as f32;
        Unit { detector, scale, shift, outputs: self.outputs.values.clone() }
    }
}
