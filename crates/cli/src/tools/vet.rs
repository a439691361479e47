use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser, Subcommand};
use clausekit_fragments::{Labelled, Labels, Reason, Vetter, cross_validate, train};
use clausekit_learner::ModelFile;
use clausekit_metrics::{Confusion, Outcome};
use clausekit_records::{Clause, Source, WholeFile};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::anonymise::item::Item;
use crate::manners::{Console, Inputs, Output, TextField, Tool, batches};

/// Drop fragments, drafting notes and other text that is no term of a contract
///
/// Reads clauses or matches, and writes those that stay. A match goes when one of its clauses does.
/// It streams, and needs no download: its model is built in.
#[derive(Parser)]
#[command(
    name = "vet",
    args_conflicts_with_subcommands = true,
    after_help = "Example:\n  pdf2clauses contracts/UK | vet --dropped dropped.jsonl | dedup"
)]
pub struct Vet {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    inputs: Inputs,
    /// Write the dropped records here, each with a `reason`
    #[arg(long, value_name = "FILE")]
    dropped: Option<PathBuf>,
    /// Drop a text that is a fragment with more than this probability
    #[arg(long, value_name = "P", default_value_t = Vetter::THRESHOLD)]
    threshold: f32,
    /// A model from `vet train` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    text: TextField,
}

#[derive(Subcommand)]
enum Command {
    Train(Train),
}

/// Train a model on clauses that have "fragment": true or false
///
/// Prints the macro-F1 on each file from five-fold cross-validation, in which a `doc` lies in one fold.
#[derive(Args)]
#[command(
    after_help = "Example:\n  vet train labelled.jsonl --out mine.model\n  pdf2clauses contracts/UK | vet --model mine.model"
)]
struct Train {
    #[command(flatten)]
    inputs: Inputs,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Labels by hash for clauses that have none; the clauses that it does not label are passed over
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    text: TextField,
}

#[derive(Serialize)]
struct Dropped<'a> {
    #[serde(flatten)]
    item: &'a Item,
    reason: &'static str,
}

impl Tool for Vet {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        if let Some(Command::Train(train)) = self.command {
            return train.run(out, console);
        }
        ensure!((0.0..=1.0).contains(&self.threshold), "--threshold must lie between 0 and 1");
        let vetter = self.model.as_deref().map_or_else(Vetter::shipped, Vetter::load)?;
        let items = Item::read(self.inputs.sources()?, &self.text);
        let mut dropped = self.dropped.as_deref().map(WholeFile::create).transpose()?;
        let judge = |item: &Item| -> Option<Reason> {
            item.clauses().iter().find_map(|clause| vetter.judge(clause, self.threshold))
        };
        console.count("read", 0);
        console.count("written", 0);
        for batch in batches(items, 4096) {
            let batch = batch?;
            let mut kept = Vec::new();
            for (item, reason) in batch.iter().zip(batch.par_iter().map(judge).collect::<Vec<_>>())
            {
                let Some(reason) = reason.map(Reason::words) else {
                    kept.push(item);
                    continue;
                };
                console.count(&format!("dropped ({reason})"), 1);
                dropped
                    .as_mut()
                    .map(|file| file.write_record(&Dropped { item, reason }))
                    .transpose()?;
            }
            console.count("read", batch.len());
            console.count("written", kept.len());
            out.records(&kept)?;
        }
        dropped.map_or(Ok(()), WholeFile::commit)
    }
}

impl Train {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let mut labels =
            self.labels.as_deref().map(|path| Labels::read(Source::open(path)?)).transpose()?;
        let (mut texts, mut files) = (Vec::new(), Vec::new());
        for source in self.inputs.sources()? {
            let (name, start) = (source.name().to_owned(), texts.len());
            let mut clauses = source.clauses(self.text.name());
            while let Some(clause) = clauses.next().transpose()? {
                texts.extend(labelled(clause, labels.as_mut()).with_context(|| clauses.place())?);
            }
            files.push((name, start..texts.len()));
        }
        console.count("labelled texts read", texts.len());
        console.count_if_any("labels found no text", labels.map_or(0, |labels| labels.unused()));
        train(&texts)?.save(&self.out)?;
        let probabilities = cross_validate(&texts)?;
        let scores = files.into_iter().map(|(name, members)| {
            let outcomes = members.map(|n| Outcome {
                equivalent: texts[n].is_fragment,
                predicted: Some(probabilities[n] > Vetter::THRESHOLD),
            });
            let scores = outcomes.collect::<Confusion>().scores();
            let [[kept, lost], [missed, dropped]] = scores.confusion;
            let counts = json!({"clauses_kept": kept, "clauses_lost": lost, "fragments_dropped": dropped, "fragments_missed": missed});
            (name, json!({"macro_f1": scores.macro_f1, "counts": counts}))
        });
        out.record(&scores.collect::<serde_json::Map<_, _>>())
    }
}

fn labelled(clause: Clause, labels: Option<&mut Labels>) -> Result<Option<Labelled>> {
    let is_fragment = match (clause.other.get("fragment"), labels) {
        (Some(Value::Bool(is_fragment)), _) => Some(*is_fragment),
        (None | Some(Value::Null), Some(labels)) => labels.take(&clause.text),
        _ => bail!("expected \"fragment\": true or false"),
    };
    let doc = clause.doc.unwrap_or(clause.id);
    Ok(is_fragment.map(|is_fragment| Labelled { text: clause.text, is_fragment, doc }))
}
