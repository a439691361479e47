//! Trains the comparer.

use clausekit_learner::{Example, Features, Linear, LinearSettings, Table, TreeSettings, Trees};
use clausekit_records::Progress;
use itertools::Itertools;

use super::Pair;
use crate::comparison::{Row, WIDTH};
use crate::model::Comparer;

pub fn comparer(rows: &[Row], pairs: &[Pair], progress: &dyn Progress) -> Comparer {
    let features_of = |row: &Row| {
        let mut features = Features::default();
        features.add_vector("comparison", row.iter().copied());
        features
    };
    let (features, mut examples, mut table) =
        (rows.iter().map(features_of).collect_vec(), vec![], Table::default());
    for (row, features, pair) in itertools::izip!(rows, &features, pairs) {
        table.push(row, pair.equivalent.into(), pair.weight);
        examples
            .push(Example { weight: pair.weight, ..Example::binary(features, pair.equivalent) });
    }
    // Read out as plain weights, which are many times faster to apply than hashed ones.
    let linear = Linear::train(&examples, &LinearSettings::default());
    let bias = linear.logit(&Features::default());
    let unit = |column| std::array::from_fn(|n| f32::from(n == column));
    let weights =
        (0..WIDTH).map(|column| linear.logit(&features_of(&unit(column))) - bias).collect();
    let settings = TreeSettings {
        trees: 100,
        depth: 4,
        learning_rate: 0.07,
        min_leaf: 3.0,
        ..Default::default()
    };
    Comparer { weights, bias, trees: Trees::train(&table, &settings, progress) }
}
