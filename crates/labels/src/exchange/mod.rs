//! Pairs sent out to spreadsheets and Label Studio, and the answers that come back.

pub mod label_studio;
pub mod sheet;

use anyhow::{Context, Result, bail};
use clausekit_records::{Match, Source};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::pair_key;

/// An answer as another program's file gives it.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    /// Where it stands in its file.
    pub place: String,
    pub id: String,
    pub texts: Option<[String; 2]>,
    /// The pair itself, if the file holds it whole.
    pub pair: Option<Match>,
    /// Who answered, if the file says.
    pub by: Option<String>,
    /// None if it was left open.
    pub equivalent: Option<bool>,
    pub note: String,
}

/// Reads a sheet, a Label Studio export or labelled pairs, whichever it is.
pub fn read(source: Source) -> Result<Vec<Reply>> {
    let name = source.name().to_owned();
    let text = source.text()?;
    let mut opening = text.chars().filter(|c| !c.is_whitespace());
    match (opening.next(), opening.next()) {
        (None, _) => Ok(Vec::new()),
        (Some('['), Some('{' | ']')) => label_studio::read(&name, &text),
        (Some('{'), _) => read_pairs(Source::new(&name, std::io::Cursor::new(text))),
        _ => sheet::read(&name, &text),
    }
}

fn read_pairs(source: Source) -> Result<Vec<Reply>> {
    let (mut records, mut replies) = (source.records::<Match>(), Vec::new());
    while let Some(pair) = records.next().transpose()? {
        let (place, id, equivalent) = (records.place(), pair.id.clone(), pair.equivalent);
        pair.pair().context(place.clone())?;
        replies.push(Reply { place, id, equivalent, pair: Some(pair), ..Reply::default() });
    }
    Ok(replies)
}

/// An answer as people type it.
fn parse_answer(typed: &str) -> Result<Option<bool>> {
    let lower = typed.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join(" ");
    Ok(match &*words {
        _ if matches!(lower.trim(), "" | "?" | "skip") => None,
        _ if lower.contains('?') || lower.trim().starts_with('-') => bail!(unreadable(typed)),
        "yes" | "y" | "true" | "t" | "equivalent" | "1" | "1 0" | "1 00" => Some(true),
        "no" | "n" | "false" | "f" | "not equivalent" | "non equivalent" | "0" | "0 0" | "0 00" => {
            Some(false)
        }
        _ => bail!(unreadable(typed)),
    })
}

fn unreadable(typed: &str) -> String {
    format!("{typed:?} is no answer (write yes or no, or leave it empty)")
}

/// The pairs that replies may be about.
pub struct KnownPairs {
    pairs: Vec<Match>,
    by_id: FxHashMap<String, Vec<usize>>,
    by_texts: FxHashMap<[String; 2], Vec<usize>>,
}

impl KnownPairs {
    pub fn new(pairs: impl Iterator<Item = Match>) -> Result<Self> {
        let pairs = pairs.unique_by(pair_key).collect_vec();
        let (mut by_id, mut by_texts) = (FxHashMap::default(), FxHashMap::default());
        for (position, pair) in pairs.iter().enumerate() {
            let texts = pair.pair()?.map(|clause| letters(&clause.text));
            by_id.entry(pair.id.clone()).or_insert_with(Vec::new).push(position);
            by_texts.entry(texts).or_insert_with(Vec::new).push(position);
        }
        Ok(Self { pairs, by_id, by_texts })
    }

    /// Finds the pair by its id, or by its clauses where a program has mangled the id.
    pub fn find<'a>(&'a self, reply: &'a Reply) -> Result<&'a Match> {
        if let Some(pair) = &reply.pair {
            return Ok(pair);
        }
        let texts = reply.texts.as_ref().map(|texts| texts.each_ref().map(|text| letters(text)));
        let by_texts =
            texts.and_then(|texts| self.by_texts.get(&texts)).map_or(&[][..], |found| found);
        let by_id = self.by_id.get(&reply.id).map_or(&[][..], |found| found);
        let (place, id) = (&reply.place, &reply.id);
        let position = match (by_id.iter().find(|found| by_texts.contains(found)), by_id, by_texts)
        {
            (Some(both), ..) => both,
            (_, [only], []) | (_, [], [only]) => only,
            (_, [], []) => {
                bail!("{place}: the pair {id:?} is unknown (name its file with --pairs)")
            }
            (_, [_, ..], [_, ..]) => bail!(
                "{place}: the clauses are another pair's than {id:?} (was one column sorted alone?)"
            ),
            _ => {
                bail!("{place}: several pairs fit the id {id:?}; the row needs its id and clauses")
            }
        };
        Ok(&self.pairs[*position])
    }
}

/// What is left of a text however a spreadsheet treats its quotes and line ends.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use clausekit_records::Clause;
    use rand::prelude::*;

    use super::*;

    #[test]
    fn answers_are_read_as_people_type_them() {
        for yes in ["Yes", " Y ", "TRUE", "1", "1,0", "Equivalent."] {
            assert_eq!(parse_answer(yes).unwrap(), Some(true), "{yes}");
        }
        for no in ["NO", "0", "0.0", "Not equivalent", "not_equivalent"] {
            assert_eq!(parse_answer(no).unwrap(), Some(false), "{no}");
        }
        for unclear in ["maybe", "yes?", "-1", "10", "0.1", "✓"] {
            assert!(parse_answer(unclear).is_err(), "{unclear}");
        }
    }

    fn rounds() -> usize {
        std::env::var("FUZZ_CASES").map_or(4000, |cases| cases.parse().unwrap())
    }

    #[test]
    fn any_pair_comes_back_from_its_sheet() {
        let pieces =
            "id|label|a|1|é|शु|\"|'|,|;|=|-| |\t|\n|\r|[{|\u{feff}".split('|').collect_vec();
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
        for _ in 0..rounds() {
            let mut text = || {
                String::from_iter(
                    (0..random.random_range(1..5)).map(|_| *pieces.choose(&mut random).unwrap()),
                )
            };
            let pair =
                Match { id: text(), ..Match::new(vec![Clause::new(text()), Clause::new(text())]) };
            let blank = sheet::write(std::slice::from_ref(&pair)).unwrap();
            let filled = [blank.strip_suffix(b",\r\n").unwrap(), b"yes,\r\n"].concat();
            let replies = read(Source::new("file", std::io::Cursor::new(filled))).unwrap();
            assert_eq!(
                replies.iter().map(|reply| reply.equivalent).collect_vec(),
                [Some(true)],
                "{pair:?}"
            );
            let known = KnownPairs::new([pair.clone()].into_iter()).unwrap();
            assert_eq!(*known.find(&replies[0]).unwrap(), pair);
        }
    }

    #[test]
    fn damaged_files_are_read_or_refused_by_name() {
        let samples = [
            "sep=;\nid;clause_a;clause_b;equivalent\n'1;\"a\nb\";é;yes\n",
            r#"[{"data":{"id":"1"},"annotations":[{"result":[{"value":{"choices":["no"]}}]}]}]"#,
        ];
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for round in 0..rounds() {
            let mut bytes = samples[round % 2].as_bytes().to_vec();
            for _ in 0..3 {
                let (from, to) =
                    (random.random_range(0..bytes.len()), random.random_range(0..bytes.len()));
                bytes[to] = bytes[from];
            }
            bytes.truncate(random.random_range(1..2 * bytes.len()));
            if let Err(error) = read(Source::new("file", std::io::Cursor::new(bytes))) {
                assert!(error.to_string().starts_with("file"), "{error}");
            }
        }
    }
}
