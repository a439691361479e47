use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clausekit_metrics::{ClauseTypes, MatchTally};
use clausekit_records::{Match, Source};
use itertools::Itertools;

use crate::manners::{Console, Inputs, Output, TextField};

/// Matches against known clause types: a pair is right when its clauses share a type
///
/// Prints the share of right `pairs`, of queries with `all` their pairs right, and of right pairs
/// in the `first_half` of the queries, in the order of the matches. A query with no match counts
/// as wrong.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pair --corpus A.jsonl B.jsonl < rankings.jsonl | score matches --gold types.jsonl"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// JSON Lines of {"id", "types": [...]} for every clause
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// The clauses that were the queries [default: the gold file's clauses of the queries' corpus,
    /// or those whose ids are numbered as theirs: Q0, Q1]
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    #[command(flatten)]
    text: TextField,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let gold = ClauseTypes::read(Source::open(&self.gold)?)?;
        let mut tally = MatchTally::new(&gold);
        for source in self.inputs.sources()? {
            let mut matches = source.records::<Match>();
            while let Some(found) = matches.next().transpose()? {
                tally.add(&found).with_context(|| matches.place())?;
            }
        }
        console.count("matches read", tally.matches());
        if tally.matches() == 0 {
            return Ok(());
        }
        let queries = self.count_queries(&tally)?.unwrap_or_else(|| {
            console.say("queries without a match are not counted: name them all with --queries");
            tally.matches()
        });
        console.count("queries without a match", queries - tally.matches());
        out.record(&tally.scores(queries))
    }

    fn count_queries(&self, tally: &MatchTally) -> Result<Option<usize>> {
        let Some(path) = &self.queries else { return Ok(tally.queries_in_gold()) };
        let count =
            Source::open(path)?.clauses(self.text.name()).process_results(|all| all.count())?;
        let (file, matches) = (path.display(), tally.matches());
        ensure!(count >= matches, "{file}: {count} queries cannot have made {matches} matches");
        Ok(Some(count))
    }
}
