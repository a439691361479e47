//! How far labellers agree.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;

/// The answers on one pair, by labeller.
#[derive(Clone, Default, Serialize)]
pub struct FirstAnswers {
    pub id: String,
    pub answers: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
}

#[derive(Serialize)]
pub struct Agreement {
    /// Cohen's kappa. With more than two labellers, the mean over every two (Light's kappa).
    pub kappa: Option<f64>,
    /// The share of `pairs` on which all answers agree.
    pub agreement: Option<f64>,
    /// Pairs with two answers or more.
    pub pairs: usize,
    pub labellers: BTreeSet<String>,
    pub between: Vec<TwoLabellers>,
    pub disagreements: Vec<FirstAnswers>,
}

#[derive(Serialize)]
pub struct TwoLabellers {
    labellers: [String; 2],
    pairs: usize,
    /// None when both gave one and the same answer throughout.
    kappa: Option<f64>,
    both_equivalent: usize,
    only_first: usize,
    only_second: usize,
    neither: usize,
}

impl Agreement {
    pub fn of(mut pairs: Vec<FirstAnswers>) -> Self {
        let labellers: BTreeSet<_> =
            pairs.iter().flat_map(|pair| pair.answers.keys()).cloned().collect();
        pairs.retain(|pair| pair.answers.len() > 1);
        let twos = labellers.iter().array_combinations();
        let between =
            twos.map(|two| compare(two, &pairs)).filter(|two| two.pairs > 0).collect_vec();
        let kappas = between.iter().filter_map(|two| two.kappa).collect_vec();
        let count = pairs.len();
        pairs.retain(|pair| !pair.answers.values().all_equal());
        Self {
            kappa: (!kappas.is_empty()).then(|| kappas.iter().sum::<f64>() / kappas.len() as f64),
            agreement: (count > 0).then(|| (count - pairs.len()) as f64 / count as f64),
            pairs: count,
            labellers,
            between,
            disagreements: pairs,
        }
    }
}

fn compare(labellers: [&String; 2], pairs: &[FirstAnswers]) -> TwoLabellers {
    let mut table = [[0; 2]; 2];
    for pair in pairs {
        if let [Some(&first), Some(&second)] = labellers.map(|name| pair.answers.get(name)) {
            table[usize::from(first)][usize::from(second)] += 1;
        }
    }
    let [[neither, only_second], [only_first, both_equivalent]] = table;
    TwoLabellers {
        labellers: labellers.map(String::clone),
        pairs: table.as_flattened().iter().sum(),
        kappa: cohens_kappa(table),
        both_equivalent,
        only_first,
        only_second,
        neither,
    }
}

/// One less the disagreements seen over those that chance would give.
fn cohens_kappa(table: [[usize; 2]; 2]) -> Option<f64> {
    let [[a, b], [c, d]] = table.map(|row| row.map(|count| count as f64));
    let by_chance = ((a + b) * (b + d) + (c + d) * (a + c)) / (a + b + c + d);
    (by_chance > 0.0).then(|| 1.0 - (b + c) / by_chance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_of_known_tables() {
        // 70% agreement where chance gives 50%.
        assert!((cohens_kappa([[15, 10], [5, 20]]).unwrap() - 0.4).abs() < 1e-12);
        assert_eq!(cohens_kappa([[0, 3], [3, 0]]), Some(-1.0));
        assert_eq!(cohens_kappa([[7, 0], [0, 0]]), None);
        assert_eq!(cohens_kappa([[0, 0], [0, 0]]), None);
    }
}
