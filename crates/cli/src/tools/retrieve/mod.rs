mod method;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clausekit_encoder::DEFAULT_EMBEDDER;
use clausekit_records::{Clause, Corpora, Hit, Ranking, Source, short_score};
use clausekit_search::Scored;
use itertools::{Either, Itertools};
use rayon::prelude::*;

use crate::manners::{Console, CorpusFiles, Output, Shard, Tool, batches};
use method::{Method, ModelOptions};

const QUERIES_AT_ONCE: usize = 1024;

/// Rank the clauses of each corpus for each query
///
/// Writes one ranking for each query and method, best hit first within each corpus. Hits that tie
/// keep the order of their corpus. Holds the corpora and their indexes in memory, and streams the
/// queries. Models download on first use, and embeddings are cached under XDG_CACHE_HOME.
#[derive(Parser)]
#[command(
    name = "retrieve",
    after_help = "Examples:
  retrieve --corpus AU.jsonl UK.jsonl < IN.jsonl | fuse --top 10
  retrieve --corpus UK.jsonl --query 'cap on liability' --with-text | fuse --top 3 | jq '.hits[].text'"
)]
pub struct Retrieve {
    #[command(flatten)]
    corpora: CorpusFiles,
    /// A file of queries, as clauses
    #[arg(long, value_name = "FILE", default_value = "-")]
    queries: PathBuf,
    /// A text to search for, instead of a file of queries; may be repeated
    #[arg(long, value_name = "TEXT", conflicts_with = "queries")]
    query: Vec<String>,
    /// bm25, a sentence-transformers model (name or folder), or an OpenAI-compatible server's URL;
    /// may be repeated
    #[arg(long, value_name = "bm25|MODEL|URL", default_values = ["bm25", DEFAULT_EMBEDDER])]
    by: Vec<String>,
    /// Hits from each corpus
    #[arg(long, value_name = "N", default_value = "100")]
    top: NonZeroUsize,
    /// Put each hit's whole record in the ranking
    #[arg(long)]
    with_text: bool,
    /// Rank for only the Ith of N shares of the queries; shares 1 to N, joined, are the whole output
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    models: ModelOptions,
}

impl Tool for Retrieve {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        console.count("queries read", 0);
        let corpora = self.corpora.read(console)?;
        let mut queries = batches(self.read_queries()?, QUERIES_AT_ONCE).peekable();
        // Without a query that can be read, no model is worth fetching.
        let names = self.by.iter().unique().filter(|_| matches!(queries.peek(), Some(Ok(_))));
        let methods = names.map(|by| Method::new(by, &corpora, &self.models, console));
        let mut methods: Vec<_> = methods.collect::<Result<_>>()?;
        for queries in queries {
            let queries = queries?;
            let search = |method: &mut Method| {
                Ok((method.name.clone(), method.search(&queries, self.top.get(), console)?))
            };
            let found: Vec<_> = methods.iter_mut().map(search).collect::<Result<_>>()?;
            let rankings = queries.par_iter().enumerate().flat_map_iter(|(index, query)| {
                let (tool, corpora) = (&self, &corpora);
                found.iter().map(move |(by, lists)| {
                    let hits =
                        tool.hits(corpora, lists.iter().map(|by_query| &by_query[index][..]));
                    Ranking { query: query.clone(), by: by.clone(), hits, ..Ranking::default() }
                })
            });
            out.records(&rankings.collect::<Vec<_>>())?;
            console.count("queries read", queries.len());
            console.count("rankings written", queries.len() * methods.len());
        }
        Ok(())
    }
}

impl Retrieve {
    fn read_queries(&self) -> Result<impl Iterator<Item = Result<Clause>>> {
        let queries = match &self.query[..] {
            [] => Either::Left(Source::open(&self.queries)?.clauses(self.corpora.text.name())),
            texts => Either::Right(texts.iter().unique().map(|text| Ok(Clause::new(text)))),
        };
        let Some(shard) = self.shard else { return Ok(Either::Left(queries)) };
        // A query's id may depend on the queries before it, so every shard reads them all.
        let queries: Vec<Clause> = queries.try_collect()?;
        let share = shard.of(&queries, |query| query.text.len() as u64).to_vec();
        Ok(Either::Right(share.into_iter().map(Ok)))
    }

    fn hits<'a>(&self, corpora: &Corpora, lists: impl Iterator<Item = &'a [Scored]>) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (corpus, list) in corpora.iter().zip(lists) {
            hits.extend(list.iter().map(|found| {
                let clause = &corpus.clauses[found.index as usize];
                let hit = Hit::new(clause, short_score(found.score));
                if self.with_text { hit.with_record(clause) } else { hit }
            }));
        }
        hits
    }
}
