//! The output folder: checkpoints while training runs, then a model that `transformers` loads too.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clausekit_encoder::Checkpoint;
use clausekit_records::{Fields, Progress, Silent, WholeFile};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::Weights;
use crate::{Base, Tuned};

const FORMAT: u64 = 1;
const CHECKPOINT: &str = "checkpoint-";

/// What `config.json` holds beyond the fields of `transformers`.
#[derive(Deserialize)]
struct Config {
    clausekit: Option<Value>,
}

/// The threshold that training set on dev, if `name` is a model that was fine-tuned here.
pub fn saved_threshold(name: &str, progress: &dyn Progress) -> Result<Option<f64>> {
    let Config { clausekit } = Checkpoint::open(name, progress)?.json("config.json")?;
    let Some(ours) = clausekit else { return Ok(None) };
    ensure!(
        ours["format"] == FORMAT,
        "model {name} has format {}, and this release reads format {FORMAT} (train it again)",
        ours["format"]
    );
    Ok(ours["threshold"].as_f64())
}

pub struct Folder(PathBuf);

impl Folder {
    /// Refuses a folder with other files than an earlier run's, which could be someone's model.
    pub fn create(path: &Path) -> Result<Self> {
        fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {}", path.display()))?;
        let folder = Self(path.into());
        let ours = saved_threshold(&path.to_string_lossy(), &Silent).is_ok_and(|it| it.is_some());
        let unused = folder.files()?.iter().all(|name| name.starts_with('.'));
        ensure!(
            ours || unused || folder.files()?.iter().any(|name| name.starts_with(CHECKPOINT)),
            "{}: the folder holds other files (name a new one)",
            path.display()
        );
        Ok(folder)
    }

    fn files(&self) -> Result<Vec<String>> {
        let names = fs::read_dir(&self.0)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        names.collect()
    }

    pub(crate) fn checkpoint(&self, run: &str) -> PathBuf {
        self.0.join(format!("{CHECKPOINT}{run}"))
    }

    /// `config.json` goes first and comes last, so that a half-written model does not load.
    pub fn save(self, base: &Base, tuned: &Tuned) -> Result<()> {
        self.remove(|name| ["config.json", "tokenizer.json", "vocab.txt"].contains(&name))?;
        let metadata = [("format".to_owned(), "pt".to_owned())].into();
        let weights = safetensors::serialize(&calibrated(base, tuned)?, Some(metadata))?;
        WholeFile::save(&self.0.join("model.safetensors"), &weights)?;
        for (name, bytes) in &base.tokenizer_files {
            WholeFile::save(&self.0.join(name), bytes)?;
        }
        let limit = json!({"model_max_length": base.tokenizer.max_tokens});
        self.save_json("tokenizer_config.json", &base.tokenizer_config, limit)?;
        self.save_json("config.json", &base.config, classifier_config(base, tuned))?;
        self.remove(|name| name.starts_with(CHECKPOINT) || name.starts_with(".draft"))
    }

    fn remove(&self, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let names = self.files()?.into_iter().filter(|name| unwanted(name));
        Ok(names.map(|name| self.0.join(name)).try_for_each(fs::remove_file)?)
    }

    fn save_json(&self, name: &str, original: &Fields, changes: Value) -> Result<()> {
        let mut fields = original.clone();
        fields.extend(serde_json::from_value::<Fields>(changes)?);
        // These describe the original's head, precision or place.
        let stale =
            ["num_labels", "_num_labels", "dtype", "torch_dtype", "_name_or_path", "name_or_path"];
        fields.retain(|key, _| !stale.contains(&key.as_str()));
        WholeFile::save(&self.0.join(name), format!("{:#}\n", Value::from(fields)).as_bytes())
    }
}

fn classifier_config(base: &Base, tuned: &Tuned) -> Value {
    let family = match base.shape.model_type.as_str() {
        "bert" => "Bert",
        "roberta" => "Roberta",
        _ => "XLMRoberta",
    };
    json!({
        "model_type": base.shape.model_type,
        "architectures": [format!("{family}ForSequenceClassification")],
        "problem_type": "single_label_classification",
        "id2label": {"0": "not_equivalent", "1": "equivalent"},
        "label2id": {"not_equivalent": 0, "equivalent": 1},
        "clausekit": {"format": FORMAT, "threshold": tuned.threshold},
    })
}

/// Folds the calibration into the last layer, so that a plain softmax gives the probabilities.
fn calibrated(base: &Base, Tuned { weights, calibration, .. }: &Tuned) -> Result<Weights> {
    let mut weights = weights.clone();
    let [matrix, bias] = ["weight", "bias"].map(|part| format!("{}.{part}", base.shape.head()[1]));
    let shift = candle_core::Tensor::new(&[0.0, calibration.shift], &candle_core::Device::Cpu)?;
    let slope = f64::from(calibration.slope);
    weights.insert(matrix.clone(), (&weights[&matrix] * slope)?);
    weights.insert(bias.clone(), (&weights[&bias] * slope + shift)?);
    Ok(weights)
}
