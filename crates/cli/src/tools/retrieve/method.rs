//! What `--by` names, with its index of each corpus.

use anyhow::Result;
use clap::Args;
use clausekit_encoder::{Embedder, Embeddings, Matrix};
use clausekit_records::{Clause, Corpora};
use clausekit_search::{Bm25, RemoteEmbedder, Scored, Vocabulary, nearest};
use clausekit_server::is_url;

use crate::manners::{Console, Exact};

#[derive(Args)]
pub struct ModelOptions {
    /// The model to ask a server for. Its key is read from OPENAI_API_KEY
    #[arg(long, value_name = "NAME", default_value = "default")]
    model: String,
    /// What a model reads before each text [default: its own prompt; "query: " for E5]
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,
    #[command(flatten)]
    exact: Exact,
}

pub struct Method<'a> {
    /// What the rankings' `by` says.
    pub name: String,
    index: Index<'a>,
}

type Embed<'a> = Box<dyn Fn(&[&str]) -> Result<Embeddings> + 'a>;

enum Index<'a> {
    Bm25(Box<Vocabulary>, Vec<Bm25>),
    Dense(Embed<'a>, Vec<Matrix>),
}

impl<'a> Method<'a> {
    pub fn new(
        by: &str,
        corpora: &Corpora,
        options: &ModelOptions,
        console: &'a Console,
    ) -> Result<Self> {
        let corpora = corpora.iter().map(|corpus| texts(&corpus.clauses));
        let index = if by.eq_ignore_ascii_case("bm25") {
            let mut vocabulary = Box::<Vocabulary>::default();
            let indexes = corpora.map(|texts| Bm25::new(vocabulary.read(&texts))).collect();
            Index::Bm25(vocabulary, indexes)
        } else {
            let embed = options.embedder(by, console)?;
            let vectors = corpora.map(|texts| Ok(counted(embed(&texts)?, console)));
            let vectors = vectors.collect::<Result<_>>()?;
            Index::Dense(embed, vectors)
        };
        // A URL can hold a password, so it stays out of the records.
        let name = if is_url(by) { format!("server:{}", options.model) } else { by.into() };
        Ok(Self { name, index })
    }

    /// The hits by corpus and then by query.
    pub fn search(
        &mut self,
        queries: &[Clause],
        top: usize,
        console: &Console,
    ) -> Result<Vec<Vec<Vec<Scored>>>> {
        Ok(match &mut self.index {
            Index::Bm25(vocabulary, indexes) => {
                let terms = vocabulary.read(&texts(queries));
                indexes.iter().map(|index| index.search(&terms, top)).collect()
            }
            Index::Dense(embed, corpora) => {
                let vectors = counted(embed(&texts(queries))?, console);
                corpora.iter().map(|corpus| nearest(corpus, &vectors, top)).collect()
            }
        })
    }
}

impl ModelOptions {
    fn embedder<'a>(&self, by: &str, console: &'a Console) -> Result<Embed<'a>> {
        if is_url(by) {
            let server =
                RemoteEmbedder::connect(by, &self.model, self.prefix.as_deref().unwrap_or(""))?;
            return Ok(Box::new(move |texts| server.embed(texts, console)));
        }
        let mut model = Embedder::load(by, self.exact.precision(), console)?;
        if let Some(prefix) = &self.prefix {
            model.set_prefix(prefix);
        }
        Ok(Box::new(move |texts| model.embed(texts, console)))
    }
}

fn counted(embeddings: Embeddings, console: &Console) -> Matrix {
    console.count("texts embedded", embeddings.computed);
    console.count("from the cache", embeddings.vectors.height() - embeddings.computed);
    console.count("truncated", embeddings.truncated);
    embeddings.vectors
}

fn texts(clauses: &[Clause]) -> Vec<&str> {
    clauses.iter().map(|clause| clause.text.as_str()).collect()
}
