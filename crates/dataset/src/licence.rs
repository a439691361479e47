//! What a manifest's columns say of a document.

use clausekit_records::Fields;
use itertools::Itertools;

const LICENCE: [&str; 2] = ["licence", "license"];

/// Words with which people say that they do not know.
const DOUBTS: [&str; 17] = [
    "unknown",
    "not known",
    "not stated",
    "unstated",
    "not specified",
    "unspecified",
    "not given",
    "not found",
    "not available",
    "unclear",
    "unsure",
    "no licence",
    "no license",
    "unlicensed",
    "noassertion",
    "tbc",
    "tbd",
];

/// The text of a column, whatever the case of its name.
pub(crate) fn column<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a str> {
    let (_, value) = fields.iter().find(|(key, _)| is_one_of(key, names))?;
    value.as_str().map(str::trim).filter(|text| !text.is_empty())
}

fn is_one_of(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
}

pub(crate) fn known_licence(fields: &Fields) -> Option<&str> {
    column(fields, &LICENCE).filter(|licence| {
        let lower = licence.to_lowercase();
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).join(" ");
        !matches!(&*words, "" | "none" | "no" | "n a" | "na" | "nan" | "nil" | "null")
            && !licence.contains('?')
            && !DOUBTS.iter().any(|doubt| words.contains(doubt))
    })
}

/// A licence's text may name the publisher.
pub(crate) fn remove_licence(fields: &mut Fields) {
    fields.retain(|key, _| !is_one_of(key, &LICENCE));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_in_any_spelling_is_unknown() {
        let is_known = |text: &str| {
            known_licence(&Fields::from_iter([("License".into(), text.into())])).is_some()
        };
        assert!(["MIT", "CC BY 4.0", "The Unlicense"].into_iter().all(is_known));
        assert!(
            ![" ", "-", "N/A", "Not-Stated", "MIT?", "document: unknown; site: MIT"]
                .into_iter()
                .any(is_known)
        );
    }
}
