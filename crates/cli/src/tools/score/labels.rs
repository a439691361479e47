use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clausekit_difference::word_jaccard;
use clausekit_metrics::{Confusion, LabelScores, Outcome, macro_f1_interval};
use clausekit_records::{Clause, Match, Source};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use crate::manners::{Console, Inputs, Output};

/// Each band's name and its least word Jaccard. The paper's line is at 0.25.
const BANDS: [(&str, f64); 4] =
    [("0.00-0.10", 0.0), ("0.10-0.25", 0.1), ("0.25-0.50", 0.25), ("0.50-1.00", 0.5)];

/// Predictions against labels: macro-F1, accuracy, each class, and the confusion matrix
///
/// Gives a 95% bootstrap interval for macro-F1, and the same scores by pair of corpora and by band
/// of word Jaccard. A labelled pair with no prediction is an error. A reply that `classify` marked
/// as unreadable is counted, and scores as a miss.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  classify < dev.jsonl | score labels --gold dev.jsonl")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Pairs with `equivalent`, found by id [default: the labels on the classified pairs]
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
}

/// A pair from either file, and its `file:line`.
type Placed = (Match, String);

#[derive(Serialize)]
struct Scores {
    #[serde(flatten)]
    overall: Section,
    by_corpora: BTreeMap<String, Section>,
    by_jaccard: BTreeMap<String, Section>,
}

#[derive(Serialize)]
struct Section {
    #[serde(flatten)]
    scores: LabelScores,
    macro_f1_interval: [f64; 2],
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let gold = self.gold.map(|path| read(vec![Source::open(&path)?])).transpose()?;
        let predictions = read(self.inputs.sources()?)?;
        let gold = gold.as_ref().unwrap_or(&predictions);
        if predictions.is_empty() {
            console.count("pairs scored", 0);
            return Ok(());
        }
        let outcomes = join(gold, &predictions)?;
        ensure!(
            !outcomes.is_empty(),
            "no pair has the label \"equivalent\" (name labelled pairs with --gold)"
        );
        console.count("pairs scored", outcomes.len());
        console.count_if_any("left out for want of a label", predictions.len() - outcomes.len());
        out.record(&Scores {
            overall: Section::of(outcomes.iter().map(|(outcome, _)| *outcome).collect()),
            by_corpora: sections(&outcomes, corpora),
            by_jaccard: sections(&outcomes, band),
        })
    }
}

fn read(sources: Vec<Source>) -> Result<Vec<Placed>> {
    let (mut pairs, mut ids) = (Vec::new(), FxHashSet::default());
    for source in sources {
        let mut records =
            source.parse_with(|line| Match::with_optional_clauses(serde_json::from_str(line)?));
        while let Some(pair) = records.next().transpose()? {
            let place = records.place();
            ensure!(ids.insert(pair.id.clone()), "{place}: the id {:?} is repeated", pair.id);
            pairs.push((pair, place));
        }
    }
    Ok(pairs)
}

/// Each labelled pair's outcome, with its clauses from whichever file has them.
fn join<'a>(gold: &'a [Placed], predictions: &'a [Placed]) -> Result<Vec<(Outcome, &'a [Clause])>> {
    let unreadable = |pair: &Match| pair.other.get("unreadable").is_some_and(Value::is_string);
    let answered =
        predictions.iter().filter(|(pair, _)| pair.predicted.is_some() || unreadable(pair));
    let answers: FxHashMap<&str, &Match> = answered.map(|(pair, _)| (&*pair.id, pair)).collect();
    let mut outcomes = Vec::new();
    for (pair, place) in gold {
        let Some(equivalent) = pair.equivalent else { continue };
        let Some(answer) = answers.get(&*pair.id) else {
            bail!("{place}: the pair {:?} has no prediction (`classify` makes them)", pair.id);
        };
        let clauses = if pair.clauses.is_empty() { &answer.clauses } else { &pair.clauses };
        outcomes.push((Outcome { equivalent, predicted: answer.predicted }, &clauses[..]));
    }
    Ok(outcomes)
}

impl Section {
    fn of(outcomes: Vec<Outcome>) -> Self {
        let macro_f1_interval = macro_f1_interval(&outcomes);
        Self { scores: Confusion::from_iter(outcomes).scores(), macro_f1_interval }
    }
}

fn sections(
    outcomes: &[(Outcome, &[Clause])],
    name: fn(&[Clause]) -> Option<String>,
) -> BTreeMap<String, Section> {
    let named = outcomes.iter().filter_map(|(outcome, clauses)| Some((name(clauses)?, *outcome)));
    named.into_group_map().into_iter().map(|(name, group)| (name, Section::of(group))).collect()
}

/// In alphabetical order, so that IN-AU and AU-IN are one group.
fn corpora(clauses: &[Clause]) -> Option<String> {
    let named = !clauses.is_empty() && clauses.iter().all(|clause| !clause.corpus.is_empty());
    named.then(|| clauses.iter().map(|clause| &clause.corpus).sorted().join("-"))
}

fn band(clauses: &[Clause]) -> Option<String> {
    let [first, second] = clauses else { return None };
    let jaccard = word_jaccard(&first.text, &second.text);
    BANDS.iter().rfind(|(_, least)| jaccard >= *least).map(|(name, _)| name.to_string())
}
