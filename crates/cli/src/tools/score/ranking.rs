use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clausekit_metrics::{Measures, Qrels};
use clausekit_records::{Fields, Ranking, Source};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::manners::{Console, Inputs, Output};

/// Rankings against relevance judgments: nDCG, recall, MRR and MAP, as trec_eval gives them
///
/// Hits count in their listed order, with equal scores by id, descending. The mean is over the
/// queries that have both a ranking and judgments.
/// Rankings of several methods are scored apart, under "by".
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  retrieve --corpus corpus.jsonl < queries.jsonl | fuse | score ranking --gold qrels.tsv"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Judgments: a BEIR table (query-id, corpus-id, score) or TREC qrels
    #[arg(long, value_name = "QRELS")]
    gold: PathBuf,
    /// The ranks at which nDCG and recall are taken
    #[arg(long, value_name = "K,...", value_delimiter = ',', default_value = "5,10,100")]
    at: Vec<NonZeroUsize>,
    /// Leave hits without a judgment out of each ranking (trec_eval -J)
    #[arg(long)]
    judged_only: bool,
    /// The least grade that is relevant for recall, MRR and MAP (trec_eval -l)
    #[arg(long, value_name = "GRADE", default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
    relevant: i32,
    /// Score 0 for a judged query that has no ranking (trec_eval -c)
    #[arg(long)]
    complete: bool,
}

/// Each query's figures. Ordered, so that the sums do not depend on the input's order.
type Figures = BTreeMap<String, Vec<f64>>;

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let qrels = Qrels::read(Source::open(&self.gold)?)?;
        let cutoffs = self.at.iter().map(|cutoff| cutoff.get()).collect();
        let measures = Measures { cutoffs, relevant: self.relevant, judged_only: self.judged_only };
        let methods = self.measure(&qrels, &measures, console)?;
        let mean = |figures| self.mean(figures, &measures, qrels.queries());
        match methods.values().collect_vec()[..] {
            [] => Ok(()),
            [only] => out.record(&mean(only)?),
            _ => {
                let each = methods.iter().map(|(by, figures)| Ok((by.clone(), mean(figures)?)));
                out.record(&json!({"by": each.collect::<Result<Fields>>()?}))
            }
        }
    }

    fn measure(
        &self,
        qrels: &Qrels,
        measures: &Measures,
        console: &Console,
    ) -> Result<BTreeMap<String, Figures>> {
        let mut methods = BTreeMap::<String, Figures>::new();
        console.count("rankings read", 0);
        for source in self.inputs.sources()? {
            let mut rankings = source.records::<Ranking>();
            while let Some(Ranking { query, by, hits, .. }) = rankings.next().transpose()? {
                console.count("rankings read", 1);
                let method = methods.entry(by).or_default();
                let Some(grades) = qrels.grades(&query.id) else {
                    console.count("left out for want of judgments", 1);
                    continue;
                };
                let figures = measures.of(&hits, grades).with_context(|| rankings.place())?;
                ensure!(
                    method.insert(query.id.clone(), figures).is_none(),
                    "{}: the query {:?} has a second ranking by the same method",
                    rankings.place(),
                    query.id
                );
            }
        }
        Ok(methods)
    }

    fn mean(&self, figures: &Figures, measures: &Measures, judged: usize) -> Result<Value> {
        let gold = self.gold.display();
        ensure!(
            !figures.is_empty(),
            "{gold}: none of its query ids is the id of a ranking's query"
        );
        let queries = if self.complete { judged } else { figures.len() };
        let mut means = Fields::new();
        for (at, name) in measures.names().into_iter().enumerate() {
            let sum = figures.values().fold(0.0, |sum, figures| sum + figures[at]);
            means.insert(name, (sum / queries as f64).into());
        }
        means.insert("queries".into(), queries.into());
        means.insert("unranked".into(), (judged - figures.len()).into());
        Ok(means.into())
    }
}
