//! One contract against the others: a page of findings, then the contract with its counterparts.

mod categories;
mod differing;
mod others;
mod rows;

use anyhow::{Result, bail, ensure};
use clausekit_pages::{Pages, script_json};
use clausekit_records::{Corpora, Ranking};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use crate::sections::{Sections, Text};
use crate::{Material, Setting, TEMPLATES, spans};
use categories::Categories;
use others::Others;

pub struct Review<'a> {
    /// The contract's document record, a ranking for each of its clauses, and its spans.
    pub mine: &'a Material,
    /// What the rankings' hits are from.
    pub corpora: &'a Corpora,
    /// The least score of a counterpart.
    pub min_score: f64,
}

impl<'a> Review<'a> {
    pub fn render(&self, setting: &Setting<'a>) -> Result<String> {
        let [document] = &self.mine.documents[..] else {
            bail!(
                "a review needs one document record (`pdf2clauses --documents`), and got {}",
                self.mine.documents.len()
            );
        };
        let text = Text::new(&document.text);
        self.mine.spans.iter().try_for_each(|span| spans::check(span, &text))?;
        let rankings = self.rankings(&document.doc)?;
        let others = Others::new(self.corpora, setting.context, document, &rankings)?;
        let hits: Vec<_> = rankings
            .par_iter()
            .map(|ranking| others.hits(ranking, self.min_score))
            .collect::<Result<_>>()?;
        let similar = others.most_similar(&hits);
        let choose =
            |(ranking, hits): (&&'a Ranking, _)| others.neighbours(&ranking.query, hits, &similar);
        let neighbours = rankings.iter().zip(hits).map(choose).collect_vec();

        let categories = Categories::new(&self.mine.spans, &neighbours, &others, setting);
        let every_hit =
            neighbours.iter().flat_map(|near| near.hits.iter().flatten()).map(|hit| hit.clause);
        let mut sections = Sections::new(&[setting.context], every_hit);
        let rows = rows::of(&text, &neighbours, &categories, &mut sections);
        let context = json!({
            "title": setting.title,
            "doc": document.doc.rsplit('/').next(),
            "pages": document.other.get("pages"),
            "clauses": neighbours.len(),
            "min_score": self.min_score,
            "corpora": others.summary(&neighbours),
            "own_copies": others.own_copies,
            "categories": categories.summary(&similar),
            "differing": differing::find(&text, &neighbours),
            "rows": rows,
            "sections": script_json(&sections.used)?,
        });
        Pages::new(TEMPLATES).render("review.html", &context)
    }

    /// In the contract's order.
    fn rankings(&self, doc: &str) -> Result<Vec<&'a Ranking>> {
        let rankings =
            self.mine.rankings.iter().sorted_by_key(|ranking| ranking.query.start).collect_vec();
        ensure!(
            !rankings.is_empty(),
            "{doc}: a review needs a ranking for each clause, and got none"
        );
        for query in rankings.iter().map(|ranking| &ranking.query) {
            ensure!(
                query.doc.as_deref() == Some(doc) && query.start.and(query.end).is_some(),
                "the query {:?} is no clause of {doc} (make both with `pdf2clauses` from the same path)",
                query.id
            );
        }
        let is_scored = |ranking: &&Ranking| ranking.by == "equivalence";
        ensure!(
            rankings.iter().all(is_scored)
                && rankings.iter().map(|ranking| &ranking.query.id).all_unique(),
            "a review needs one ranking a clause, scored for equivalence (use `fuse | rerank --by equivalence`)"
        );
        Ok(rankings)
    }
}
