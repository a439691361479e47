//! Trains the shipped model from what `scripts/train/equivalence.py` has gathered: `make equivalence-model`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clausekit_equivalence::Model;
use clausekit_equivalence::training::{Pair, Sentence};
use clausekit_learner::ModelFile;
use clausekit_records::{Silent, Source};
use itertools::Itertools;

fn main() -> Result<()> {
    let paths = std::env::args_os().skip(1).map(PathBuf::from);
    let [sentences, pairs, model] =
        paths.collect_array().context("usage: SENTENCES PAIRS MODEL")?;
    let sentences: Vec<Sentence> = Source::open(&sentences)?.records().try_collect()?;
    let pairs: Vec<Pair> = Source::open(&pairs)?.records().try_collect()?;
    Model::train(&sentences, &pairs, &Silent)?.save(&model)
}
