//! What a finder gives, and its records.

use std::ops::Range;

use anyhow::{Result, ensure};
use clausekit_records::Span;
use itertools::Itertools;

use crate::Category;

/// A contract of 900 pages has about 3 MB.
const MAX_TEXT_BYTES: usize = 32 << 20;
/// Two spans of a category share less than this of their joint extent.
pub(crate) const MOST_SHARED: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// A position in the finder's categories.
    pub category: usize,
    pub bytes: Range<usize>,
    pub probability: f32,
}

/// A way to find spans.
pub trait Finder: Sync {
    fn categories(&self) -> &[Category];

    /// Every span that is worth ranking, however unlikely, in any order.
    fn find(&self, text: &str) -> Result<Vec<Found>>;

    /// Records without pages: category by category, the most probable first, then in reading order.
    fn spans(&self, doc: &str, text: &str) -> Result<Vec<Span>> {
        ensure!(text.len() <= MAX_TEXT_BYTES, "its text is over the limit of 32 MiB (split it)");
        Ok(records(doc, text, self.categories(), self.find(text)?))
    }
}

pub(crate) fn records(
    doc: &str,
    text: &str,
    categories: &[Category],
    mut found: Vec<Found>,
) -> Vec<Span> {
    found.sort_by(|a, b| {
        let by_probability = b.probability.total_cmp(&a.probability);
        a.category.cmp(&b.category).then(by_probability).then(a.bytes.start.cmp(&b.bytes.start))
    });
    let starts = found.iter().map(|found| found.bytes.start).sorted_unstable().dedup();
    let starts = starts.scan((0, 0), |(byte, count), start| {
        (*byte, *count) = (start, *count + text[*byte..start].chars().count());
        Some((*byte, *count))
    });
    let starts: Vec<_> = starts.collect();
    let span = |Found { category, bytes, probability }: Found| {
        let start = starts[starts.partition_point(|&(byte, _)| byte < bytes.start)].1;
        let text = &text[bytes];
        Span {
            doc: doc.into(),
            category: categories[category].name.clone(),
            start,
            end: start + text.chars().count(),
            page: None,
            text: text.into(),
            probability: (f64::from(probability) * 1e6).round() / 1e6,
        }
    };
    found.into_iter().map(span).collect()
}

pub(crate) fn shared(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// The share of their joint extent that two ranges have in common.
pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> f32 {
    shared(a, b) as f32 / (a.len() + b.len() - shared(a, b)).max(1) as f32
}
