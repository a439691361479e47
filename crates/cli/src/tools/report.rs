use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use clausekit_records::{Corpora, Source};
use clausekit_report::{Checklist, Material, Review, Setting};

use crate::manners::{Console, Inputs, Output, Tool};

/// Show matches, spans, documents or scores as one HTML file that loads nothing from outside
///
/// Each record is recognised by its fields, and kinds may be mixed. Everything is held in memory.
/// The page holds the contracts' text: share it as you would share them.
#[derive(Parser)]
#[command(
    name = "report",
    after_help = "Examples:\n  report matches.jsonl --context documents.jsonl raw/*.jsonl > report.html\n  \
                  { pdf2clauses --documents a.pdf; spans a.pdf; } | report > a.html"
)]
pub struct Report {
    #[command(flatten)]
    inputs: Inputs,
    /// Documents and clauses, from which each clause opens to its whole section. For a review, the
    /// other contracts' spans too
    #[arg(long, value_name = "FILE", num_args = 1..)]
    context: Vec<PathBuf>,
    /// The page's title
    #[arg(long)]
    title: Option<String>,
    /// Review one contract: the input is its document, its spans and a ranking for each clause
    #[arg(long, requires = "corpus", help_heading = "Review")]
    review: bool,
    /// The clauses that the rankings' hits are from
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "review", help_heading = "Review")]
    corpus: Vec<PathBuf>,
    /// The least score of a counterpart
    #[arg(
        long,
        value_name = "X",
        default_value_t = 0.5,
        requires = "review",
        help_heading = "Review"
    )]
    min_score: f64,
    /// Categories to find by words, in place of the built-in ones
    #[arg(long, value_name = "FILE", help_heading = "Review")]
    checklist: Option<PathBuf>,
    /// Print the built-in checklist, to edit
    #[arg(long, help_heading = "Review")]
    print_checklist: bool,
}

impl Tool for Report {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        if self.print_checklist {
            return out.bytes(Checklist::BUILT_IN.as_bytes());
        }
        ensure!((0.0..=1.0).contains(&self.min_score), "--min-score must be from 0 to 1");
        let checklist = match &self.checklist {
            Some(path) => {
                Checklist::parse(&path.display().to_string(), &Source::open(path)?.text()?)?
            }
            None => Checklist::parse("the built-in checklist", Checklist::BUILT_IN)?,
        };
        let context = Material::read(
            self.context.iter().map(|path| Source::open(path)).collect::<Result<_>>()?,
        )?;
        let material = Material::read(self.inputs.sources()?)?;
        let counts = [
            ("matches", material.matches.len()),
            ("rankings", material.rankings.len()),
            ("spans", material.spans.len()),
            ("documents", material.documents.len()),
            ("clauses", material.clauses.len()),
            ("score records", material.scores.len()),
        ];
        if counts.iter().all(|(_, count)| *count == 0) {
            console.count("records read", 0);
            return Ok(());
        }
        counts
            .iter()
            .for_each(|(what, count)| console.count_if_any(&format!("{what} read"), *count));
        let categories = Vec::from_iter(
            clausekit_spans::shipped_categories().into_iter().map(|category| category.name),
        );
        let setting = Setting {
            title: self.title.as_deref(),
            context: &context,
            categories: &categories,
            checklist: &checklist,
        };
        let page = match self.review {
            true => Review {
                mine: &material,
                corpora: &Corpora::read(&self.corpus, None)?,
                min_score: self.min_score,
            }
            .render(&setting)?,
            false => clausekit_report::report(&material, &setting)?,
        };
        out.bytes(page.as_bytes())
    }
}
