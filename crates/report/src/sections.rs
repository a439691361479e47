//! The whole section round a clause: all of "12" for a sentence of "12.3".

use std::borrow::Cow;
use std::ops::Range;

use clausekit_records::{Clause, Document};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Material;

/// A text whose offsets count code points.
pub struct Text<'a> {
    text: &'a str,
    /// Where every `STRIDE`th code point begins.
    landmarks: Vec<usize>,
}

const STRIDE: usize = 64;

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, landmarks: text.char_indices().step_by(STRIDE).map(|(at, _)| at).collect() }
    }

    /// An offset past the end is the end.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        &self.text[self.byte(range.start)..self.byte(range.end.max(range.start))]
    }

    fn byte(&self, offset: usize) -> usize {
        let Some(&landmark) = self.landmarks.get(offset / STRIDE) else { return self.text.len() };
        self.text[landmark..]
            .char_indices()
            .nth(offset % STRIDE)
            .map_or(self.text.len(), |(at, _)| landmark + at)
    }
}

/// The sections that a page's clauses open to, each held once.
pub struct Sections<'a> {
    contracts: FxHashMap<&'a str, Contract<'a>>,
    numbers: FxHashMap<(&'a str, usize), usize>,
    pub used: Vec<Section>,
}

#[derive(Serialize)]
pub struct Section {
    text: String,
    /// Put together from clauses, so that short sentences may be missing.
    partial: bool,
}

/// A section's position in [`Sections::used`], and the clause's code points in it.
pub type Pointer = [usize; 3];

struct Contract<'a> {
    text: Option<Text<'a>>,
    /// The clauses of each section.
    runs: Vec<Vec<&'a Clause>>,
    places: FxHashMap<(&'a str, &'a str), usize>,
}

impl<'a> Sections<'a> {
    /// `shown` are the page's own clauses, which outline a document when nothing else does.
    pub fn new(materials: &[&'a Material], shown: impl Iterator<Item = &'a Clause>) -> Self {
        let documents = materials.iter().flat_map(|material| &material.documents);
        let documents: FxHashMap<_, &Document> =
            documents.map(|document| (&*document.doc, document)).collect();
        let with_doc = |clause: &'a Clause| Some((clause.doc.as_deref()?, clause));
        let known = materials.iter().flat_map(|material| &material.clauses).filter_map(with_doc);
        let shown = shown.filter_map(with_doc).filter(|(doc, _)| documents.contains_key(doc));
        let contracts = known.chain(shown).into_group_map().into_iter();
        let contracts = contracts
            .map(|(doc, clauses)| (doc, Contract::new(documents.get(doc).copied(), clauses)));
        Self { contracts: contracts.collect(), numbers: FxHashMap::default(), used: Vec::new() }
    }

    pub fn point_to(&mut self, clause: &Clause) -> Option<Pointer> {
        let (&doc, contract) = self.contracts.get_key_value(clause.doc.as_deref()?)?;
        let run = *contract.places.get(&(&*clause.corpus, &*clause.id))?;
        let (text, range) = contract.section(run, clause)?;
        let number = *self.numbers.entry((doc, run)).or_insert_with(|| {
            self.used.push(Section { text: text.into_owned(), partial: contract.text.is_none() });
            self.used.len() - 1
        });
        Some([number, range.start, range.end])
    }
}

impl<'a> Contract<'a> {
    fn new(document: Option<&'a Document>, clauses: Vec<&'a Clause>) -> Self {
        let clauses = clauses.into_iter().unique_by(|clause| (&clause.corpus, &clause.id));
        let clauses = clauses.sorted_by_key(|clause| clause.start).collect_vec();
        let has_offsets = clauses.iter().all(|clause| clause.start.and(clause.end).is_some());
        let runs = clauses.chunk_by(|a, b| same_section(a, b)).map(<[_]>::to_vec).collect_vec();
        let numbered = runs
            .iter()
            .enumerate()
            .flat_map(|(run, clauses)| clauses.iter().map(move |c| (*c, run)));
        let places = numbered.map(|(clause, run)| ((&*clause.corpus, &*clause.id), run)).collect();
        Self {
            text: document.filter(|_| has_offsets).map(|document| Text::new(&document.text)),
            runs,
            places,
        }
    }

    fn section(&self, run: usize, clause: &Clause) -> Option<(Cow<'a, str>, Range<usize>)> {
        let Some(text) = &self.text else {
            let line = |c: &&Clause| c.section.iter().chain([&c.text]).join(" ");
            let before = self.runs[run].iter().take_while(|other| other.id != clause.id);
            let start: usize = before.map(|other| line(other).chars().count() + 1).sum();
            return Some((
                self.runs[run].iter().map(line).join("\n").into(),
                start..start + line(&clause).chars().count(),
            ));
        };
        let (start, end) = (self.beginning(text, run), self.beginning(text, run + 1));
        Some((
            text.slice(start..end).into(),
            clause.start?.saturating_sub(start)..clause.end?.saturating_sub(start),
        ))
    }

    /// Between two sections' clauses lie the end of one and the heading of the other.
    fn beginning(&self, text: &Text, run: usize) -> usize {
        let Some(first) = self.runs.get(run).map(|clauses| clauses[0]) else { return usize::MAX };
        let Some(before) = run.checked_sub(1).map(|before| &self.runs[before]) else { return 0 };
        let start = first.start.unwrap_or(0);
        let mut at = before.iter().filter_map(|clause| clause.end).max().unwrap_or(0).min(start);
        let lines = text.slice(at..start).split_inclusive('\n');
        let new_part = first.part.as_deref().filter(|_| first.part != before[0].part);
        for line in
            lines.take_while(|line| line.ends_with('\n') && !opens(line, new_part.or(top(first))))
        {
            at += line.chars().count();
        }
        at
    }
}

pub fn same_section(first: &Clause, second: &Clause) -> bool {
    first.part == second.part && top(first) == top(second)
}

/// The number of a clause's top-level section, else its heading.
fn top(clause: &Clause) -> Option<&str> {
    let number = clause.section.as_deref().and_then(|section| section.split(['.', '(']).next());
    number.filter(|number| !number.is_empty()).or(clause.heading.as_deref())
}

fn opens(line: &str, name: Option<&str>) -> bool {
    let Some(name) = name.map(str::to_lowercase) else { return false };
    let line = line.trim_start().to_lowercase();
    let bare = ["article ", "clause ", "section "].iter().find_map(|word| line.strip_prefix(word));
    let rests = bare.into_iter().chain([&*line]).filter_map(|line| line.strip_prefix(&name));
    rests.into_iter().any(|rest| !rest.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_opens_to_its_top_level_section() {
        let text = "1 Fées\n1.1 Pay.\n2 Cap\n2.1 Capped.\n2.2 Except fraud.\n3 Law\n3.1 Ours.";
        let clause = |(section, words): (&str, &str)| {
            let start = text[..text.find(words).unwrap()].chars().count();
            let (start, end) = (Some(start), Some(start + words.len()));
            Clause {
                doc: Some("a".into()),
                section: Some(section.into()),
                start,
                end,
                ..Clause::new(words)
            }
        };
        let clauses = [("1.1", "Pay."), ("2.1", "Capped."), ("3.1", "Ours.")].map(clause);
        let document = Document { doc: "a".into(), text: text.into(), ..Document::default() };
        let material = Material { documents: vec![document], ..Material::default() };
        let mut sections = Sections::new(&[&material], clauses.iter());
        assert_eq!(sections.point_to(&clauses[1]), Some([0, 10, 17]));
        assert_eq!(sections.used[0].text, "2 Cap\n2.1 Capped.\n2.2 Except fraud.\n");
    }

    #[test]
    fn slices_count_code_points() {
        let characters = "aé₹😀".chars().cycle().take(200).collect_vec();
        let whole = String::from_iter(&characters);
        for (start, end) in (0..=200).step_by(8).array_combinations().map(|[a, b]| (a, b)) {
            assert_eq!(
                Text::new(&whole).slice(start..end),
                String::from_iter(&characters[start..end])
            );
        }
    }
}
