//! One machine's share of the work.

use std::str::FromStr;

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
    /// Consecutive items, about as many bytes for each shard.
    pub fn of<T>(self, items: &[T], bytes: impl Fn(&T) -> u64) -> &[T] {
        let weights = || items.iter().map(|item| u128::from(bytes(item)) + 1);
        let total: u128 = weights().sum();
        let end = |shards: u32| {
            let mut before = 0;
            let is_within = |weight: &u128| {
                before += weight;
                (before - weight / 2 - 1) * u128::from(self.count) < total * u128::from(shards)
            };
            weights().take_while(is_within).count()
        };
        &items[end(self.number - 1)..end(self.number)]
    }
}
