//! Reading pairs, for every method and for training.

use std::path::Path;

use anyhow::{Result, ensure};
use clausekit_records::{Match, Source};

pub fn read_file(path: &Path) -> Result<Vec<Match>> {
    Source::open(path)?.pairs().collect()
}

/// The labelled pairs of a file that is no split for measuring.
pub fn read_training(path: &Path) -> Result<Vec<Match>> {
    let name = path.display();
    let held_out = path.file_stem().is_some_and(|stem| stem == "dev" || stem == "test");
    ensure!(
        !held_out,
        "{name}: examples from dev or test would spoil their scores (name the train split)"
    );
    let mut pairs = read_file(path)?;
    pairs.retain(|pair| pair.equivalent.is_some());
    ensure!(!pairs.is_empty(), "{name}: no pair has the label \"equivalent\"");
    Ok(pairs)
}

pub fn texts(pair: &Match) -> [&str; 2] {
    [&pair.clauses[0].text, &pair.clauses[1].text]
}

pub fn is_equivalent(pair: &Match) -> bool {
    pair.equivalent == Some(true)
}
