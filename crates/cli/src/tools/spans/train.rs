use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clausekit_learner::ModelFile;
use clausekit_records::WholeFile;
use clausekit_spans::{Dataset, Encoder, Model, Trained};
use itertools::Itertools;
use serde_json::json;

use crate::manners::{Console, Inputs, Output};

/// Train a model on files in CUAD's layout, with any categories
///
/// A contract teaches only the categories that it has a question for. Prints the figures of a
/// four-fold cross-validation. Holds everything in memory: about 2 GB for 340 contracts.
#[derive(clap::Args)]
#[command(
    mut_arg("files", |files| files.help("Files in CUAD's JSON layout [default: stdin]")),
    after_help = "Example:\n  spans train train.json ours.json --out ours.model\n  spans --by ours.model contract.pdf | jq -r .text"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Where to write the model
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// The transformer that reads the sentences: a Hugging Face name or a folder
    #[arg(long, value_name = "MODEL", default_value = clausekit_encoder::DEFAULT_EMBEDDER)]
    encoder: String,
    /// How many of its layers to run
    #[arg(long, value_name = "N", default_value = "4")]
    layers: NonZeroUsize,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let dataset = Dataset::read(self.inputs.sources()?)?;
        // A path that cannot be written is better found before the training.
        let file = WholeFile::create(&self.out)?;
        let encoder = Encoder { name: self.encoder, layers: self.layers.get() };
        let Trained { model, held_out, ceiling } = Model::train(&dataset, encoder, console)?;
        file.commit_with(&model.to_bytes())?;
        console.count("contracts read", dataset.contracts.len());
        console.count("categories", model.categories().len());
        console.count("answers", held_out.overall.answers);
        let unanswered = held_out.categories.iter().filter(|(_, figures)| figures.answers == 0);
        let unanswered = unanswered.map(|(name, _)| name).join(", ");
        if !unanswered.is_empty() {
            console.say(format_args!("warning: there is no answer to learn from for {unanswered}"));
        }
        out.record(&json!({"ceiling": ceiling, "cross_validation": held_out}))
    }
}
