//! Man pages and shell completions, made from a tool's flags.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Command, Parser};
use clap_complete::Shell;

/// Where each shell looks inside a `share` folder, with `{}` for the tool's name.
const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "{}"),
    (Shell::Zsh, "zsh/site-functions", "_{}"),
    (Shell::Fish, "fish/vendor_completions.d", "{}.fish"),
];

/// A command line of its own, so that it needs none of the tool's required flags.
#[derive(Parser)]
pub struct Manual {
    #[arg(long = "write-manual")]
    share: PathBuf,
}

impl Manual {
    pub fn write(&self, tool: Command) -> Result<()> {
        write(tool, &self.share).with_context(|| self.share.display().to_string())
    }
}

fn write(mut tool: Command, share: &Path) -> Result<()> {
    let folder = |name| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(tool.clone(), folder("man/man1")?)?;
    let name = tool.get_name().to_owned();
    for (shell, place, file) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut tool, &name, &mut script);
        fs::write(folder(place)?.join(file.replace("{}", &name)), script)?;
    }
    Ok(())
}
