//! The trained finder. Each stage sees what the ones before it made of the whole contract.
//!
//! 1. [`reading`]: each sentence, limb and phrase is scored on its own.
//! 2. [`relevance`]: trees say which sentences bear on a category.
//! 3. [`extent`] and [`naming`]: trees score the passages around those, and the phrases.
//! 4. [`choice`]: overlaps are dropped, and trees give what is left its probability.

mod choice;
mod cues;
mod extent;
mod naming;
mod profile;
mod reading;
mod relevance;
mod rows;
mod training;

use anyhow::{Result, ensure};
use clausekit_encoder::States;
use clausekit_learner::{ModelFile, Scaling, Trees};
use clausekit_records::{Progress, Silent};
use serde::{Deserialize, Serialize};

use crate::outline::Outline;
use crate::{Category, Finder, Found};
use profile::Profile;
use reading::{Readers, Reading, Wording};
pub use training::Trained;

#[derive(Serialize, Deserialize)]
pub struct Model {
    categories: Vec<Category>,
    profiles: Vec<Profile>,
    encoder: Encoder,
    scaling: Scaling,
    readers: Readers,
    relevance: Trees,
    extent: Trees,
    naming: Trees,
    choice: Trees,
}

/// The frozen transformer that a model reads sentences with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Encoder {
    /// A Hugging Face name or a folder.
    pub name: String,
    /// How many of its layers are run.
    pub layers: usize,
}

impl ModelFile for Model {
    const KIND: &str = "spans";
    const VERSION: u32 = 1;
}

impl Model {
    /// Trained on CUAD.
    pub fn shipped() -> Self {
        Self::from_bytes(include_bytes!("../../weights/cuad.model")).expect("a test loads it")
    }

    pub fn categories(&self) -> &[Category] {
        &self.categories
    }

    /// Loads the encoder, which is downloaded the first time.
    pub fn into_finder(self, progress: &dyn Progress) -> Result<impl Finder + use<>> {
        let Encoder { name, layers } = &self.encoder;
        let states = States::load(name, *layers, progress)?;
        ensure!(
            states.width() == self.scaling.width(),
            "{name} is not the encoder that the model was trained on"
        );
        Ok(Loaded { model: self, states })
    }
}

/// What the shipped model looks for. Loads no encoder.
pub fn shipped_categories() -> Vec<Category> {
    Model::shipped().categories
}

struct Loaded {
    model: Model,
    states: States,
}

impl Finder for Loaded {
    fn categories(&self) -> &[Category] {
        self.model.categories()
    }

    fn find(&self, text: &str) -> Result<Vec<Found>> {
        let Self { model, states } = self;
        let outline = Outline::new(text);
        let wording = Wording::new(&outline, &model.readers.wording, &model.profiles);
        let sequences =
            states.map(&wording.texts(&outline), &Silent, |s| model.scaling.apply(s))?;
        let meaning = wording.meaning(&model.readers.meaning, &sequences);
        let reading = Reading::new(&outline, &model.readers, &model.profiles, wording, meaning);
        let relevant = relevance::rows(&reading).score(&model.relevance);
        let mut candidates = extent::rows(&reading, &relevant).score(&model.extent);
        candidates.extend(naming::rows(&reading).score(&model.naming));
        Ok(choice::found(&outline, choice::rows(&reading, candidates).score(&model.choice)))
    }
}
