//! What the user asks of a partition.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::Split;

#[derive(Clone, Serialize)]
pub struct Settings {
    /// None takes all that dev and test leave.
    pub train: Option<Size>,
    pub dev: Size,
    pub test: Size,
    /// How much of train is to be labelled.
    pub labelled: Size,
    pub by: By,
    /// What is to be labelled is drawn evenly from this many bands of the score.
    pub bands: usize,
    pub known_licences: bool,
    pub seed: u64,
}

/// The smallest thing that two splits may not share.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Match,
    Doc,
}

/// In matches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Count(usize),
    Share(f64),
}

/// LAUKIN's proportions: 4,209, 200 and 500 triplets, with 300 of train's labelled.
impl Default for Settings {
    fn default() -> Self {
        Self {
            train: None,
            dev: Size::Share(200.0 / 4909.0),
            test: Size::Share(500.0 / 4909.0),
            labelled: Size::Share(300.0 / 4209.0),
            by: By::Match,
            bands: 1,
            known_licences: false,
            seed: 0,
        }
    }
}

impl Settings {
    /// The sizes of train, dev and test. With fixed pairs about, fewer matches may be enough.
    pub(super) fn sizes(&self, total: usize, has_fixed: bool) -> Result<[usize; 3]> {
        let is_few = |size| matches!(size, Size::Share(_)) && total < 3;
        let [dev, test] =
            [self.dev, self.test].map(|size| if is_few(size) { 0 } else { size.of(total) });
        let rest = total.saturating_sub(dev + test);
        let (train, needed) = match self.train {
            Some(Size::Count(count)) => (count, count + dev + test),
            Some(share) => (share.of(total).min(rest), dev + test),
            None => (rest, dev + test),
        };
        ensure!(
            needed <= total || total == 0 || has_fixed,
            "the sizes add up to {needed} matches, and there are {total} (sizes count matches, not pairs)"
        );
        Ok(if total == 0 { [0; 3] } else { [train, dev, test] })
    }

    /// Whole documents cannot meet a share exactly, so there a share only guides.
    pub(super) fn is_capped(&self, split: Split) -> bool {
        match [self.train, Some(self.dev), Some(self.test)][split as usize] {
            None => false,
            Some(Size::Count(_)) => true,
            Some(Size::Share(_)) => self.by == By::Match,
        }
    }
}

impl Size {
    /// A share above zero gives at least one.
    pub(super) fn of(self, total: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Share(share) => {
                ((share * total as f64).round() as usize).max((share > 0.0).into()).min(total)
            }
        }
    }
}

impl FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        match (text.parse::<u32>(), number.parse::<f64>()) {
            (Ok(count), _) => Ok(Self::Count(count as usize)),
            (_, Ok(part)) if (0.0..=whole).contains(&part) => Ok(Self::Share(part / whole)),
            _ => bail!("give a number of matches (200) or a share (0.1 or 10%)"),
        }
    }
}
