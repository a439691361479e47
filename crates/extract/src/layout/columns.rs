//! Reading order: columns of prose one after the other, and tables row by row.

use clausekit_pdf::Rule;

use super::gutter::Gutter;
use super::{Line, Row, Start, quantile};
use crate::drafting::{Ending, Marker};
use crate::words;

/// How often a side is parted again.
const MAX_DEPTH: usize = 10;
/// No page of a contract has more, and the search for gutters is quadratic.
const MAX_ROWS: usize = 400;
const MAX_RULES: usize = 2000;
/// Lines further apart than this, in ems, are not of one label.
const LEADING: f32 = 1.6;

pub fn order(rows: Vec<Row>, rules: &[Rule]) -> Vec<Line> {
    let rules = &rules[..rules.len().min(MAX_RULES)];
    let mut reader =
        Reader { rules, lines: Vec::with_capacity(rows.len()), next: Start::Elsewhere };
    let (margin, depth) = (margin(&rows), if rows.len() > MAX_ROWS { MAX_DEPTH } else { 0 });
    reader.read(rows, margin, depth);
    reader.lines
}

fn margin(rows: &[Row]) -> f32 {
    quantile(&mut Vec::from_iter(rows.iter().map(Row::right)), 0.93)
}

struct Reader<'a> {
    rules: &'a [Rule],
    lines: Vec<Line>,
    next: Start,
}

impl Reader<'_> {
    fn read(&mut self, mut rows: Vec<Row>, margin: f32, depth: usize) {
        while depth < MAX_DEPTH
            && let Some(gutter) = Gutter::longest(&rows, self.rules)
        {
            let rest = rows.split_off(gutter.rows.end);
            let parted = rows.split_off(gutter.rows.start);
            self.read(std::mem::replace(&mut rows, rest), margin, depth + 1);
            let (left, right) = part(parted, &gutter);
            if self.are_columns(&left, &right, &gutter) {
                for column in [left, right] {
                    let margin = self::margin(&column);
                    self.read(column, margin, depth + 1);
                    self.next = Start::Elsewhere;
                }
            } else {
                self.read_table(left, right, &gutter, margin, depth + 1);
            }
        }
        self.write(rows, margin);
    }

    fn write(&mut self, rows: Vec<Row>, margin: f32) {
        for row in rows {
            self.lines.push(row.into_line(margin, std::mem::replace(&mut self.next, Start::Below)));
        }
    }

    fn are_columns(&self, left: &[Row], right: &[Row], gutter: &Gutter) -> bool {
        let is_wordy = |row: &&Row| row.texts().map(words::count).sum::<usize>() >= 4;
        let borders = self.borders(gutter);
        let is_inside = |y: &&f32| (left[0].y.max(right[0].y)..left[left.len() - 1].y).contains(y);
        if left.len() < 4
            || 2 * left.iter().filter(is_wordy).count() < left.len()
            || 3 * right.iter().filter(is_wordy).count() < right.len()
            || borders.iter().filter(is_inside).count() > 1 + left.len() / 30
        {
            return false;
        }
        // In a table without rules, the paragraphs of the two sides start together.
        let starts = |rows: &[Row]| {
            Vec::from_iter(
                rows.windows(2).filter(|pair| are_apart(&pair[0], &pair[1])).map(|pair| pair[1].y),
            )
        };
        let (left_starts, right_starts) = (starts(left), starts(right));
        let together = left_starts
            .iter()
            .filter(|&y| right_starts.iter().any(|other| (other - y).abs() < 1.5))
            .count();
        2 * left.len() >= right.len() && (together < 2 || 4 * together < 3 * left_starts.len())
    }

    /// The heights at which rules run under both sides, sorted. Each cell may have its own.
    fn borders(&self, gutter: &Gutter) -> Vec<f32> {
        let over = |x: f32| {
            self.rules
                .iter()
                .filter(move |rule| rule.is_horizontal() && rule.left < x && x < rule.right)
                .map(Rule::y)
        };
        let right = Vec::from_iter(over(gutter.right + 3.0));
        let mut borders = Vec::from_iter(
            over(gutter.left - 3.0).filter(|y| right.iter().any(|other| (other - y).abs() < 1.0)),
        );
        borders.sort_by(f32::total_cmp);
        borders.dedup_by(|a, b| *a - *b < 3.0);
        borders
    }

    fn read_table(
        &mut self,
        mut left: Vec<Row>,
        mut right: Vec<Row>,
        gutter: &Gutter,
        outer: f32,
        depth: usize,
    ) {
        let margins = [margin(&left), margin(&right)];
        for (index, cut) in cuts(&left, &right, &self.borders(gutter)).into_iter().enumerate() {
            let [left, right] = [&mut left, &mut right]
                .map(|rows| Vec::from_iter(rows.drain(..rows.partition_point(|row| row.y < cut))));
            let is_number = matches!(&left[..], [row] if row.texts().all(Marker::is_alone));
            let is_short = left.iter().flat_map(Row::texts).map(words::count).sum::<usize>() <= 14;
            if left
                .iter()
                .flat_map(Row::texts)
                .all(|text| text.len() == 1 && !Marker::is_alone(text))
            {
                // A lone letter in the margin marks where to sign.
                self.read(right, margins[1], depth);
            } else if right.is_empty() && (index == 0 || !is_short) {
                self.read(left, outer, depth);
            } else if is_number && right.first().is_some_and(|first| are_level(first, left[0].y)) {
                self.read_numbered(left, right, margins[1], depth);
            } else {
                self.next = if is_short { Start::Label } else { Start::Cell };
                self.read(left, margins[0], if is_short { MAX_DEPTH } else { depth });
                self.next = Start::Cell;
                self.read(right, margins[1], depth);
            }
        }
    }

    /// A number in the left column belongs on the first line of its text.
    fn read_numbered(
        &mut self,
        mut number: Vec<Row>,
        mut rows: Vec<Row>,
        margin: f32,
        depth: usize,
    ) {
        rows[0].pieces.splice(..0, number.remove(0).pieces);
        self.read(rows, margin, depth);
    }
}

fn part(rows: Vec<Row>, gutter: &Gutter) -> (Vec<Row>, Vec<Row>) {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for mut row in rows {
        let pieces = row.pieces.split_off(gutter.sides(&row).0.len());
        right.extend(Row::new(pieces, row.page, row.source));
        left.extend(Row::new(row.pieces, row.page, row.source));
    }
    (left, right)
}

fn are_level(row: &Row, y: f32) -> bool {
    (row.y - y).abs() < 0.5 * row.size
}

fn are_apart(above: &Row, below: &Row) -> bool {
    below.y - above.y > LEADING * below.size
}

/// Where the text beside a label starts: above the label if that is centred on it, but below `floor`.
fn top_beside(label: &Row, right: &[Row], floor: f32) -> f32 {
    let above = &right[..right.partition_point(|row| row.y < label.y + 0.3 * label.size)];

    let starts = |index: usize| match above[..index].last() {
        Some(last) => match Ending::of(last.texts().last().unwrap_or_default()) {
            Ending::Open => are_apart(last, &above[index]),
            ending => ending != Ending::Colon,
        },
        None => true,
    };
    let is_beside = above.last().is_some_and(|last| label.y - last.y < label.size);
    let start = (0..above.len()).rfind(|&index| starts(index)).map(|index| above[index].y);
    start.filter(|&y| is_beside && y > floor + 0.5 * label.size).map_or(label.y, |y| y.min(label.y))
}

/// The heights at which a table's rows end: at its borders, and above each new label.
fn cuts(left: &[Row], right: &[Row], borders: &[f32]) -> Vec<f32> {
    let band = |row: &Row| borders.partition_point(|&y| y < row.y);
    let mut cuts = borders.to_vec();
    for (index, row) in left.iter().enumerate() {
        let above =
            index.checked_sub(1).map(|above| &left[above]).filter(|above| band(above) == band(row));
        let text = &row.pieces[0].styled.text;
        let is_new = match above {
            Some(above) => {
                let is_closed =
                    above.texts().last().is_some_and(|text| text.ends_with([':', '”', '"']));
                let is_hanging =
                    above.texts().last().is_some_and(|text| words::is_joining(words::last(text)));
                let starts = Marker::parse(text).is_some() && !text.starts_with('(')
                    || text.starts_with(['“', '"']);
                are_apart(above, row)
                    || (is_closed && !words::starts_lower(text) || starts) && !is_hanging
            }
            // Between two borders, a label may be centred on its text.
            None => band(row) == 0 || Marker::is_alone(text),
        };
        if is_new {
            let floor = index.checked_sub(1).map_or(f32::MIN, |above| left[above].y);
            cuts.push(top_beside(row, right, floor) - 0.6 * row.size);
        }
    }
    // What stands above the right side's first line is the end of the text before the table.
    let top = right.first().filter(|first| {
        left.first().is_some_and(|row| band(row) == 0 && row.y < first.y - 0.8 * first.size)
    });
    cuts.extend(top.map(|first| first.y - 0.6 * first.size));
    let tops = left.iter().take(1).chain(right.iter().take(1)).map(|row| row.y);
    let top = tops.fold(f32::INFINITY, f32::min);
    cuts.retain(|&cut| cut > top);
    cuts.push(f32::INFINITY);
    cuts.sort_by(f32::total_cmp);
    cuts
}
