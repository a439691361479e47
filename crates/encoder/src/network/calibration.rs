//! What each channel usually holds, measured on fixed texts. Measuring on the input would make a
//! text's result depend on its neighbours.

use anyhow::Result;

use super::layer::{Buffers, Layer};
use super::linear::{Linear, Making};
use super::{Model, Network, Wanted, packs};
use crate::Matrix;
use crate::cache::Cache;
use crate::kernels::arithmetic;

/// One sequence a line. A tab parts the two texts of a pair.
const TEXTS: &str = include_str!("calibration.txt");

/// For each layer, the means and then the spreads of each of its linear layers' inputs.
pub fn channels(model: &Model) -> Result<Matrix> {
    let width = Layer::weights(model, 0)?.iter().map(|weights| 2 * weights.inputs).sum();
    let recipe = format!("{} {}", model.fingerprint, arithmetic());
    let cache = Cache::open("calibration", &recipe, width * model.config.layers)?;
    let found = cache.vectors(&[TEXTS], drop, |_| Ok(vec![(measure(model)?, false)]))?;
    Ok(Matrix::new(width, found.vectors.values().to_vec()))
}

fn measure(model: &Model) -> Result<Vec<f32>> {
    let (network, tokenizer) = (Network::read(model, &Making::Observed)?, &model.tokenizer);
    let sequences = TEXTS.lines().map(|line| {
        let (first, second) = line.split_once('\t').map_or((line, None), |(a, b)| (a, Some(b)));
        let second = second.map(|text| tokenizer.split(text)).transpose()?;
        Ok(tokenizer.join(tokenizer.split(first)?, second)?.0)
    });
    // In order, because sums of floats depend on it.
    for pack in packs(&sequences.collect::<Result<Vec<_>>>()?) {
        network.forward(model, pack, Wanted::All, &mut Buffers::default())?;
    }
    let linears = network.layers.into_iter().flat_map(|layer| layer.linears);
    let observed = linears.filter_map(|linear| match linear {
        Linear::Observed(_, moments) => moments.into_inner().ok(),
        _ => None,
    });
    Ok(observed.flat_map(Moments::means_and_spreads).collect())
}

pub struct Moments {
    count: usize,
    sums: Vec<f32>,
    lows: Vec<f32>,
    highs: Vec<f32>,
}

impl Moments {
    pub fn new(width: usize) -> Self {
        let [sums, lows, highs] = [0.0, f32::MAX, f32::MIN].map(|start| vec![start; width]);
        Self { count: 0, sums, lows, highs }
    }

    pub fn add(&mut self, inputs: &Matrix) {
        self.count += inputs.height();
        for row in inputs.rows() {
            for (sum, low, high, &value) in
                itertools::izip!(&mut self.sums, &mut self.lows, &mut self.highs, row)
            {
                (*sum, *low, *high) = (*sum + value, low.min(value), high.max(value));
            }
        }
    }

    fn means_and_spreads(self) -> Vec<f32> {
        let means: Vec<f32> = self.sums.iter().map(|sum| sum / self.count as f32).collect();
        let spreads = itertools::izip!(&means, self.lows, self.highs);
        let spreads: Vec<f32> =
            spreads.map(|(mean, low, high)| (high - mean).max(mean - low)).collect();
        // A channel that these texts leave quiet may be loud on another.
        let floor = 0.25 * spreads.iter().sum::<f32>() / spreads.len() as f32;
        means.into_iter().chain(spreads.into_iter().map(|spread| spread.max(floor))).collect()
    }
}
