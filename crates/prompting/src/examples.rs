//! The labelled pairs that a few-shot prompt shows.

use anyhow::{Result, ensure};
use clausekit_records::{Match, digest};
use itertools::Itertools;

pub struct Examples {
    /// Not equivalent, then equivalent, each in an order that the seed sets.
    classes: [Vec<[String; 2]>; 2],
    shots: usize,
}

impl Examples {
    /// Four pairs written for the project.
    pub fn built_in() -> Vec<Match> {
        let lines = include_str!("../prompts/examples.jsonl").lines();
        lines.map(|line| serde_json::from_str(line).expect("the examples are pairs")).collect()
    }

    /// Pairs without a label are passed over.
    pub fn new(train: &[Match], shots: usize, seed: u64) -> Result<Self> {
        let mut classes = [Vec::new(), Vec::new()];
        for pair in train {
            if let Some(equivalent) = pair.equivalent {
                classes[usize::from(equivalent)].push(pair.pair()?.map(|it| it.text.clone()));
            }
        }
        ensure!(
            classes[0].len() >= shots / 2 && classes[1].len() >= shots.div_ceil(2),
            "{shots} examples, half of them equivalent, cannot be drawn from {} equivalent pairs \
             and {} others (name more with --train, or lower --shots)",
            classes[1].len(),
            classes[0].len(),
        );
        let seed = seed.to_string();
        for class in &mut classes {
            class.sort_by_cached_key(|[first, second]| digest([&seed, first, second]));
        }
        Ok(Self { classes, shots })
    }

    /// The two classes by turns. All pairs see the same examples, which lets a server reuse its
    /// work, except that none sees an example that holds one of its own clauses.
    pub(crate) fn for_pair(&self, pair: [&str; 2]) -> impl Iterator<Item = (&[String; 2], bool)> {
        let class = move |equivalent: bool| {
            let all = self.classes[usize::from(equivalent)].iter();
            let fair =
                all.filter(move |texts| !texts.iter().any(|text| pair.contains(&text.as_str())));
            fair.map(move |texts| (texts, equivalent))
        };
        class(true).interleave(class(false)).take(self.shots)
    }
}
