//! A safetensors file, read in place.

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::tensor::{Dtype, Metadata, SafeTensors, TensorInfo};
use xxhash_rust::xxh3::xxh3_128;

use super::Checkpoint;
use crate::kernels::Weights;

pub struct Tensors {
    name: String,
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
    /// What a model with a head puts before its encoder's names: `bert.`, `roberta.`.
    prefix: String,
}

impl Tensors {
    /// The weights in a subfolder of the checkpoint (`""` or `"2_Dense/"`).
    pub fn open(checkpoint: &Checkpoint, folder: &str) -> Result<Self> {
        checkpoint.read(&format!("{folder}model.safetensors"), Self::map)
    }

    #[allow(unsafe_code)]
    fn map(path: &Path) -> Result<Self> {
        let (name, file) = (path.display().to_string(), File::open(path)?);
        // SAFETY: the map is only read, and model files are replaced by renaming, not in place.
        let bytes = unsafe { Mmap::map(&file) }?;
        let (header, metadata) = SafeTensors::read_metadata(&bytes).context("it is damaged")?;
        let prefix = metadata.offset_keys().into_iter().find_map(|key| {
            key.strip_suffix("embeddings.word_embeddings.weight").map(str::to_owned)
        });
        let prefix = prefix.unwrap_or_default();
        Ok(Self { name, bytes, data_start: 8 + header, metadata, prefix })
    }

    /// A hash of the whole file.
    pub fn fingerprint(&self) -> u128 {
        let hashes: Vec<u128> = self.bytes.par_chunks(1 << 22).map(xxh3_128).collect();
        xxh3_128(bytemuck::cast_slice(&hashes))
    }

    pub fn has(&self, name: &str) -> bool {
        self.info(name).is_ok()
    }

    pub fn shape(&self, name: &str) -> Result<[usize; 2]> {
        let shape = self.info(name)?.shape[..].try_into();
        shape.ok().with_context(|| format!("{}: {name} is no matrix", self.name))
    }

    pub fn values(&self, name: &str) -> Result<Cow<'_, [f32]>> {
        let info = self.info(name)?;
        self.floats(info, 0..info.shape.iter().product())
    }

    /// One row of an embedding table.
    pub fn row(&self, name: &str, row: usize) -> Result<Cow<'_, [f32]>> {
        let info = self.info(name)?;
        match info.shape[..] {
            [height, width] if row < height => self.floats(info, row * width..(row + 1) * width),
            _ => bail!("{}: {name} has no row {row}; is the tokenizer this model's?", self.name),
        }
    }

    /// A linear layer that takes `inputs` values. T5's have no bias.
    pub fn linear(&self, name: &str, inputs: usize) -> Result<Weights<'_>> {
        let (weight, bias) = (format!("{name}.weight"), format!("{name}.bias"));
        let [outputs, found] = self.shape(&weight)?;
        let bias = if self.has(&bias) { self.values(&bias)?.into() } else { vec![0.0; outputs] };
        ensure!(found == inputs && bias.len() == outputs, "{}: {name} has a wrong size", self.name);
        Ok(Weights { values: self.values(&weight)?, bias, inputs })
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        let find = |name: &str| {
            let prefixed = || self.metadata.info(&format!("{}{name}", self.prefix));
            self.metadata.info(name).or_else(prefixed)
        };
        // The first BERT checkpoints kept TensorFlow's names.
        let older = || name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let info = find(name).or_else(|| find(&older()));
        info.with_context(|| format!("{} has no tensor {name}", self.name))
    }

    fn floats(&self, info: &TensorInfo, elements: Range<usize>) -> Result<Cow<'_, [f32]>> {
        let size = info.dtype.bitsize() / 8;
        let tensor = &self.bytes[self.data_start + info.data_offsets.0..];
        let bytes = &tensor[elements.start * size..elements.end * size];
        let halves = bytes.as_chunks().0.iter().copied();
        Ok(match info.dtype {
            Dtype::F32 => bytemuck::try_cast_slice(bytes)
                .map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::Borrowed),
            Dtype::F16 => halves.map(|half| f16::from_le_bytes(half).to_f32()).collect(),
            Dtype::BF16 => halves.map(|half| bf16::from_le_bytes(half).to_f32()).collect(),
            other => bail!("{}: weights of type {other} are not supported", self.name),
        })
    }
}
