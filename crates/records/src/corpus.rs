//! Corpora held in memory, with their clauses found by id.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;

use crate::{Clause, Name, Source};

pub struct Corpus {
    pub name: String,
    pub clauses: Vec<Clause>,
    positions: FxHashMap<Name, usize>,
}

/// Corpora in the order of their first clauses. A file may hold several, and one may span files.
#[derive(Default)]
pub struct Corpora(Vec<Corpus>);

impl Corpora {
    pub fn read(paths: &[PathBuf], text_field: Option<&str>) -> Result<Self> {
        let mut corpora = Self::default();
        for path in paths {
            let source = Source::open(path)?;
            let stem = source.stem().to_owned();
            let mut clauses = source.clauses(text_field);
            let mut is_empty = true;
            while let Some(clause) = clauses.next() {
                corpora.push(clause?).map_err(|error| error.context(clauses.place()))?;
                is_empty = false;
            }
            if is_empty {
                corpora.index_or_add(&stem);
            }
        }
        Ok(corpora)
    }

    pub fn push(&mut self, clause: Clause) -> Result<()> {
        let index = self.index_or_add(&clause.corpus);
        let corpus = &mut self.0[index];
        if corpus.positions.insert(Name::new(&clause.id), corpus.clauses.len()).is_some() {
            bail!("the id {:?} is repeated in corpus {}", clause.id, corpus.name);
        }
        corpus.clauses.push(clause);
        Ok(())
    }

    fn index_or_add(&mut self, name: &str) -> usize {
        self.index_of(name).unwrap_or_else(|| {
            let (clauses, positions) = Default::default();
            self.0.push(Corpus { name: name.into(), clauses, positions });
            self.0.len() - 1
        })
    }

    pub fn index_of(&self, corpus: &str) -> Option<usize> {
        self.0.iter().position(|known| known.name == corpus)
    }

    /// The corpora in which a query needs a counterpart: all but its own, unless that is the only one.
    pub fn partners(&self, query: &Clause) -> Vec<usize> {
        let is_partner = |&index: &usize| self.0.len() == 1 || self.0[index].name != query.corpus;
        (0..self.0.len()).filter(is_partner).collect()
    }

    /// The index of the corpus, and of the clause in it.
    pub fn locate(&self, corpus: &str, id: &str) -> Result<(usize, usize)> {
        let only = (corpus.is_empty() && self.0.len() == 1).then_some(0);
        let Some(index) = self.index_of(corpus).or(only) else {
            bail!("the clause {id:?} is of corpus {corpus:?}, which no --corpus file holds");
        };
        let position = self.0[index].positions.get(id);
        let missing = || anyhow!("the clause {id:?} is missing from corpus {corpus}");
        Ok((index, *position.ok_or_else(missing)?))
    }

    pub fn find(&self, corpus: &str, id: &str) -> Result<&Clause> {
        let (index, position) = self.locate(corpus, id)?;
        Ok(&self.0[index].clauses[position])
    }
}

impl std::ops::Deref for Corpora {
    type Target = [Corpus];

    fn deref(&self) -> &[Corpus] {
        &self.0
    }
}
