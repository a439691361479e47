//! Files that appear whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::TempPath;

use crate::digest;

/// Of one file at one time.
const MOST_DRAFTS: usize = 1000;

/// Writes one record as a line of JSON.
pub fn write_line(mut writer: impl Write, record: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut writer, record)?;
    writer.write_all(b"\n")
}

/// Written beside its destination, and renamed by [`commit`](Self::commit).
pub struct WholeFile {
    path: PathBuf,
    /// None for a device or a pipe, which a rename would replace. It comes before `writer`, so that
    /// a draft is removed while it is still locked.
    draft: Option<TempPath>,
    writer: BufWriter<File>,
}

impl WholeFile {
    /// A file that is replaced keeps its permissions.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let file = Self::open(path, 0o666)?;
            if let (Some(_), Ok(replaced)) = (&file.draft, fs::metadata(path)) {
                file.writer.get_ref().set_permissions(replaced.permissions())?;
            }
            io::Result::Ok(file)
        };
        create().with_context(|| failure(path))
    }

    /// A file that only its owner can read, from its first byte on.
    pub fn create_private(path: &Path) -> Result<Self> {
        Self::open(path, 0o600).with_context(|| failure(path))
    }

    fn open(path: &Path, mode: u32) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let writer = BufWriter::new(File::create(path)?);
            return Ok(Self { path: path.into(), writer, draft: None });
        }
        // Write through a symbolic link, not over it.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (file, draft) = new_draft(&path, mode)?;
        Ok(Self {
            path,
            writer: BufWriter::new(file),
            draft: Some(TempPath::try_from_path(draft)?),
        })
    }

    /// Writes all of a file in one call.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::create(path)?.commit_with(bytes)
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).with_context(|| failure(&self.path))
    }

    pub fn write_record(&mut self, record: &impl Serialize) -> Result<()> {
        write_line(&mut self.writer, record).with_context(|| failure(&self.path))
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_bytes(bytes)?;
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        Self::commit_all(vec![self])
    }

    /// All are on the disk before any is renamed, so that a full disk leaves no mix of old and new.
    pub fn commit_all(mut files: Vec<Self>) -> Result<()> {
        for file in &mut files {
            file.sync().with_context(|| failure(&file.path))?;
        }
        for file in &mut files {
            let renamed = file.draft.take().map(|draft| draft.persist(&file.path));
            renamed.transpose().map_err(io::Error::from).with_context(|| failure(&file.path))?;
        }
        Ok(())
    }

    fn sync(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.draft.as_ref().map_or(Ok(()), |_| self.writer.get_ref().sync_data())
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A draft's name follows from its destination's, and it is locked while it is written. So what a
/// killed run leaves goes with the next one, and runs side by side get a draft each.
fn new_draft(destination: &Path, mode: u32) -> io::Result<(File, PathBuf)> {
    let name = digest([destination.file_name().unwrap_or_default().as_encoded_bytes()]);
    for number in 0..MOST_DRAFTS {
        let path = destination.with_file_name(format!(".draft-{name}-{number}"));
        if let Ok(left) = File::open(&path)
            && left.try_lock().is_ok()
            && names(&path, &left)
        {
            // Another user's draft may have to stay.
            _ = fs::remove_file(&path);
        }
        match File::options().write(true).create_new(true).mode(mode).open(&path) {
            // Another run may have taken it for a dead one's before it was locked.
            Ok(file) if !is_locked_elsewhere(&file) && names(&path, &file) => {
                return Ok((file, path));
            }
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    Err(io::Error::other("too many runs are writing it"))
}

/// Takes the lock if it is free.
fn is_locked_elsewhere(file: &File) -> bool {
    matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

fn names(path: &Path, file: &File) -> bool {
    let [named, open] = [fs::symlink_metadata(path), file.metadata()];
    named.is_ok_and(|named| open.is_ok_and(|open| named.ino() == open.ino()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_file_leaves_the_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        WholeFile::save(&path, b"old").unwrap();
        WholeFile::create(&path).unwrap().write_record(&"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_dead_runs_draft_goes_and_a_live_ones_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        drop(new_draft(&path, 0o666).unwrap());
        let live = WholeFile::create(&path).unwrap();
        WholeFile::save(&path, b"quick").unwrap();
        live.commit_with(b"slow").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"slow");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
