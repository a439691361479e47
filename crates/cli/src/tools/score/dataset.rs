use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clausekit_dataset::{Card, Split, Stage, Statistics, Tally};
use clausekit_records::{Document, Match, Source, WholeFile};
use serde::Deserialize;

use crate::manners::{Console, Output};

/// A dataset's tables: each corpus stage by stage, and each split by label
///
/// The pairs alone give the table of splits. Each earlier stage that is named adds its figures to the
/// table of corpora; a document's type and licence are the manifest's columns on its clauses.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  score dataset out/dataset --raw out/raw/*.jsonl | jq .splits")]
pub struct Args {
    /// Files of pairs, or a folder with train.jsonl, dev.jsonl and test.jsonl
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// The output of `pdf2clauses --documents`, for the pages
    #[arg(long, value_name = "FILE", num_args = 1..)]
    documents: Vec<PathBuf>,
    /// The clauses as extracted
    #[arg(long, value_name = "FILE", num_args = 1..)]
    raw: Vec<PathBuf>,
    /// The clauses that were ready for matching
    #[arg(long, value_name = "FILE", num_args = 1..)]
    clauses: Vec<PathBuf>,
    /// The matches
    #[arg(long, value_name = "FILE")]
    matches: Option<PathBuf>,
    /// The key that `anonymise` wrote, so that a corpus that got a code is shown by it
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Also write a dataset card, in Markdown
    #[arg(long, value_name = "FILE", requires = "paths")]
    card: Option<PathBuf>,
    /// For the card: the recipe that made the matches
    #[arg(long, value_name = "NAME", requires = "card")]
    recipe: Option<String>,
    /// For the card: the partition.json that `partition` wrote
    #[arg(long, value_name = "FILE", requires = "card")]
    partition: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let files: Vec<_> = self.paths.iter().flat_map(|path| split_files(path)).collect();
        let statistics = self.tally(&files, console)?;
        if let Some(path) = &self.card {
            let account = self.partition.as_deref().map(Source::open).transpose()?;
            let partition = account.and_then(|source| source.records().next()).transpose()?;
            let card = Card {
                statistics: &statistics,
                files: &files,
                recipe: self.recipe.as_deref(),
                partition,
            };
            WholeFile::save(path, card.render()?.as_bytes())?;
        }
        if statistics.corpora.is_empty() { Ok(()) } else { out.record(&statistics) }
    }

    fn tally(&self, files: &[PathBuf], console: &Console) -> Result<Statistics> {
        let mut tally = Tally::new(self.key.as_deref().map_or(Ok(BTreeMap::new()), corpus_codes)?);
        for path in &self.documents {
            let source = Source::open(path)?;
            let stem = source.stem().to_owned();
            for document in source.records::<Document>() {
                let document = document?;
                let corpus = document.other.get("corpus").and_then(|name| name.as_str());
                tally.add_document(corpus.unwrap_or(&stem), &document);
            }
        }
        for (stage, paths) in [(Stage::Raw, &self.raw), (Stage::Ready, &self.clauses)] {
            for path in paths {
                for clause in Source::open(path)?.clauses(None) {
                    tally.add_clause(stage, &clause?);
                }
            }
        }
        if let Some(path) = &self.matches {
            for found in Source::open(path)?.records() {
                tally.add_match(&found?);
            }
        }
        console.count("pairs read", 0);
        for path in files {
            let source = Source::open(path)?;
            let stem =
                Some(source.stem()).filter(|stem| !stem.is_empty()).unwrap_or("all").to_owned();
            let mut pairs = source.records::<Match>();
            while let Some(pair) = pairs.next().transpose()? {
                tally.add_pair(&stem, &pair).with_context(|| pairs.place())?;
                console.count("pairs read", 1);
            }
        }
        Ok(tally.finish())
    }
}

fn split_files(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => Split::ALL.map(|split| path.join(format!("{}.jsonl", split.name()))).into(),
        false => vec![path.into()],
    }
}

fn corpus_codes(key: &Path) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Recoded {
        field: String,
        code: String,
        original: String,
    }
    let lines: Vec<Recoded> = Source::open(key)?.records().collect::<Result<_>>()?;
    Ok(lines
        .into_iter()
        .filter(|line| line.field == "corpus")
        .map(|line| (line.original, line.code))
        .collect())
}
