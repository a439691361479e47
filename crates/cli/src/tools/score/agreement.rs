use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clausekit_dataset::Split;
use clausekit_labels::{Agreement, Answers, Entry, FirstAnswers, Store, pair_key};
use clausekit_records::{Fields, Match, Source, from_fields};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::manners::{Console, Output};

/// Cohen's kappa between labellers, and the pairs that they disagree on
///
/// Counts each labeller's first answer on a pair: an undone one does not count, nor do later
/// changes of mind and rulings. Reads a labels folder, or one file of labelled pairs per labeller.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  score agreement labels --split dev | jq .kappa")]
pub struct Args {
    /// Labels folders, labellers' files from one, or files of labelled pairs [default: stdin]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A labels folder
    #[arg(long, value_name = "DIR")]
    labels: Option<PathBuf>,
    /// One more labeller's labelled pairs
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Count only the stored pairs of this split
    #[arg(long, value_parser = ["train", "dev", "test"])]
    split: Option<String>,
}

/// The answers so far, with pairs in the order in which they were first seen.
#[derive(Default)]
struct Table {
    rows: Vec<FirstAnswers>,
    positions: FxHashMap<String, usize>,
}

impl Args {
    pub fn run(mut self, out: &mut Output, console: &Console) -> Result<()> {
        if self.paths.is_empty() && self.labels.is_none() {
            self.paths.push("-".into());
        }
        let mut table = Table::default();
        for path in self.paths.iter().chain(&self.labels).chain(&self.gold) {
            let answers = match path.is_dir() {
                true => Store::new(path).answers()?,
                false => table.read_file(path)?,
            };
            table.add_stored(&answers, self.split.as_deref());
        }
        console.count("pairs answered", table.rows.len());
        if table.rows.is_empty() {
            return Ok(());
        }
        let agreement = Agreement::of(table.rows);
        console.count("by two labellers or more", agreement.pairs);
        console.count("disagreements", agreement.disagreements.len());
        out.record(&agreement)
    }
}

impl Table {
    /// Adds labelled pairs, and gives back the lines that are a journal's.
    fn read_file(&mut self, path: &Path) -> Result<Answers> {
        let source = Source::open(path)?;
        let (file, mut journal) = (source.name().to_owned(), Answers::default());
        let mut records = source.records::<Fields>();
        while let Some(record) = records.next().transpose()? {
            if let Ok(entry) = from_fields::<Entry>(record.clone()) {
                journal.add(entry);
                continue;
            }
            let pair = Match::with_optional_clauses(record).with_context(|| records.place())?;
            let Some(equivalent) = pair.equivalent else { continue };
            let labeller = pair.other.get("labeller").and_then(Value::as_str);
            self.add(&pair, labeller.unwrap_or(&file), equivalent);
        }
        Ok(journal)
    }

    fn add_stored(&mut self, answers: &Answers, split: Option<&str>) {
        for pair in answers
            .pairs()
            .filter(|pair| split.is_none() || split == Split::of(pair).map(Split::name))
        {
            for (labeller, equivalent) in answers.first(&pair_key(pair)) {
                self.add(pair, labeller, equivalent);
            }
        }
    }

    fn add(&mut self, pair: &Match, labeller: &str, equivalent: bool) {
        let position = *self.positions.entry(pair.id.clone()).or_insert_with(|| {
            self.rows.push(FirstAnswers {
                id: pair.id.clone(),
                texts: pair.clauses.iter().map(|clause| clause.text.clone()).collect(),
                ..FirstAnswers::default()
            });
            self.rows.len() - 1
        });
        self.rows[position].answers.entry(labeller.into()).or_insert(equivalent);
    }
}
