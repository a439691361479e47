//! Sorts the paths into the kinds of input that `spans` reads.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clausekit_records::Source;
use clausekit_spans::Dataset;
use itertools::Itertools;

use crate::contracts::{self, ContractFile};
use crate::manners::Console;

#[derive(Default)]
pub struct Input {
    pub dataset: Dataset,
    pub documents: Vec<Source>,
    pub files: Vec<ContractFile>,
}

impl Input {
    pub fn open(paths: &[PathBuf], are_documents: bool, console: &Console) -> Result<Self> {
        let paths = if paths.is_empty() { &[PathBuf::from("-")] } else { paths };
        let (mut json, mut others) = (Vec::new(), Vec::new());
        for path in paths {
            match are_documents || is_json(path)? {
                true => json.push(Source::open(path)?),
                false => others.push(path.clone()),
            }
        }
        if are_documents {
            return Ok(Self { documents: json, ..Self::default() });
        }
        let files = if others.is_empty() { Vec::new() } else { contracts::find(&others, console)? };
        Ok(Self { dataset: Dataset::read(json)?, documents: Vec::new(), files })
    }

    pub fn is_empty(&self) -> bool {
        self.dataset.contracts.is_empty() && self.documents.is_empty() && self.files.is_empty()
    }
}

/// Standard input has no name, so its first sign decides. With none, it is an empty dataset.
fn is_json(path: &Path) -> Result<bool> {
    if path != "-" {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        anyhow::ensure!(
            extension != "jsonl",
            "{}: records are read with --documents",
            path.display()
        );
        return Ok(extension == "json");
    }
    let mut stdin = io::stdin().lock();
    let start = stdin.fill_buf().context("stdin")?;
    let signs = start.iter().filter(|byte| byte.is_ascii_graphic()).take(2).copied().collect_vec();
    Ok(start.is_empty() || signs == b"{\"")
}
