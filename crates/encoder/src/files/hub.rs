//! Downloads into the usual Hugging Face cache. What is there already needs no network.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::Progress;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

/// How long a download may stand still, unless `HF_HUB_DOWNLOAD_TIMEOUT` says otherwise.
const PATIENCE_SECONDS: u64 = 120;

pub fn is_repository_name(name: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.splitn(2, '/').all(is_word)
}

/// One file of a repository.
pub struct HubFile<'a> {
    pub repository: &'a str,
    pub name: &'a str,
    pub progress: &'a dyn Progress,
}

impl HubFile<'_> {
    /// None when the repository has no such file.
    pub fn fetch(&self) -> Result<Option<PathBuf>> {
        if let Some(known) = self.known() {
            return Ok(known);
        }
        let fetch = || {
            let _turn = self.wait_for_turn()?;
            self.known().map_or_else(|| self.download(false), Ok)
        };
        match fetch() {
            // Another client filled this cache, and recorded no absences.
            Err(error) if was_not_asked(&error) && self.has_weights() => Ok(None),
            outcome => outcome,
        }
    }

    /// Replaces the copy in the cache.
    pub fn fetch_again(&self) -> Result<PathBuf> {
        let _turn = self.wait_for_turn()?;
        self.download(true)?.context("the hub no longer has it")
    }

    fn known(&self) -> Option<Option<PathBuf>> {
        let absent = || self.cached(".no_exist", self.name).map(|_| None);
        self.cached("snapshots", self.name).map(Some).or_else(absent)
    }

    fn has_weights(&self) -> bool {
        self.cached("snapshots", "model.safetensors").is_some()
    }

    fn cached(&self, kind: &str, file: &str) -> Option<PathBuf> {
        self.cache_path(kind, file).filter(|path| path.exists())
    }

    fn cache_path(&self, kind: &str, file: &str) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.folder("").join("refs/main")).ok()?;
        Some(self.folder("").join(kind).join(commit.trim()).join(file))
    }

    fn folder(&self, under: &str) -> PathBuf {
        let name = format!("models--{}", self.repository.replace('/', "--"));
        hf_hub::resolve_cache_dir().join(under).join(name)
    }

    /// The client's own lock gives up after ten seconds, and then downloads a second time.
    fn wait_for_turn(&self) -> Result<File> {
        let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if matches!(&*offline, "1" | "true" | "yes" | "on") {
            bail!(io::Error::other("HF_HUB_OFFLINE is set"));
        }
        let folder = self.folder(".locks");
        let lock = || {
            fs::create_dir_all(&folder)?;
            let file = File::create(folder.join("clausekit.lock"))?;
            file.lock().map(|()| file)
        };
        lock().with_context(|| format!("cannot write in {} (HF_HOME moves it)", folder.display()))
    }

    fn download(&self, again: bool) -> Result<Option<PathBuf>> {
        let (sender, receiver) = mpsc::channel();
        let (repository, name) = (self.repository.to_owned(), self.name.to_owned());
        let request = thread::spawn(move || {
            let (owner, model) = hf_hub::split_id(&repository);
            let model = HFClient::builder().retry_max_attempts(2).build_sync()?.model(owner, model);
            let file = model.download_file().filename(name).force_download(again);
            file.progress(Relay(sender)).send()
        });
        let size = self.watch(&receiver)?;
        match request.join().expect("the download does not panic") {
            Ok(path) => whole(path, size).map(Some),
            Err(HFError::EntryNotFound { .. }) => {
                // Mirrors leave out the header from which the client would record this itself.
                if let Some(marker) = self.cache_path(".no_exist", self.name) {
                    fs::create_dir_all(marker.parent().unwrap_or(&marker))?;
                    fs::write(marker, "")?;
                }
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Shows the progress until the download ends, and gives the size that the hub announced.
    fn watch(&self, states: &mpsc::Receiver<(u64, u64)>) -> Result<u64> {
        let patience = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|text| text.parse().ok());
        let patience = patience.unwrap_or(PATIENCE_SECONDS);
        let (mut shown, mut size) = (0, 0);
        loop {
            let (done, total) = match states.recv_timeout(Duration::from_secs(patience)) {
                Ok(state) => state,
                Err(RecvTimeoutError::Disconnected) => return Ok(size),
                Err(RecvTimeoutError::Timeout) => {
                    bail!("nothing came for {patience} s (HF_HUB_DOWNLOAD_TIMEOUT allows more)")
                }
            };
            if shown == 0 {
                self.progress.start(&format!("downloading {}", self.repository), total);
            }
            self.progress.advance(done.saturating_sub(shown));
            (shown, size) = (shown.max(done), total);
        }
    }
}

/// Whether the hub was out of reach, as against failing to give a file that it may have.
fn was_not_asked(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(HFError::Request { source, .. }) => source.is_connect(),
        _ => error.is::<io::Error>(),
    }
}

/// The client takes a reply without a length for whole, wherever it ends.
fn whole(path: PathBuf, size: u64) -> Result<PathBuf> {
    let found = path.metadata()?.len();
    if found < size {
        fs::remove_file(path.canonicalize()?)?;
    }
    ensure!(found >= size, "the download ended after {found} of {size} bytes");
    Ok(path)
}

/// Carries bytes done and bytes in all out of the client's threads.
struct Relay(Sender<(u64, u64)>);

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        let state = match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) if !files.is_empty() => {
                (files[0].bytes_completed, files[0].total_bytes)
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => (*bytes_completed, *total_bytes),
            _ => return,
        };
        _ = self.0.send(state);
    }
}
