mod asking;
mod baselines;
mod cross_encoder;
mod default_model;
mod fine_tuning;
mod pairs;
mod self_training;
mod train;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Parser, Subcommand};

use clausekit_equivalence::{Judge, Model};
use clausekit_learner::ModelFile;
use clausekit_prompting::Prompt;
use clausekit_records::{Match, Progress, Source, short_score};
use clausekit_server::is_url;
use itertools::Itertools;

use crate::manners::{Console, Exact, Inputs, Output, Tool, batches};

const PAIRS_AT_ONCE: usize = 1024;

/// Predict whether the two clauses of each pair are legally equivalent
///
/// Adds `predicted` and `probability` to each pair, in the input's order. With no --by it runs the
/// model that ships with the tools. No text leaves the machine unless --by names a server.
#[derive(Parser)]
#[command(
    name = "classify",
    args_conflicts_with_subcommands = true,
    after_help = "Examples:\n  classify < dev.jsonl | score labels --gold dev.jsonl\n  \
        classify --by http://localhost:8080/v1 --model NAME --prompt few-shot --train train.jsonl < dev.jsonl"
)]
pub struct Classify {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    inputs: Inputs,
    /// A model from `classify train`, an NLI model or cross-encoder (Hugging Face name or folder),
    /// the URL of an OpenAI-compatible server, or a baseline: majority, jaccard
    #[arg(long, value_name = "MODEL|URL", default_value = "equivalence")]
    by: String,
    /// The least probability that is called equivalent [default: the model's own, else 0.5]
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
    /// Labelled pairs for few-shot examples, or to fit a baseline
    #[arg(long, value_name = "FILE", alias = "examples")]
    train: Option<PathBuf>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    server: asking::Flags,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Args),
    /// Print a built-in prompt, to copy and change for --prompt FILE
    #[command(after_help = "Example:\n  classify prompt cot | sed s/clause/section/g > mine.txt")]
    Prompt {
        #[arg(value_parser = ["zero-shot", "few-shot", "cot"])]
        name: String,
    },
}

/// One way to classify.
trait Method {
    fn predict(&mut self, pairs: &[Match], console: &Console) -> Result<Vec<Prediction>>;
}

#[derive(Clone)]
enum Prediction {
    Label {
        equivalent: bool,
        probability: Option<f64>,
    },
    /// A server's reply that holds no verdict.
    Unreadable(String),
}

impl Prediction {
    fn at_threshold(probability: f64, threshold: f64) -> Self {
        Self::Label { equivalent: probability >= threshold, probability: Some(probability) }
    }
}

impl Tool for Classify {
    fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        match self.command {
            Some(Command::Train(args)) => args.run(out, console),
            Some(Command::Prompt { name }) => out.bytes(Prompt::source(&name)?.as_bytes()),
            None => self.classify(out, console),
        }
    }
}

impl Classify {
    fn classify(&self, out: &mut Output, console: &Console) -> Result<()> {
        let in_range = self.threshold.is_none_or(|threshold| (0.0..=1.0).contains(&threshold));
        ensure!(in_range, "--threshold is a probability, from 0 to 1");
        ensure!(is_url(&self.by) || !self.server.any(), "--model and --prompt go with --by URL");
        let pairs = self.inputs.sources()?.into_iter().flat_map(Source::pairs);
        let mut batches = batches(pairs, PAIRS_AT_ONCE).peekable();
        console.count("pairs classified", 0);
        if batches.peek().is_none() {
            return Ok(());
        }
        let mut method = self.method(console)?;
        console.start("classifying", 0);
        for batch in batches {
            let mut pairs = batch?;
            let predictions = method.predict(&pairs, console)?;
            for (pair, prediction) in pairs.iter_mut().zip_eq(predictions) {
                self.record(prediction, pair, console);
            }
            out.records(&pairs)?;
        }
        Ok(())
    }

    fn method(&self, console: &Console) -> Result<Box<dyn Method>> {
        let train = self.train.as_deref().map(pairs::read_training).transpose()?;
        let precision = self.exact.precision();
        Ok(match self.by.as_str() {
            "majority" => Box::new(baselines::Majority::fit(train.as_deref())),
            "jaccard" => Box::new(baselines::Jaccard::fit(train.as_deref(), self.threshold)),
            url if is_url(url) => Box::new(self.server.connect(url, train)?),
            _ if train.is_some() => {
                bail!("--train is for a server or a baseline (`classify train` fits a model)")
            }
            "equivalence" => Box::new(Judge::load(Model::shipped(), precision, console)?),
            file if Path::new(file).is_file() => {
                Box::new(Judge::load(Model::load(file.as_ref())?, precision, console)?)
            }
            name => Box::new(cross_encoder::CrossEncoder::load(name, precision, console)?),
        })
    }

    /// Replaces whatever an earlier run predicted.
    fn record(&self, prediction: Prediction, pair: &mut Match, console: &Console) {
        pair.other.shift_remove("unreadable");
        match prediction {
            Prediction::Label { equivalent, probability } => {
                let by_flag = probability.zip(self.threshold).map(|(found, least)| found >= least);
                pair.predicted = by_flag.or(Some(equivalent));
                pair.probability = probability.map(|it| short_score(it as f32));
                console.count("pairs classified", 1);
                console.count("equivalent", usize::from(pair.predicted == Some(true)));
            }
            Prediction::Unreadable(reply) => {
                (pair.predicted, pair.probability) = (None, None);
                pair.other.insert("unreadable".into(), reply.into());
                console.count("left without a prediction, their replies unreadable", 1);
            }
        }
    }
}
