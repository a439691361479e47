//! Vectors kept between runs, for their owner's eyes only.
//!
//! A cache is two files that only grow: `keys`, and `values` with a record at the same index. Each
//! record has a checksum, so what a crash or a fault has damaged is simply computed again.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Seek};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clausekit_records::digest;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use crate::Matrix;

/// Texts embedded between two writes: the most work that a stopped run loses.
const TEXTS_PER_WRITE: usize = 1024;
/// Changes with the layout of the files, and with any arithmetic that shapes a vector.
const FORMAT: &str = "v1";
const KEY_BYTES: usize = 16;
/// A checksum, and a word that says whether the text was truncated.
const HEADER_BYTES: usize = 12;

/// A private folder under `XDG_CACHE_HOME/clausekit`.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let home = std::env::var_os("XDG_CACHE_HOME").filter(|home| !home.is_empty());
    let home = home.map(PathBuf::from).or_else(dirs::cache_dir);
    let folder = home.context("no cache folder: set XDG_CACHE_HOME")?.join("clausekit").join(name);
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
    made.with_context(|| unusable(&folder))?;
    Ok(folder)
}

fn unusable(folder: &std::path::Path) -> String {
    format!("cannot use the cache {} (XDG_CACHE_HOME moves it)", folder.display())
}

pub struct Embeddings {
    /// A row for each text. The dot product of two is the model's similarity.
    pub vectors: Matrix,
    /// How many texts were longer than the model reads.
    pub truncated: usize,
    /// How many distinct texts were not in the cache.
    pub computed: usize,
}

struct Entry<'a> {
    key: u128,
    truncated: bool,
    values: &'a [f32],
}

pub struct Cache {
    folder: PathBuf,
    width: usize,
}

impl Cache {
    /// `recipe` is everything but the text that shapes a vector.
    pub fn open(kind: &str, recipe: &str, width: usize) -> Result<Self> {
        Ok(Self { folder: cache_folder(&format!("{kind}-{FORMAT}/{}", digest([recipe])))?, width })
    }

    /// Each text's vector. `compute` gives those that are missing, and says for each whether its text
    /// was truncated; before that, `start` hears how many there are.
    pub fn vectors<T: AsRef<str>>(
        &self,
        texts: &[T],
        start: impl FnOnce(u64),
        compute: impl Fn(&[&str]) -> Result<Vec<(Vec<f32>, bool)>>,
    ) -> Result<Embeddings> {
        let keys = texts.iter().map(|text| xxh3_128(text.as_ref().as_bytes())).collect_vec();
        let mut vectors = Matrix::zeros(texts.len(), self.width);
        let known = self.read(&keys, vectors.values_mut())?;
        let mut truncated = known.iter().filter(|&&found| found == Some(true)).count();
        let missing = (0..texts.len()).filter(|&row| known[row].is_none());
        // The rows of each distinct text that is missing.
        let missing =
            missing.into_group_map_by(|&row| keys[row]).into_values().sorted().collect_vec();
        if !missing.is_empty() {
            start(missing.len() as u64);
        }
        for batch in missing.chunks(TEXTS_PER_WRITE) {
            let fresh = compute(&batch.iter().map(|rows| texts[rows[0]].as_ref()).collect_vec())?;
            let mut entries = Vec::new();
            for (rows, (values, cut)) in batch.iter().zip(&fresh) {
                ensure!(values.len() == self.width, "the vectors differ in length");
                rows.iter().for_each(|&row| vectors.row_mut(row).copy_from_slice(values));
                truncated += usize::from(*cut) * rows.len();
                entries.push(Entry { key: keys[rows[0]], truncated: *cut, values });
            }
            self.append(&entries)?;
        }
        Ok(Embeddings { vectors, truncated, computed: missing.len() })
    }

    /// Fills the rows whose keys are known, and says for those whether the text was truncated.
    fn read(&self, keys: &[u128], rows: &mut [f32]) -> Result<Vec<Option<bool>>> {
        let (indices, values) = self.locate(keys).with_context(|| unusable(&self.folder))?;
        let rows = rows.par_chunks_mut(self.width).zip(keys);
        let found = rows.map_init(Vec::new, |record, (row, key)| {
            record.resize(self.record_bytes(), 0);
            values.read_exact_at(record, indices[key]? * self.record_bytes() as u64).ok()?;
            (record[..8] == checksum(*key, &record[8..])).then(|| {
                bytemuck::cast_slice_mut(row).copy_from_slice(&record[HEADER_BYTES..]);
                record[8] == 1
            })
        });
        Ok(found.collect())
    }

    fn append(&self, entries: &[Entry]) -> Result<()> {
        let (mut keys, mut records) = (Vec::new(), Vec::new());
        for entry in entries {
            let flag = u32::from(entry.truncated).to_le_bytes();
            let body = [&flag, bytemuck::cast_slice(entry.values)].concat();
            keys.extend(entry.key.to_le_bytes());
            records.extend(checksum(entry.key, &body));
            records.extend(body);
        }
        self.write(&keys, &records).with_context(|| unusable(&self.folder))
    }

    fn write(&self, keys: &[u8], records: &[u8]) -> io::Result<()> {
        let mut key_file = self.file("keys")?;
        key_file.lock()?;
        let count = key_file.seek(io::SeekFrom::End(0))? / KEY_BYTES as u64;
        self.file("values")?.write_all_at(records, count * self.record_bytes() as u64)?;
        key_file.write_all_at(keys, count * KEY_BYTES as u64)
    }

    /// The index of each key's latest record.
    fn locate(&self, keys: &[u128]) -> io::Result<(FxHashMap<u128, Option<u64>>, File)> {
        let mut indices: FxHashMap<_, _> = keys.iter().map(|&key| (key, None)).collect();
        let mut known = Vec::new();
        self.file("keys")?.read_to_end(&mut known)?;
        for (index, key) in (0..).zip(known.as_chunks::<KEY_BYTES>().0) {
            indices.entry(u128::from_le_bytes(*key)).and_modify(|found| *found = Some(index));
        }
        Ok((indices, self.file("values")?))
    }

    fn file(&self, name: &str) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create(true).mode(0o600).open(self.folder.join(name))
    }

    fn record_bytes(&self) -> usize {
        HEADER_BYTES + 4 * self.width
    }
}

fn checksum(key: u128, body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, key as u64).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_cache_keeps_opening() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["keys", "values"] {
            let stored = format!("../../tests/stored/vectors-1/{name}");
            std::fs::copy(stored, folder.path().join(name)).unwrap();
        }
        let cache = Cache { folder: folder.path().into(), width: 2 };
        let found = cache.vectors(&["Pay.", "Insure."], drop, |_| unreachable!()).unwrap();
        assert_eq!(found.vectors.values(), [0.6, 0.8, 0.0, -1.0]);
    }

    #[test]
    fn damage_is_a_miss_until_the_entry_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().into(), width: 2 };
        let entry = |key| Entry { key, truncated: key == 2, values: &[1.0, 2.0] };
        cache.append(&[entry(1), entry(2), entry(3)]).unwrap();
        cache.file("values").unwrap().write_all_at(b"!", 13).unwrap();
        cache.file("keys").unwrap().set_len(40).unwrap();
        let mut rows = [0.0; 6];
        assert_eq!(cache.read(&[1, 2, 3], &mut rows).unwrap(), [None, Some(true), None]);
        cache.append(&[entry(1), entry(3)]).unwrap();
        let found = cache.read(&[1, 2, 3], &mut rows).unwrap();
        assert_eq!(found, [Some(false), Some(true), Some(false)]);
        assert_eq!(rows, [1.0, 2.0, 1.0, 2.0, 1.0, 2.0]);
    }
}
