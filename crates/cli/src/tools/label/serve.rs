use std::path::PathBuf;

use anyhow::Result;
use clausekit_labels::{GUIDELINE, Labeller, Server, Session};
use clausekit_records::Source;

use super::{Folder, Task, held_out_beside, role};
use crate::manners::Console;

/// Serve the labelling page to a browser on this machine
///
/// Keys: E equivalent, N not equivalent, S skip, U undo. Each answer is on the disk before the next
/// pair shows, so stop with Ctrl-C at any time; a restart resumes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  head -50 pairs/dev.jsonl | label serve --labeller me")]
pub struct Args {
    #[command(flatten)]
    task: Task,
    #[command(flatten)]
    folder: Folder,
    /// Whose answers these are
    #[arg(long, value_name = "NAME", env = "LABELLER")]
    labeller: Labeller,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 8642)]
    port: u16,
    /// A text file to show in place of the built-in guideline
    #[arg(long, value_name = "FILE")]
    guideline: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let guideline =
            self.guideline.map_or(Ok(GUIDELINE.into()), |path| Source::open(&path)?.text())?;
        let (store, answers) = self.folder.open(console)?;
        let pairs = self.task.pairs(&answers, console)?;
        if pairs.is_empty() {
            console.note("nothing to answer");
            return Ok(());
        }
        let (count, name) = (pairs.len(), self.labeller.name().to_owned());
        let (role, held_out) = (role(self.task.adjudicate), held_out_beside(&self.task.files)?);
        let session = Session::new(store, self.labeller, role, pairs, held_out)?;
        let server = Server::listen(self.port, session, guideline)?;
        console.say(format_args!("{count} pairs for {name} (Ctrl-C stops) at {}", server.url()));
        server.run()
    }
}
