//! A classifier of sequences of vectors, such as an encoder's states for a sentence's tokens.
//!
//! Each hidden unit is a detector that reports its strongest match anywhere in the sequence, and a
//! logistic layer reads the units. So one telling word counts in full, however long its sentence.

mod adam;
mod sequence;
mod training;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;
use serde::{Deserialize, Serialize};

pub use sequence::{Scaling, Sequence};
pub use training::PooledSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    units: Vec<Unit>,
    biases: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit {
    /// Seven bits each, which no processor's integer product overflows on.
    detector: Vec<i8>,
    scale: f32,
    shift: f32,
    /// A weight for each label.
    outputs: Vec<f32>,
}

/// A unit's activation, and the position of the vector that caused it.
type Peak = (f32, usize);

impl Pooled {
    /// For each sequence, one logit for each label.
    pub fn logits(&self, sequences: &[Sequence]) -> Vec<Vec<f32>> {
        let detectors = self.pack();
        sequences.par_iter().map(|s| self.read_out(&self.peaks(&detectors, &s.0))).collect()
    }

    fn pack(&self) -> PackedBMatrix<i8> {
        let weights: Vec<_> =
            self.units.iter().map(|unit| &*unit.detector).collect::<Vec<_>>().concat();
        let rows =
            NdTensorView::from_data([self.units.len(), self.units[0].detector.len()], &*weights);
        GemmExecutor::<u8, i8, i32>::new().prepack_b(rows.transposed())
    }

    fn peaks(&self, detectors: &PackedBMatrix<i8>, vectors: &[u8]) -> Vec<Peak> {
        let (length, units) = (vectors.len() / detectors.rows(), self.units.len());
        let mut matches = vec![0; length * units];
        let vectors =
            GemmInputA::Unpacked(NdTensorView::from_data([length, detectors.rows()], vectors));
        GemmExecutor::<u8, i8, i32>::new()
            .gemm(&mut matches, vectors, GemmInputB::Packed(detectors), GemmOptions::default())
            .expect("the shapes agree");
        let (mut highest, mut positions) = (vec![i32::MIN; units], vec![0u32; units]);
        for (matches, position) in matches.chunks_exact(units).zip(0..) {
            for ((&found, high), at) in matches.iter().zip(&mut highest).zip(&mut positions) {
                (*high, *at) = if found > *high { (found, position) } else { (*high, *at) };
            }
        }
        let activations = self
            .units
            .iter()
            .zip(highest)
            .map(|(unit, high)| (high as f32 * unit.scale + unit.shift).max(0.0));
        activations.zip(positions.into_iter().map(|at| at as usize)).collect()
    }

    fn read_out(&self, peaks: &[Peak]) -> Vec<f32> {
        let mut logits = self.biases.clone();
        for (unit, &(activation, _)) in self.units.iter().zip(peaks) {
            add_scaled(&mut logits, activation, unit.outputs.iter().copied());
        }
        logits
    }
}

fn add_scaled(sums: &mut [f32], scale: f32, values: impl Iterator<Item = f32>) {
    if scale != 0.0 {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
    }
}

#[cfg(test)]
mod tests {
    use clausekit_records::Silent;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const WIDTH: usize = 12;

    /// Noise of many lengths. Where the label holds, one vector somewhere is marked.
    fn needles(seed: u64, count: usize) -> Vec<(Sequence, Vec<usize>)> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let scaling = Scaling::fit(&[[-1.0; WIDTH], [1.0; WIDTH]].concat(), WIDTH);
        let example = |i: usize| {
            let length = random.random_range(1..20);
            let mut values: Vec<f32> =
                (0..length * WIDTH).map(|_| random.random_range(-1.0..1.0)).collect();
            let labels = Vec::from_iter(i.is_multiple_of(2).then_some(0));
            values[random.random_range(0..length) * WIDTH] += 4.0 * labels.len() as f32;
            (scaling.apply(&values), labels)
        };
        (0..count).map(example).collect()
    }

    fn trained(threads: usize) -> Pooled {
        let needles = needles(1, 960);
        let examples: Vec<_> =
            needles.iter().map(|(sequence, labels)| (sequence, &labels[..])).collect();
        let settings = PooledSettings { width: WIDTH, labels: 1, units: 35, passes: 25 };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Pooled::train(&examples, &settings, &|_, _| true, &Silent))
    }

    #[test]
    fn finds_one_marked_vector_alike_at_any_thread_count() {
        let model = trained(1);
        assert_eq!(model, trained(3));
        let (sequences, labels): (Vec<_>, Vec<_>) = needles(2, 200).into_iter().unzip();
        let logits = model.logits(&sequences);
        let right =
            logits.iter().zip(labels).filter(|(z, labels)| (z[0] < 0.0) == labels.is_empty());
        assert!(right.count() > 190);
    }

    #[test]
    fn peaks_agree_with_plain_loops() {
        let model = trained(1);
        for (Sequence(bytes), _) in needles(3, 20) {
            for (unit, (found, _)) in model.units.iter().zip(model.peaks(&model.pack(), &bytes)) {
                let product = |(&x, &w): (&u8, &i8)| i32::from(x) * i32::from(w);
                let matches = bytes
                    .chunks(WIDTH)
                    .map(|v| v.iter().zip(&unit.detector).map(product).sum::<i32>());
                assert_eq!(
                    found,
                    (matches.max().unwrap() as f32 * unit.scale + unit.shift).max(0.0)
                );
            }
        }
    }
}
