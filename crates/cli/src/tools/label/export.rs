use anyhow::Result;
use clausekit_labels::exchange::{label_studio, sheet};

use super::{Folder, Task, held_out_beside};
use crate::manners::{Console, Output};

/// Write pairs for labelling in a spreadsheet or Label Studio
///
/// The answers are left empty, so that labellers work blind. An export starts labelling: the pairs
/// are kept in the labels folder for when the file comes back, and dev and test are frozen.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  head -50 pairs/dev.jsonl | label export > sheet.csv")]
pub struct Args {
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    folder: Folder,
    /// What to write
    #[arg(long, value_enum, default_value = "csv")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A sheet in which to fill the column "equivalent" with yes or no
    Csv,
    /// Label Studio's tasks
    LabelStudio,
    /// The labelling interface for those tasks; reads no pairs
    LabelStudioConfig,
}

impl Args {
    pub fn run(self, out: &mut Output, console: &Console) -> Result<()> {
        let write = match self.format {
            Format::Csv => sheet::write,
            Format::LabelStudio => label_studio::write,
            Format::LabelStudioConfig => return out.bytes(label_studio::INTERFACE.as_bytes()),
        };
        let (store, answers) = self.folder.open(console)?;
        let pairs = self.task.pairs(&answers, console)?;
        console.count("written", pairs.len());
        if pairs.is_empty() {
            return Ok(());
        }
        store.freeze(&held_out_beside(&self.task.files)?)?;
        store.keep_exported(&pairs)?;
        console.note(format_args!("they are kept in {}", store.folder().display()));
        out.bytes(&write(&pairs)?)
    }
}
