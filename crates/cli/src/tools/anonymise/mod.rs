pub(super) mod item;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clausekit_names::{Anonymiser, DEFAULT_MODEL, Kind, Lists, Model, Remaining, Removed};
use clausekit_records::{Clause, Source, WholeFile, write_line};
use itertools::Itertools;
use rayon::prelude::*;

use crate::manners::{Console, Exact, Inputs, Output, TextField, Tool};
use item::Item;

/// Replace the names in clauses or matches with placeholders
///
/// These are `<ORG>`, `<LOCATION>`, `<PERSON>`, `<EMAIL>`, `<PHONE>`, `<URL>` and `<ID>`.
/// Roles, statutes, amounts and periods stay. Headings are treated as text, `doc` and your own ids
/// become codes, and unknown fields are dropped. A name that is found once is replaced everywhere, so
/// the whole input and the context are held in memory.
#[derive(Parser)]
#[command(
    name = "anonymise",
    after_help = "Example:\n  anonymise --context raw/*.jsonl --key key.jsonl < matches.jsonl | partition --out pairs"
)]
pub struct Anonymise {
    #[command(flatten)]
    inputs: Inputs,
    /// Clauses that are read for their definitions and not written: those that the matches came from
    #[arg(long, value_name = "FILE", num_args = 1..)]
    context: Vec<PathBuf>,
    /// Let this field pass unchanged
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    keep: Vec<String>,
    /// Names that stay, one a line
    #[arg(long, value_name = "FILE")]
    allow: Vec<PathBuf>,
    /// Names that go, one a line; after a tab, a kind other than ORG
    #[arg(long, value_name = "FILE")]
    deny: Vec<PathBuf>,
    /// Replace only the denied names, in records that are anonymous already; change nothing else
    #[arg(long, requires = "deny", conflicts_with_all = ["context", "allow", "key", "keep"])]
    deny_only: bool,
    /// Write what each code stands for, as JSON Lines
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Write the capitalised words that remain, likeliest names first, as TSV
    #[arg(long, value_name = "FILE")]
    remaining: Option<PathBuf>,
    /// Write the names that were replaced, commonest first, as TSV
    #[arg(long, value_name = "FILE")]
    replaced: Option<PathBuf>,
    /// The named-entity model: a Hugging Face name or a folder
    #[arg(long, value_name = "MODEL", default_value = DEFAULT_MODEL)]
    by: String,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    text: TextField,
}

impl Tool for Anonymise {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let context = self.context.iter().map(|path| Source::open(path)).try_collect()?;
        let (inputs, lists) = (self.inputs.sources()?, self.lists()?);
        let [key, remaining, replaced] = [&self.key, &self.remaining, &self.replaced]
            .map(|path| path.as_deref().map(WholeFile::create_private).transpose());
        let (key, remaining, replaced) = (key?, remaining?, replaced?);

        let context: Vec<_> = Item::read(context, &self.text).try_collect()?;
        let mut items: Vec<_> = Item::read(inputs, &self.text).try_collect()?;
        let removed: Vec<_> = if self.deny_only {
            items.par_iter_mut().map(|item| deny(&lists, item)).collect()
        } else {
            let model = Model::new(&self.by, self.exact.precision());
            let (clauses, context) = (clauses(&items), clauses(&context));
            let anonymiser =
                Anonymiser::new(&clauses, &context, self.keep, lists, &model, console)?;
            items.par_iter_mut().map(|item| anonymise(&anonymiser, item)).collect()
        };

        key.map(|file| file.commit_with(&key_lines(&removed)?)).transpose()?;
        remaining.map(|file| file.commit_with(remaining_table(&items).as_bytes())).transpose()?;
        replaced.map(|file| file.commit_with(replaced_table(&removed).as_bytes())).transpose()?;
        summarise(&removed, console);
        out.records(&items)
    }
}

impl Anonymise {
    fn lists(&self) -> Result<Lists> {
        let mut lists = Lists::default();
        self.allow.iter().try_for_each(|path| lists.allow(path))?;
        self.deny.iter().try_for_each(|path| lists.deny(path))?;
        Ok(lists)
    }
}

fn clauses(items: &[Item]) -> Vec<&Clause> {
    items.iter().flat_map(Item::clauses).collect()
}

fn anonymise(anonymiser: &Anonymiser, item: &mut Item) -> Removed {
    let mut removed = Removed::default();
    match item {
        Item::Clause(clause) => anonymiser.clause(clause, &mut removed),
        Item::Match(matched) => anonymiser.matched(matched, &mut removed),
    }
    removed
}

fn deny(lists: &Lists, item: &mut Item) -> Removed {
    let mut removed = Removed::default();
    match item {
        Item::Clause(clause) => lists.deny_in(clause, &mut removed),
        Item::Match(matched) => {
            matched.clauses.iter_mut().for_each(|clause| lists.deny_in(clause, &mut removed))
        }
    }
    removed
}

fn key_lines(removed: &[Removed]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    let codes: BTreeSet<_> = removed.iter().flat_map(|removed| &removed.codes).collect();
    codes.iter().try_for_each(|code| write_line(&mut lines, code))?;
    Ok(lines)
}

fn remaining_table(items: &[Item]) -> String {
    let mut remaining = Remaining::default();
    clauses(items).into_iter().for_each(|clause| remaining.add(clause));
    let rows = remaining.words().map(|(word, count, group)| format!("{word}\t{count}\t{group}\n"));
    format!("word\tcount\tgroup\n{}", rows.format(""))
}

fn replaced_table(removed: &[Removed]) -> String {
    let counts = removed.iter().flat_map(|removed| &removed.names).counts();
    let mut table = String::from("name\tcount\tkind\n");
    for ((name, kind), count) in
        counts.into_iter().sorted_by_key(|&(name, n)| (usize::MAX - n, name))
    {
        // A spreadsheet would take "+44 20 ..." for a formula.
        let guard = if name.starts_with(char::is_alphanumeric) { "" } else { "'" };
        _ = writeln!(
            table,
            "{guard}{}\t{count}\t{}",
            name.split_whitespace().format(" "),
            kind.label()
        );
    }
    table
}

fn summarise(removed: &[Removed], console: &Console) {
    console.count("records written", removed.len());
    let kinds = removed.iter().flat_map(|removed| &removed.names).counts_by(|(_, kind)| *kind);
    console.count("names replaced", kinds.values().sum());
    for kind in Kind::ALL {
        console.count_if_any(kind.label(), kinds.get(&kind).copied().unwrap_or(0));
    }
    let fields: BTreeSet<_> = removed.iter().flat_map(|removed| &removed.fields).collect();
    if !fields.is_empty() {
        console.note(format_args!("fields dropped (see --keep): {}", fields.iter().format(", ")));
    }
}
