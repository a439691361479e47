//! Text cut where its highlights begin and end.

use std::collections::BTreeSet;
use std::ops::Range;

/// Cuts `whole` at the edges of `ranges`, and gives each piece with the ranges that cover it.
pub fn cut(whole: Range<usize>, ranges: &[Range<usize>]) -> Vec<(Range<usize>, Vec<usize>)> {
    let clamp = |at: usize| at.clamp(whole.start, whole.end);
    let mut edges = Vec::new();
    for (index, range) in ranges.iter().enumerate() {
        if clamp(range.start) < clamp(range.end) {
            edges.extend([(clamp(range.start), Some(index)), (clamp(range.end), Some(index))]);
        }
    }
    edges.push((whole.end, None));
    edges.sort_unstable();
    let (mut pieces, mut open, mut start) = (Vec::new(), BTreeSet::new(), whole.start);
    for (at, index) in edges {
        if at > start {
            pieces.push((start..at, open.iter().copied().collect()));
            start = at;
        }
        if let Some(index) = index
            && !open.remove(&index)
        {
            open.insert(index);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_ranges_share_a_piece() {
        let expected = [(1..2, vec![]), (2..4, vec![0]), (4..6, vec![0, 1]), (6..9, vec![1])];
        assert_eq!(cut(1..9, &[2..6, 4..20, 0..1, 5..5]), expected);
    }
}
