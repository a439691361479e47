use anyhow::{Context, Result, ensure};
use clap::Parser;
use clausekit_matching::{Claimant, Order, assign, best_of_each_corpus};
use clausekit_records::{Ranking, Source};
use rustc_hash::FxHashSet;

use crate::manners::{Console, CorpusFiles, Output, Tool};

/// Give each query one clause from each corpus, and no clause to two queries
///
/// Reads one ranking a query on stdin, and takes its groups if it has them, else its hits. The best
/// claims go first, and of equal ones the earlier query's; matches are written in that order. Holds
/// the corpora and every query's claims in memory; with --reuse it streams.
#[derive(Parser)]
#[command(
    name = "pair",
    after_help = "Example:
  retrieve --corpus AU.jsonl UK.jsonl < IN.jsonl | fuse | pair --corpus AU.jsonl UK.jsonl | head"
)]
pub struct Pair {
    #[command(flatten)]
    corpora: CorpusFiles,
    /// Let the queries claim in the order in which they are read
    #[arg(long)]
    in_order: bool,
    /// Give every query its best hit in each corpus, even one that another query has; "none" lists
    /// the corpora with no hit of --min-score
    #[arg(long)]
    reuse: bool,
    /// The least score of a match, or with --reuse of a hit
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    min_score: Option<f64>,
}

impl Tool for Pair {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let min_score = self.min_score.unwrap_or(f64::NEG_INFINITY);
        ensure!(!min_score.is_nan(), "--min-score must be a number");
        let corpora = self.corpora.read(console)?;
        let (mut queries, mut claimants, mut matched) = (FxHashSet::default(), Vec::new(), 0);
        let mut rankings = Source::stdin().records::<Ranking>();
        while let Some(ranking) = rankings.next().transpose()? {
            let (place, query) = (|| rankings.place(), &ranking.query);
            ensure!(
                queries.insert((query.corpus.clone(), query.id.clone())),
                "{}: the query id {:?} is repeated (`fuse` merges a query's rankings)",
                place(),
                query.id
            );
            if self.reuse {
                let found =
                    best_of_each_corpus(&corpora, ranking, min_score).with_context(place)?;
                matched += usize::from(found.clauses.len() > 1);
                out.record(&found)?;
            } else {
                claimants.push(Claimant::new(&corpora, ranking).with_context(place)?);
            }
        }
        let order = if self.in_order { Order::AsRead } else { Order::BestFirst };
        let matches = assign(&corpora, &claimants, order, min_score);
        matched += matches.len();
        console.count("queries read", queries.len());
        console.count("matches written", matched);
        console.count("queries without a match", queries.len() - matched);
        out.records(&matches)
    }
}
