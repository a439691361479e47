//! Downloads into the usual Hugging Face cache. What is there already needs no network.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::{env, fs, thread};

use anyhow::{Result, bail};
use clausekit_records::Progress;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

pub fn is_repository_name(name: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.splitn(2, '/').all(is_word)
}

/// None when the repository has no such file.
pub fn fetch(repository: &str, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>> {
    let cached = |kind, file| cache_path(repository, kind, file).filter(|path| path.exists());
    if let Some(path) = cached("snapshots", file) {
        return Ok(Some(path));
    }
    if cached(".no_exist", file).is_some() {
        return Ok(None);
    }
    match download(repository, file, progress) {
        Ok(Some(path)) => Ok(Some(path)),
        Ok(None) => {
            // Mirrors leave out the header from which the client would record this itself.
            if let Some(marker) = cache_path(repository, ".no_exist", file) {
                fs::create_dir_all(marker.parent().unwrap_or(&marker))?;
                fs::write(marker, "")?;
            }
            Ok(None)
        }
        // Another client filled this cache, and recorded no absences.
        Err(_) if cached("snapshots", "model.safetensors").is_some() => Ok(None),
        Err(error) => Err(error),
    }
}

fn cache_path(repository: &str, kind: &str, file: &str) -> Option<PathBuf> {
    let folder = format!("models--{}", repository.replace('/', "--"));
    let folder = hf_hub::resolve_cache_dir().join(folder);
    let commit = fs::read_to_string(folder.join("refs/main")).ok()?;
    Some(folder.join(kind).join(commit.trim()).join(file))
}

fn download(repository: &str, file: &str, progress: &dyn Progress) -> Result<Option<PathBuf>> {
    let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
    if matches!(&*offline, "1" | "true" | "yes" | "on") {
        bail!("it is not in the cache, and HF_HUB_OFFLINE is set");
    }
    let (sender, receiver) = mpsc::channel();
    let outcome = thread::scope(|scope| {
        let request = scope.spawn(move || {
            let (owner, name) = hf_hub::split_id(repository);
            let model = HFClient::builder().retry_max_attempts(2).build_sync()?.model(owner, name);
            model.download_file().filename(file).progress(Relay(sender)).send()
        });
        let mut shown = 0;
        for (done, total) in receiver {
            if shown == 0 {
                progress.start(&format!("downloading {repository}"), total);
            }
            progress.advance(done.saturating_sub(shown));
            shown = shown.max(done);
        }
        request.join().expect("the download does not panic")
    });
    match outcome {
        Ok(path) => Ok(Some(path)),
        Err(HFError::EntryNotFound { .. }) => Ok(None),
        Err(error) => Err(error.into()),
    }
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
