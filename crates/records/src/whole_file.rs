//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::TempPath;

/// Writes one record as a line of JSON.
pub fn write_line(mut writer: impl Write, record: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut writer, record)?;
    writer.write_all(b"\n")
}

/// Written beside its destination, and renamed by [`commit`](Self::commit).
pub struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// None for a device or a pipe, which a rename would replace.
    draft: Option<TempPath>,
}

impl WholeFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let writer = BufWriter::new(File::create(path)?);
            return Ok(Self { path: path.into(), writer, draft: None });
        }
        // Write through a symbolic link, not over it.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut drafts = tempfile::Builder::new();
        let draft = drafts.prefix(".draft").make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Ok(replaced) = fs::metadata(&path) {
            file.set_permissions(replaced.permissions())?;
        }
        Ok(Self { path, writer: BufWriter::new(file), draft: Some(draft) })
    }

    /// Writes all of a file in one call.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).with_context(|| file.failure())?;
        file.commit()
    }

    pub fn write_record(&mut self, record: &impl Serialize) -> Result<()> {
        write_line(&mut self.writer, record).with_context(|| self.failure())
    }

    pub fn commit(mut self) -> Result<()> {
        self.writer.flush().with_context(|| self.failure())?;
        if let Some(draft) = self.draft.take() {
            self.writer.get_ref().sync_data().with_context(|| self.failure())?;
            draft.persist(&self.path).with_context(|| self.failure())?;
        }
        Ok(())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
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
}
