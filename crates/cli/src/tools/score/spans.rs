use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clausekit_records::Source;
use clausekit_spans::{Dataset, Predictions, Scores};
use rustc_hash::FxHashSet;

use crate::manners::{Console, Inputs, Output};

/// Spans against CUAD's answers: AUPR and precision at 80% and 90% recall, as CUAD's script gives them
///
/// Also gives them for each category, and the curve. A text given twice counts with its highest
/// probability. Scoring needs the whole ranked list: `spans` writes it for CUAD's JSON.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spans dev.json | score spans --gold dev.json")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The answers, in CUAD's JSON layout
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// Score the nbest_predictions_.json of CUAD's own code, in place of span records
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    nbest: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let gold = Dataset::read([Source::open(&self.gold)?])?;
        let predictions = match &self.nbest {
            Some(path) => Predictions::read_nbest(Source::open(path)?)?,
            None => self.read_spans(console)?,
        };
        let Some(first) = predictions.questions().min() else { return Ok(()) };
        let questions = gold.contracts.iter().flat_map(|contract| &contract.questions);
        let ids: FxHashSet<_> = questions.map(|question| &*question.id).collect();
        let known = predictions.questions().filter(|id| ids.contains(id)).count();
        let name = self.gold.display();
        ensure!(
            known > 0,
            "{name}: no prediction is for one of its questions; one is for {first:?} (doc, \"__\", category)"
        );
        let scores = Scores::new(&gold, &predictions);
        ensure!(scores.overall.answers > 0, "{name}: it has no answers to score against");
        console.count("questions scored", ids.len());
        console.count_if_any("of them without a prediction", ids.len() - known);
        console.count_if_any(
            "questions left out as not in the gold file",
            predictions.questions().count() - known,
        );
        out.record(&scores)
    }

    fn read_spans(&self, console: &Console) -> Result<Predictions> {
        let (mut predictions, mut count) = (Predictions::default(), 0);
        for source in self.inputs.sources()? {
            let mut spans = source.records();
            while let Some(span) = spans.next().transpose()? {
                predictions.add(span).with_context(|| spans.place())?;
                count += 1;
            }
        }
        console.count("spans read", count);
        Ok(predictions)
    }
}
