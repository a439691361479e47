//! The classes of words in `data/vocabulary.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// What a contract calls a party: Supplier, Lessee.
    Role,
    /// A part of a document or a label in one, where a name ends: Schedule, Fax.
    Paper,
    /// Makes a role of a body: the Relevant Authority, the Issuing Bank.
    Qualifier,
    /// Makes a name of a body: the National Audit Office.
    Official,
    /// A company's legal form: Ltd, GmbH.
    Suffix,
    /// A body that has a name of its own when any word describes it: Institute, Commission.
    Institution,
    /// A body that is as often a role: Bank, Authority.
    Body,
    /// Ends the names of businesses: Technologies, Holdings.
    Trade,
    Honorific,
    Street,
    /// Part of an address only beside other parts: House, Park.
    Building,
    /// Takes a number in an address: Suite, Plot.
    Unit,
    Statute,
    /// Ends the title of a law when a year follows, and may be named after a place: Code, Dollars.
    Instrument,
    /// Capitalised or abbreviated, yet no name: March, VAT.
    Plain,
}

const SECTIONS: [(&str, Class); 15] = [
    ("role", Class::Role),
    ("paper", Class::Paper),
    ("qualifier", Class::Qualifier),
    ("official", Class::Official),
    ("suffix", Class::Suffix),
    ("institution", Class::Institution),
    ("body", Class::Body),
    ("trade", Class::Trade),
    ("honorific", Class::Honorific),
    ("street", Class::Street),
    ("building", Class::Building),
    ("unit", Class::Unit),
    ("statute", Class::Statute),
    ("instrument", Class::Instrument),
    ("plain", Class::Plain),
];

/// The lines of a data file, each with the `[section]` that it lies in.
pub fn sections(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(move |line| {
        let title = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
        section = title.unwrap_or(section);
        title.is_none().then_some((section, line))
    })
}

static CLASSES: LazyLock<FxHashMap<String, Classes>> = LazyLock::new(|| {
    let mut classes = FxHashMap::<String, Classes>::default();
    for (section, line) in sections(include_str!("../data/vocabulary.txt")) {
        let (_, class) = SECTIONS.iter().find(|(name, _)| *name == section).expect("a known class");
        for word in line.split(' ') {
            let has_plural = matches!(class, Class::Role | Class::Paper)
                || (*class == Class::Plain && word.len() == 3);
            for form in [word.to_owned()].into_iter().chain(has_plural.then(|| format!("{word}s")))
            {
                classes.entry(form).or_default().0 |= 1 << *class as u16;
            }
        }
    }
    classes
});

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Classes(u16);

impl Classes {
    pub fn of(key: &str) -> Self {
        CLASSES.get(key).copied().unwrap_or_default()
    }

    pub fn has(self, class: Class) -> bool {
        self.0 & 1 << class as u16 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
