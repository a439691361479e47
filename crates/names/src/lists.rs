//! Names that are known before any contract is read.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clausekit_english::Shape;
use clausekit_records::Source;

use crate::glossary::{Entry, Evidence, Glossary, Lesson, Origin};
use crate::mention::Kind;
use crate::sentence::Sentence;
use crate::usage::Usage;
use crate::{short_forms, vocabulary};

pub struct Lists {
    pub(crate) names: Glossary,
    pub(crate) allowed: Glossary,
    pub(crate) usage: Usage,
}

impl Default for Lists {
    /// The well-known names of `data/names.txt`.
    fn default() -> Self {
        let mut names = Glossary::default();
        for (label, line) in vocabulary::sections(include_str!("../data/names.txt")) {
            let kind = Kind::from_label(label).expect("a section is named after a kind");
            names.extend(line.split(", ").map(|name| lesson(name, kind, Evidence::WellKnown)));
        }
        Self { names, allowed: Glossary::default(), usage: Usage::default() }
    }
}

impl Lists {
    /// Reads names that stay.
    pub fn allow(&mut self, path: &Path) -> Result<()> {
        read(path).map(|lessons| self.allowed.extend(lessons))
    }

    /// Reads names that go, whatever else says that they stay.
    pub fn deny(&mut self, path: &Path) -> Result<()> {
        read(path).map(|lessons| self.names.extend(lessons))
    }

    /// Adds a manifest's publisher with its short forms. It goes from the titles of laws too.
    pub(crate) fn publisher(&mut self, field: &str) {
        // A remark in brackets is no part of the name, and "not stated" is no name.
        for part in field.split(['(', ')', ';']) {
            let sentence = Sentence::new(part);
            let name = sentence
                .trim(sentence.all(), |word| word.shape == Shape::Mark || word.key == "the");
            let is_blank = ["", "not stated", "unknown", "none", "n a", "na", "various"]
                .contains(&&*sentence.key(&name));
            let is_remark = part.len() < field.len() && !sentence.at(name.start).is_capitalised();
            if is_blank || is_remark {
                continue;
            }
            let entry = Entry::new(Kind::Org, Evidence::Publisher, Origin::default());
            let lessons = short_forms::lessons(&sentence, &name, entry).into_iter();
            // "Leeds" in "University of Leeds" is still a place.
            let lessons: Vec<_> = lessons.filter(|lesson| !self.names.is_place(lesson)).collect();
            self.names.extend(lessons);
            let initials = short_forms::initials(&sentence, &name);
            self.names.extend(initials.map(|name| lesson(&name, Kind::Org, Evidence::Derived)));
        }
    }
}

fn lesson(name: &str, kind: Kind, evidence: Evidence) -> Lesson {
    let sentence = Sentence::new(name);
    Lesson::new(&sentence, &sentence.all(), Entry::new(kind, evidence, Origin::default()))
}

/// One name a line, and perhaps its kind after a tab, a comma or a semicolon.
fn read(path: &Path) -> Result<Vec<Lesson>> {
    let text = Source::open(path)?.text()?;
    let lines =
        text.split('\n').zip(1..).flat_map(|(line, n)| line.split('\r').map(move |line| (line, n)));
    let names = lines.filter(|(line, _)| {
        line.contains(char::is_alphanumeric) && !line.trim_start().starts_with('#')
    });
    let place = |number| format!("{}:{number}", path.display());
    names.map(|(line, number)| listed(line).with_context(|| place(number))).collect()
}

fn listed(line: &str) -> Result<Lesson> {
    let line = line.trim().trim_end_matches([',', ';']);
    let labelled = line.rsplit_once(['\t', ',', ';']);
    let labelled = labelled
        .and_then(|(name, label)| Some((name, Kind::from_label(label.trim().trim_matches('"'))?)));
    let (name, kind) = labelled.unwrap_or((line, Kind::Org));
    let labels = Kind::ALL.map(Kind::label).join(", ");
    ensure!(
        !name.contains(['\t', ';']),
        "expected one name a line, and after a tab one of {labels}"
    );
    Ok(lesson(name, kind, Evidence::Denied))
}
