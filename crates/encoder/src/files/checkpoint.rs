use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clausekit_records::{Progress, Source};
use serde::de::DeserializeOwned;

use super::hub::{self, HubFile};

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
        self.on_hub(file).fetch().with_context(|| {
            format!(
                "model {}: cannot download {file} (check the name and the network, or give a folder)",
                self.name
            )
        })
    }

    fn on_hub<'b>(&'b self, name: &'b str) -> HubFile<'b> {
        HubFile { repository: &self.name, name, progress: self.progress }
    }

    pub fn require(&self, file: &str) -> Result<PathBuf> {
        self.find(file)?.with_context(|| format!("model {}: found no {file}", self.name))
    }

    /// A downloaded file that `parse` refuses is downloaded once more.
    pub fn read<T>(&self, file: &str, parse: impl Fn(&Path) -> Result<T>) -> Result<T> {
        let path = self.require(file)?;
        let damaged = || format!("model {}: cannot read {}", self.name, path.display());
        match parse(&path) {
            Err(damage) if !self.is_folder => {
                let again = self.on_hub(file).fetch_again();
                let cause = || format!("{} ({damage:#}), nor download it again", damaged());
                parse(&again.with_context(cause)?).with_context(damaged)
            }
            parsed => parsed.with_context(damaged),
        }
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        self.read(file, |path| Ok(serde_json::from_str(&Source::open(path)?.text()?)?))
    }

    pub fn json_or_default<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T> {
        self.find(file)?.map_or_else(|| Ok(T::default()), |_| self.json(file))
    }
}
