//! What is drawn over glyphs: the same glyph again makes it bold, and a rule underlines or strikes it.

use std::ops::Range;

use crate::Rule;
use crate::canvas::Glyph;

/// How many runs on one baseline are compared with each other. It bounds the work on any page.
const NEIGHBOURS: usize = 200;
/// The most glyphs that one rule marks.
const LONGEST_LINE: usize = 1000;

/// Glyphs drawn one after another, rightwards on one baseline.
struct Run {
    glyphs: Range<usize>,
    left: f32,
    right: f32,
    baseline: f32,
    size: f32,
}

pub fn apply(glyphs: &mut Vec<Glyph>, rules: &[Rule]) {
    let runs = runs(glyphs);
    for rule in rules.iter().filter(|rule| rule.is_horizontal()) {
        apply_rule(glyphs, &runs, rule);
    }
    let mut doubles = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let level = runs[index + 1..].iter().take(NEIGHBOURS);
        let level = level.take_while(|other| other.baseline - run.baseline < 0.1 * run.size);
        for other in level.filter(|other| other.left < run.right && run.left < other.right) {
            find_doubles(glyphs, run, other, &mut doubles);
        }
    }
    if !doubles.is_empty() {
        doubles.into_iter().for_each(|index| glyphs[index].size = 0.0);
        glyphs.retain(|glyph| glyph.size > 0.0);
    }
}

/// Sorted by baseline.
fn runs(glyphs: &[Glyph]) -> Vec<Run> {
    let follows =
        |a: &Glyph, b: &Glyph| a.baseline == b.baseline && b.left >= (a.left + a.right) / 2.0;
    let mut end = 0;
    let runs = glyphs.chunk_by(follows).map(|run| {
        let Glyph { left, baseline, size, .. } = run[0];
        end += run.len();
        Run { glyphs: end - run.len()..end, left, right: run[run.len() - 1].right, baseline, size }
    });
    let mut runs = Vec::from_iter(runs);
    runs.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    runs
}

fn find_doubles(glyphs: &mut [Glyph], a: &Run, b: &Run, doubles: &mut Vec<usize>) {
    let (mut i, mut j) = (a.glyphs.start, b.glyphs.start);
    while i < a.glyphs.end && j < b.glyphs.end {
        let (one, other) = (glyphs[i], glyphs[j]);
        if one.c == other.c && (one.left - other.left).abs() < 0.5 * (one.right - one.left) {
            glyphs[i.min(j)].strong |= one.c != ' ';
            doubles.push(i.max(j));
            (i, j) = (i + 1, j + 1);
        } else if one.left < other.left {
            i += 1;
        } else {
            j += 1;
        }
    }
}

fn apply_rule(glyphs: &mut [Glyph], runs: &[Run], rule: &Rule) {
    let (mut struck, mut underlined) = (Vec::new(), Vec::new());
    let first = runs.partition_point(|run| run.baseline < rule.y() - 6.0);
    let near =
        runs[first..].iter().take(NEIGHBOURS).take_while(|run| run.baseline < rule.y() + 12.0);
    for run in near.filter(|run| run.left < rule.right && rule.left < run.right) {
        let marked = match (run.baseline - rule.y()) / run.size {
            0.16..0.48 => &mut struck,
            -0.28..0.02 => &mut underlined,
            _ => continue,
        };
        let before = |x: f32| {
            let run_glyphs = &glyphs[run.glyphs.clone()];
            run.glyphs.start
                + run_glyphs.partition_point(|glyph| (glyph.left + glyph.right) / 2.0 < x)
        };
        marked.extend((before(rule.left)..before(rule.right)).take(LONGEST_LINE - marked.len()));
    }
    // A line through justified text also crosses the wide space after it.
    if fits(rule, &struck, glyphs, 2.0) {
        struck.into_iter().for_each(|index| glyphs[index].erased = true);
    }
    if fits(rule, &underlined, glyphs, 0.6) {
        underlined.into_iter().for_each(|index| glyphs[index].strong = true);
    }
}

/// A table's border or a form's line runs on past the text that it meets.
fn fits(rule: &Rule, marked: &[usize], glyphs: &[Glyph], ems: f32) -> bool {
    let marked = || marked.iter().map(|&index| &glyphs[index]);
    marked().any(|glyph| glyph.left - rule.left < ems * glyph.size)
        && marked().any(|glyph| rule.right - glyph.right < ems * glyph.size)
}
