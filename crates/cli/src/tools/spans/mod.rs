mod input;
mod search;
mod train;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use clausekit_encoder::Precision;
use clausekit_learner::ModelFile;
use clausekit_records::Span;
use clausekit_spans::{Answerer, Category, DEFAULT_ANSWERER, Dataset, Finder, Model};
use itertools::Itertools;

use crate::contracts::Reading;
use crate::manners::{Console, Exact, Output, Tool};
use input::Input;
use search::Search;

/// Find the passages of contracts that a lawyer should review, in CUAD's 41 categories
///
/// Reads what pdf2clauses reads, and files in CUAD's JSON layout. Writes each contract's spans
/// category by category, the most probable first, ties in reading order. start and end count code
/// points in the text of `pdf2clauses --documents`, or in CUAD's context.
#[derive(Parser)]
#[command(
    name = "spans",
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true,
    after_help = "Examples:\n  spans contract.pdf | jq -r '[.category, .page, .text] | @tsv'\n  spans dev.json | score spans --gold dev.json"
)]
pub struct Spans {
    #[command(subcommand)]
    command: Option<Command>,
    /// Contracts, folders of them, or CUAD's .json files [default: one file on stdin]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The paths hold the records of `pdf2clauses --documents`, which give no pages
    #[arg(long)]
    documents: bool,
    /// Leave out less probable spans [default: 0.25; 0.05 for question answering; 0 for CUAD's JSON]
    #[arg(long, value_name = "P")]
    min_probability: Option<f64>,
    /// Look only for this category; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "ask")]
    category: Vec<String>,
    /// A file made by `spans train`, or an extractive question-answering model: a Hugging Face name
    /// or a folder [default: the model that ships, trained on CUAD]
    #[arg(long, value_name = "MODEL")]
    by: Option<String>,
    /// Look for this in place of the trained categories; may be repeated. A question works best
    /// [without --by: distilbert-base-cased-distilled-squad]
    #[arg(long, value_name = "DESCRIPTION")]
    ask: Vec<String>,
    /// Write the categories with their descriptions, and read nothing
    #[arg(long, conflicts_with_all = ["paths", "ask"])]
    list_categories: bool,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Args),
}

impl Tool for Spans {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        if let Some(Command::Train(args)) = self.command {
            return args.run(out, console);
        }
        let is_probability = |p| (0.0..=1.0).contains(&p);
        ensure!(
            self.min_probability.is_none_or(is_probability),
            "--min-probability must be from 0 to 1"
        );
        ensure!(self.ask.iter().all(|ask| !ask.trim().is_empty()), "--ask needs a description");
        if self.list_categories {
            return out.records(self.model()?.categories());
        }
        let input = Input::open(&self.paths, self.documents, console)?;
        if input.is_empty() {
            return Ok(());
        }
        let finder = &*self.finder(&input.dataset, console)?;
        let wanted = self.wanted(finder.categories())?;
        let search = Search { finder, wanted, flags: &self, console };
        let mut write = |spans: Vec<Span>| {
            console.count("spans written", spans.len());
            out.records(&spans)
        };
        search.dataset(&input.dataset, &mut write)?;
        search.documents(input.documents, &mut write)?;
        search.files(&input.files, &mut write)
    }
}

impl Spans {
    /// The file of a model that the user trained.
    fn trained(&self) -> Option<&Path> {
        self.by.as_deref().map(Path::new).filter(|path| path.is_file())
    }

    fn model(&self) -> Result<Model> {
        self.trained().map_or_else(|| Ok(Model::shipped()), Model::load)
    }

    fn is_answering(&self) -> bool {
        self.trained().is_none() && (self.by.is_some() || !self.ask.is_empty())
    }

    fn finder(&self, dataset: &Dataset, console: &Console) -> Result<Box<dyn Finder>> {
        if !self.is_answering() {
            ensure!(
                self.ask.is_empty(),
                "--ask needs a question-answering model, not one from `spans train`"
            );
            ensure!(
                self.exact.precision() == Precision::Int8,
                "--exact is for question-answering models only"
            );
            return Ok(Box::new(self.model()?.into_finder(console)?));
        }
        let asked = self.ask.iter().unique().map(|ask| Category::new(ask, ask)).collect_vec();
        let given = [asked, dataset.categories()].into_iter().find(|given| !given.is_empty());
        let questions = self.wanted(&given.unwrap_or_else(clausekit_spans::shipped_categories))?;
        let name = self.by.as_deref().unwrap_or(DEFAULT_ANSWERER);
        Ok(Box::new(Answerer::load(name, self.exact.precision(), questions, console)?))
    }

    fn wanted(&self, known: &[Category]) -> Result<Vec<Category>> {
        let named = |name: &String| {
            let found =
                known.iter().find(|known| known.name.to_lowercase() == name.trim().to_lowercase());
            found.cloned().with_context(|| {
                format!(
                    "no category is named {name:?}; there are {}",
                    known.iter().map(|known| &known.name).join(", ")
                )
            })
        };
        match &self.category[..] {
            [] => Ok(known.to_vec()),
            names => names.iter().map(named).process_results(|named| named.unique().collect()),
        }
    }
}
