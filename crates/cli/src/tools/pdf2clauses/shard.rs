//! One machine's share of the files.

use std::str::FromStr;

use crate::contracts::ContractFile;

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/4"),
        }
    }
}

impl Shard {
    /// Consecutive files, about as many bytes for each shard.
    pub fn of(self, files: &[ContractFile]) -> &[ContractFile] {
        let weights = || files.iter().map(|file| u128::from(file.size()) + 1);
        let total: u128 = weights().sum();
        let end = |shards: u32| {
            let mut before = 0;
            let is_within = |weight: &u128| {
                before += weight;
                (before - weight / 2 - 1) * u128::from(self.count) < total * u128::from(shards)
            };
            weights().take_while(is_within).count()
        };
        &files[end(self.number - 1)..end(self.number)]
    }
}
