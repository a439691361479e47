//! What every tool does alike: common flags, input, output, progress, the summary and the status.

mod console;
mod input;
mod manual;
mod model;
mod output;
mod shard;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, FromArgMatches, Parser};

pub use console::Console;
pub use input::{CorpusFiles, Inputs, TextField, batches};
pub use model::Exact;
pub use output::Output;
pub use shard::Shard;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A tool is its flags and what it does with them.
pub trait Tool: Parser {
    fn run(self, out: &mut Output, console: &Console) -> Result<()>;

    /// The tool's flags with the common ones.
    fn definition() -> clap::Command {
        Common::augment_args(Self::command()).version(env!("CARGO_PKG_VERSION")).max_term_width(100)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Print no progress and no summary
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Threads to use; the output does not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// Runs a tool, and turns how it ended into a message and a status.
pub fn main<T: Tool>() -> ExitCode {
    let definition = T::definition();
    let name = definition.get_name().to_owned();
    if let Ok(manual) = manual::Manual::try_parse() {
        let console = Console::new(name, false);
        manual.write(definition).unwrap_or_else(|error| console.fail(format_args!("{error:#}")));
        return console.status();
    }
    let matches = definition.get_matches();
    let common = Common::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let tool = T::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(name, common.quiet);
    match run(tool, &common, &console) {
        Ok(()) => console.print_summary(),
        Err(error) if error.is::<output::ClosedPipe>() => {}
        Err(error) => console.fail(format_args!("{error:#}")),
    }
    console.status()
}

fn run(tool: impl Tool, common: &Common, console: &Console) -> Result<()> {
    if let Some(threads) = common.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    let mut out = Output::new();
    tool.run(&mut out, console)?;
    out.flush()
}
