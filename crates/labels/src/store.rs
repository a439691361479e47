//! The labels folder. Its files are only ever created or appended to.
//!
//! ```text
//! answers/NAME.jsonl   a labeller's journal
//! exported/HASH.jsonl  pairs that went out in a sheet, for when it comes back
//! frozen/SPLIT.jsonl   dev and test as they were when labelling started
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clausekit_records::{Match, Source, WholeFile, digest, write_line};
use itertools::Itertools;
use serde::Deserialize;

use crate::entry::FORMAT;
use crate::{Answers, Entry, Labeller, pair_key};

const HELD_OUT: [&str; 2] = ["dev", "test"];

#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
}

/// The pairs of dev and test, by the split's name.
#[derive(Default)]
pub struct HeldOut(pub Vec<(&'static str, Vec<Match>)>);

impl HeldOut {
    /// What `partition` wrote in `folder`. Files that only have such names are passed over.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut splits = Vec::new();
        for name in HELD_OUT {
            let path = folder.join(format!("{name}.jsonl"));
            if !path.is_file() {
                continue;
            }
            let mut pairs = Source::open(&path)?.records::<Match>().peekable();
            let is_ours = |pair: &Match| pair.other.get("split").is_some_and(|split| split == name);
            if pairs.peek().is_some_and(|first| first.as_ref().is_ok_and(is_ours)) {
                splits.push((name, pairs.try_collect()?));
            }
        }
        Ok(Self(splits))
    }
}

impl Store {
    /// Creates nothing until there is something to keep.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn answers(&self) -> Result<Answers> {
        let mut answers = Answers::default();
        for path in self.files("answers")? {
            read_journal(&path, &mut answers)?;
        }
        Ok(answers)
    }

    /// Every pair that was answered or exported, once.
    pub fn pairs(&self) -> Result<Vec<Match>> {
        let mut pairs: Vec<_> = self.answers()?.pairs().cloned().collect();
        for path in self.files("exported")? {
            pairs.extend(read_pairs(&path)?);
        }
        Ok(pairs.into_iter().unique_by(pair_key).collect())
    }

    pub fn keep_exported(&self, pairs: &[Match]) -> Result<()> {
        self.create(&format!("exported/{}.jsonl", digest(pairs.iter().map(pair_key))), pairs)
    }

    pub fn frozen(&self) -> Result<HeldOut> {
        let files = HELD_OUT.map(|name| (name, self.folder.join(format!("frozen/{name}.jsonl"))));
        let found = files.into_iter().filter(|(_, path)| path.exists());
        found.map(|(name, path)| Ok((name, read_pairs(&path)?))).collect::<Result<_>>().map(HeldOut)
    }

    /// Keeps those of the splits that are not frozen yet.
    pub fn freeze(&self, splits: &HeldOut) -> Result<()> {
        let create =
            |(name, pairs): &(_, Vec<_>)| self.create(&format!("frozen/{name}.jsonl"), pairs);
        splits.0.iter().try_for_each(create)
    }

    pub fn journal(&self, labeller: &Labeller) -> Journal {
        Journal(self.folder.join(format!("answers/{}.jsonl", labeller.name())))
    }

    fn create(&self, name: &str, pairs: &[Match]) -> Result<()> {
        let path = self.folder.join(name);
        if path.exists() || pairs.is_empty() {
            return Ok(());
        }
        create_folder_of(&path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut file = WholeFile::create(&path)?;
        pairs.iter().try_for_each(|pair| file.write_record(pair))?;
        file.commit()
    }

    fn files(&self, subfolder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.folder.join(subfolder);
        let listing = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let listing = listing.with_context(|| folder.display().to_string())?;
        let visible = listing.iter().filter(|file| file.file_name().as_encoded_bytes()[0] != b'.');
        let is_jsonl = |path: &PathBuf| path.extension().is_some_and(|end| end == "jsonl");
        Ok(visible.map(fs::DirEntry::path).filter(is_jsonl).sorted().collect())
    }
}

fn read_pairs(path: &Path) -> Result<Vec<Match>> {
    Source::open(path)?.records().collect()
}

fn create_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().expect("the store's files lie in subfolders");
    fs::create_dir_all(folder).map(|()| folder)
}

/// Reads bytes, not text: a crash can cut a line in the middle of a character.
fn read_journal(path: &Path, answers: &mut Answers) -> Result<()> {
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    for (index, line) in bytes.split(|&byte| byte == b'\n').enumerate() {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        // After a power cut, some file systems leave zeros where the write should be.
        let line = line.split(|&byte| byte == 0).next().unwrap_or(line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let place = || format!("{}:{}", path.display(), index + 1);
        match parse_entry(line).with_context(place)? {
            Some(entry) => answers.add(entry),
            None => answers.cut_off.push(place()),
        }
    }
    Ok(())
}

/// None for a line that a crash or a full disk cut short. Its answer was never confirmed.
fn parse_entry(line: &[u8]) -> Result<Option<Entry>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    match serde_json::from_slice(line) {
        Ok(Version { format }) => {
            ensure!(format <= FORMAT, "the label has format {format}: update clausekit to read it");
            Ok(Some(serde_json::from_slice(line)?))
        }
        Err(error) if error.is_eof() => Ok(None),
        Err(error) => bail!("not a stored answer ({error}); `label import` takes other files"),
    }
}

/// A labeller's file.
pub struct Journal(PathBuf);

impl Journal {
    /// The entries are on the disk when this returns.
    pub fn append(&self, entries: &[Entry]) -> Result<()> {
        self.write(entries).with_context(|| format!("cannot write {}", self.0.display()))
    }

    fn write(&self, entries: &[Entry]) -> io::Result<()> {
        let folder = create_folder_of(&self.0)?;
        let mut file = File::options().read(true).append(true).create(true).open(&self.0)?;
        file.lock()?;
        let is_new = file.metadata()?.len() == 0;
        let mut lines = Vec::new();
        if !is_new && last_byte(&mut file)? != b'\n' {
            lines.push(b'\n');
        }
        entries.iter().try_for_each(|entry| write_line(&mut lines, entry))?;
        file.write_all(&lines)?;
        file.sync_all()?;
        if is_new && cfg!(unix) {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    }
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last).map(|()| last[0])
}

#[cfg(test)]
mod tests {
    use clausekit_records::Clause;

    use super::*;
    use crate::{Action, Role};

    #[test]
    fn a_write_cut_at_any_byte_costs_no_other_answer() {
        let labeller: Labeller = "a".parse().unwrap();
        let entry = |text: &str| {
            let pair = Match::new(vec![Clause::new(text), Clause::new("₹ 5 \"lakh\"\u{1}")]);
            Entry::new(&labeller, Role::Labeller, Action::Equivalent, &pair)
        };
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        let journal = store.journal(&labeller);
        journal.append(&[entry("first")]).unwrap();
        let first = fs::read(&journal.0).unwrap();
        let second = serde_json::to_vec(&entry("second")).unwrap();
        for cut in 1..second.len() {
            fs::write(&journal.0, [&first, &second[..cut]].concat()).unwrap();
            journal.append(&[entry("third")]).unwrap();
            let answers = store.answers().unwrap();
            let texts: Vec<_> = answers.pairs().map(|pair| &pair.clauses[0].text).collect();
            assert_eq!(texts, ["first", "third"], "cut at {cut}");
            assert_eq!(answers.cut_off.len(), 1);
        }
    }

    #[test]
    fn a_newer_format_is_refused() {
        let error = parse_entry(br#"{"format":2,"anything":1}"#).unwrap_err();
        assert!(error.to_string().contains("update clausekit"));
    }
}
