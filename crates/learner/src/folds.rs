//! Cross-validation that keeps related examples together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The fold, below `count`, of each example, given its group (its document, say).
///
/// A group lies in one fold. The largest groups are dealt first, each to the emptiest fold, so a
/// fold is empty only when there are fewer groups than folds.
pub fn folds<G: Ord>(groups: impl IntoIterator<Item = G>, count: usize) -> Vec<usize> {
    let mut members: BTreeMap<G, Vec<usize>> = BTreeMap::new();
    for (example, group) in groups.into_iter().enumerate() {
        members.entry(group).or_default().push(example);
    }
    let mut members: Vec<_> = members.into_values().collect();
    members.sort_by_key(|examples| Reverse(examples.len()));
    let mut folds = vec![0; members.iter().map(Vec::len).sum()];
    let mut sizes = vec![0; count];
    for examples in members {
        let emptiest = (0..count).min_by_key(|&fold| sizes[fold]).expect("there is a fold");
        sizes[emptiest] += examples.len();
        examples.into_iter().for_each(|example| folds[example] = emptiest);
    }
    folds
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_stay_whole_and_folds_even() {
        assert_eq!(super::folds("abacba".chars(), 2), [0, 1, 0, 1, 1, 0]);
    }
}
