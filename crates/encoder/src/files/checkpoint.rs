use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clausekit_records::{Progress, Source};
use serde::de::DeserializeOwned;

use super::hub;

/// A model's files: a local folder, or a Hugging Face repository fetched file by file.
pub struct Checkpoint<'a> {
    name: String,
    is_folder: bool,
    progress: &'a dyn Progress,
}

impl<'a> Checkpoint<'a> {
    pub fn open(name: &str, progress: &'a dyn Progress) -> Result<Self> {
        let is_folder = Path::new(name).is_dir();
        if !is_folder && !hub::is_repository_name(name) {
            bail!("model {name}: neither a folder nor a Hugging Face name (owner/model)");
        }
        Ok(Self { name: name.into(), is_folder, progress })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where a file is on disk, if the model has it.
    pub fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        if self.is_folder {
            return Ok(Some(Path::new(&self.name).join(file)).filter(|path| path.exists()));
        }
        hub::fetch(&self.name, file, self.progress).with_context(|| {
            format!(
                "model {}: cannot download {file} (check the name, or give a folder)",
                self.name
            )
        })
    }

    pub fn require(&self, file: &str) -> Result<PathBuf> {
        self.find(file)?.with_context(|| format!("model {}: found no {file}", self.name))
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        read_json(&self.require(file)?)
    }

    pub fn json_or_default<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T> {
        self.find(file)?.map_or_else(|| Ok(T::default()), |path| read_json(&path))
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&Source::open(path)?.text()?).context(path.display().to_string())
}
