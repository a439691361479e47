//! The file that holds a model.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clausekit_records::WholeFile;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// A model on disk: the line `clausekit model KIND VERSION`, a checksum, then the fields in
/// [postcard](https://postcard.jamesmunns.com/wire-format).
///
/// Postcard stores no field names, so serde's `flatten`, `untagged` and `skip_serializing_if` do
/// not work in a model.
pub trait ModelFile: Serialize + DeserializeOwned {
    /// One word, such as the tool's name.
    const KIND: &str;
    /// Raise it when the fields, or the features that they were trained on, change.
    const VERSION: u32;

    fn to_bytes(&self) -> Vec<u8> {
        let fields = postcard::to_allocvec(self).expect("a model's fields have known lengths");
        let header = format!("{MAGIC}{} {}\n", Self::KIND, Self::VERSION);
        [header.as_bytes(), &xxh3_64(&fields).to_le_bytes(), &fields].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (kind, version, rest) = header(bytes).context("not a clausekit model file")?;
        ensure!(kind == Self::KIND, "a model for {kind}, where one for {} is needed", Self::KIND);
        ensure!(
            version == Self::VERSION,
            "the model has format {version}, and this release reads format {} (train it again)",
            Self::VERSION
        );
        let (checksum, fields) = rest.split_first_chunk().context(DAMAGED)?;
        ensure!(u64::from_le_bytes(*checksum) == xxh3_64(fields), DAMAGED);
        postcard::from_bytes(fields).context(DAMAGED)
    }

    fn load(path: &Path) -> Result<Self> {
        let read = || Self::from_bytes(&fs::read(path)?);
        read().with_context(|| path.display().to_string())
    }

    fn save(&self, path: &Path) -> Result<()> {
        WholeFile::save(path, &self.to_bytes())
    }
}

const MAGIC: &str = "clausekit model ";
const DAMAGED: &str = "the model is damaged or cut short (copy or train it again)";

fn header(bytes: &[u8]) -> Option<(&str, u32, &[u8])> {
    let bytes = bytes.strip_prefix(MAGIC.as_bytes())?;
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let (kind, version) = str::from_utf8(&bytes[..end]).ok()?.split_once(' ')?;
    Some((kind, version.parse().ok()?, &bytes[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Sample(Vec<f32>);

    impl ModelFile for Sample {
        const KIND: &str = "sample";
        const VERSION: u32 = 2;
    }

    #[test]
    fn a_model_comes_back_or_the_fault_is_named() {
        let bytes = Sample(vec![1.5, -2.0]).to_bytes();
        assert_eq!(Sample::from_bytes(&bytes).unwrap(), Sample(vec![1.5, -2.0]));
        let error = |bytes: &[u8]| Sample::from_bytes(bytes).unwrap_err().to_string();
        assert!(error(&bytes[..bytes.len() - 1]).contains("damaged"));
        assert!(error(b"clausekit model sample 3\n").contains("has format 3"));
        assert!(error(b"clausekit model vet 2\n").contains("a model for vet"));
        assert!(error(b"{}").contains("not a clausekit model"));
    }
}
