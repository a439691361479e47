use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, bail};
use clap::{Parser, ValueEnum};
use clausekit_equivalence::{Judge, Model};
use clausekit_learner::ModelFile;
use clausekit_matching::{Across, CrossEncoder, Options, Reranker, Scorer};
use clausekit_records::{Corpora, Progress, Ranking, Source};

use crate::manners::{Console, CorpusFiles, Exact, Output, Tool, batches};

const RANKINGS_AT_ONCE: usize = 256;

/// Score the top of each ranking again, with a better judge
///
/// Reads rankings on stdin. Hits that tie keep their order, and hits below --depth pass through
/// with their old scores. Holds the corpora in memory, and streams the rankings.
#[derive(Parser)]
#[command(
    name = "rerank",
    after_help = "Example:
  retrieve --corpus AU.jsonl UK.jsonl < IN.jsonl | fuse |
    rerank --corpus AU.jsonl UK.jsonl --by equivalence --across all |
    pair --corpus AU.jsonl UK.jsonl"
)]
pub struct Rerank {
    #[command(flatten)]
    corpora: CorpusFiles,
    /// A cross-encoder (name or folder), `equivalence` for the built-in model of legal equivalence,
    /// or a file from `classify train`
    #[arg(long, value_name = "MODEL|equivalence", default_value = CrossEncoder::DEFAULT)]
    by: String,
    /// Hits to score from each corpus
    #[arg(long, value_name = "N", default_value = "10")]
    depth: NonZeroUsize,
    /// Also score groups of one hit from each corpus
    #[arg(long, value_enum)]
    across: Option<Edges>,
    /// Groups kept as each corpus is added, and in the end
    #[arg(long, value_name = "N", default_value = "400", requires = "across")]
    beam: NonZeroUsize,
    /// Take the queries in order, and pass over hits that an earlier query's best group holds
    #[arg(long)]
    exclusive: bool,
    /// With an equivalence model, put first the hits and groups that share one of CUAD's categories
    #[arg(long)]
    prefer_category: bool,
    #[command(flatten)]
    exact: Exact,
}

#[derive(Clone, Copy, ValueEnum)]
enum Edges {
    /// By the mean of every edge, the query's too
    All,
    /// By the mean of the edges between hits, in --corpus order
    Hits,
}

impl Tool for Rerank {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        console.count("rankings read and written", 0);
        let corpora = self.corpora.read(console)?;
        let mut rankings = batches(rankings_of(&corpora), RANKINGS_AT_ONCE);
        // Without a ranking, no model is worth fetching.
        let Some(first) = rankings.next().transpose()? else { return Ok(()) };
        let mut scorer = self.scorer(console)?;
        let mut reranker = Reranker::new(&corpora, self.options());
        console.start("pairs scored:", 0);
        for rankings in [Ok(first)].into_iter().chain(rankings) {
            let reranked = reranker.rerank(rankings?, &mut *scorer, console)?;
            out.records(&reranked)?;
            console.count("rankings read and written", reranked.len());
        }
        console.count("inputs truncated", scorer.truncated());
        Ok(())
    }
}

fn rankings_of(corpora: &Corpora) -> impl Iterator<Item = Result<Ranking>> {
    Source::stdin().records().checked(|ranking: &Ranking| {
        ranking.hits.iter().try_for_each(|hit| corpora.locate(&hit.corpus, &hit.id).map(drop))
    })
}

impl Rerank {
    fn scorer(&self, console: &Console) -> Result<Box<dyn Scorer>> {
        let precision = self.exact.precision();
        Ok(match self.by.as_str() {
            "equivalence" => Box::new(Judge::load(Model::shipped(), precision, console)?),
            file if Path::new(file).is_file() => {
                Box::new(Judge::load(Model::load(file.as_ref())?, precision, console)?)
            }
            _ if self.prefer_category => bail!("--prefer-category goes with --by equivalence"),
            name => Box::new(CrossEncoder::load(name, precision, console)?),
        })
    }

    fn options(&self) -> Options {
        let across = self.across.map(|edges| match edges {
            Edges::All => Across::All,
            Edges::Hits => Across::Hits,
        });
        let (depth, beam) = (self.depth.get(), self.beam.get());
        let Self { exclusive, prefer_category, .. } = *self;
        Options { name: self.by.clone(), depth, across, beam, exclusive, prefer_category }
    }
}
