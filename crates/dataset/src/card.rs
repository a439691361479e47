//! The dataset card: a README that Hugging Face's `datasets` also reads the layout from.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clausekit_pages::Pages;
use itertools::Itertools;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Statistics;

pub struct Card<'a> {
    pub statistics: &'a Statistics,
    /// One for each split, named after it.
    pub files: &'a [PathBuf],
    /// The make recipe that chose the matches.
    pub recipe: Option<&'a str>,
    /// The account that `partition` left.
    pub partition: Option<Value>,
}

impl Card<'_> {
    pub fn render(&self) -> Result<String> {
        let files: Vec<_> = self.files.iter().map(describe).try_collect()?;
        let context = json!({
            "corpora": self.statistics.corpora,
            "matches": self.statistics.matches,
            "splits": self.statistics.splits,
            "files": files,
            "recipe": self.recipe,
            "partition": self.partition,
            "version": env!("CARGO_PKG_VERSION"),
        });
        Pages::new(&[("card.md", include_str!("../templates/card.md"))]).render("card.md", &context)
    }
}

fn describe(path: &PathBuf) -> Result<Value> {
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    Ok(json!({
        "name": path.file_name().unwrap_or_default().to_string_lossy(),
        "split": path.file_stem().unwrap_or_default().to_string_lossy(),
        "bytes": bytes.len(),
        "sha256": Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).join(""),
    }))
}
