//! What `--by` names, with its index of each corpus.

use anyhow::Result;
use clap::Args;
use clausekit_encoder::{Embedder, Matrix};
use clausekit_records::{Clause, Corpora};
use clausekit_search::{Bm25, Scored, Vocabulary, nearest};

use crate::manners::{Console, Exact};

#[derive(Args)]
pub struct ModelOptions {
    /// What a model reads before each text [default: its own prompt; "query: " for E5]
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,
    #[command(flatten)]
    exact: Exact,
}

pub enum Method {
    Bm25(Box<Vocabulary>, Vec<Bm25>),
    Dense(Box<Embedder>, Vec<Matrix>),
}

impl Method {
    pub fn index(
        name: &str,
        corpora: &Corpora,
        options: &ModelOptions,
        console: &Console,
    ) -> Result<Self> {
        if name.eq_ignore_ascii_case("bm25") {
            let mut vocabulary = Box::<Vocabulary>::default();
            let indexes =
                corpora.iter().map(|c| Bm25::new(vocabulary.read(&texts(&c.clauses)))).collect();
            return Ok(Self::Bm25(vocabulary, indexes));
        }
        let mut model = Embedder::load(name, options.exact.precision(), console)?;
        if let Some(prefix) = &options.prefix {
            model.set_prefix(prefix);
        }
        let vectors = corpora.iter().map(|corpus| embed(&model, &corpus.clauses, console));
        let vectors = vectors.collect::<Result<_>>()?;
        Ok(Self::Dense(Box::new(model), vectors))
    }

    /// The hits by corpus and then by query.
    pub fn search(
        &mut self,
        queries: &[Clause],
        top: usize,
        console: &Console,
    ) -> Result<Vec<Vec<Vec<Scored>>>> {
        Ok(match self {
            Self::Bm25(vocabulary, indexes) => {
                let terms = vocabulary.read(&texts(queries));
                indexes.iter().map(|index| index.search(&terms, top)).collect()
            }
            Self::Dense(model, corpora) => {
                let vectors = embed(model, queries, console)?;
                corpora.iter().map(|corpus| nearest(corpus, &vectors, top)).collect()
            }
        })
    }
}

fn embed(model: &Embedder, clauses: &[Clause], console: &Console) -> Result<Matrix> {
    let embeddings = model.embed(&texts(clauses), console)?;
    console.count("texts embedded", embeddings.computed);
    console.count("from the cache", clauses.len() - embeddings.computed);
    console.count("truncated", embeddings.truncated);
    Ok(embeddings.vectors)
}

fn texts(clauses: &[Clause]) -> Vec<&str> {
    clauses.iter().map(|clause| clause.text.as_str()).collect()
}
