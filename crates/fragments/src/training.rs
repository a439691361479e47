//! Learns a [`Vetter`] from labelled texts.

use anyhow::{Result, ensure};
use clausekit_learner::{Example, Linear, LinearSettings, Table, TreeSettings, Trees, folds};
use clausekit_records::Silent;
use rayon::prelude::*;

use crate::features::Evidence;
use crate::vetter::{Vetter, row};

const FOLDS: usize = 5;

pub struct Labelled {
    pub text: String,
    pub is_fragment: bool,
    /// Texts of one document are never on both sides of a fold.
    pub doc: String,
}

type Case<'a> = (&'a Labelled, &'a Evidence);

pub fn train(texts: &[Labelled]) -> Result<Vetter> {
    let evidence = evidence(texts)?;
    Ok(fit(&texts.iter().zip(&evidence).collect::<Vec<_>>()))
}

/// For each text, how likely a model that has not seen its document finds it to be a fragment.
pub fn cross_validate(texts: &[Labelled]) -> Result<Vec<f32>> {
    let evidence = evidence(texts)?;
    let cases: Vec<_> = texts.iter().zip(&evidence).collect();
    Ok(held_out(&cases, fit, Vetter::probability))
}

fn evidence(texts: &[Labelled]) -> Result<Vec<Evidence>> {
    let fragments = texts.iter().filter(|text| text.is_fragment).count();
    let clauses = texts.len() - fragments;
    ensure!(
        fragments.min(clauses) >= 10,
        "found {fragments} fragments and {clauses} clauses; training needs at least 10 of each"
    );
    Ok(texts.par_iter().map(|labelled| Evidence::of(&labelled.text)).collect())
}

/// The trees learn from the logits that the linear model gives to documents that it has not seen.
fn fit(cases: &[Case]) -> Vetter {
    let logits = held_out(cases, fit_linear, |linear, evidence| linear.logit(&evidence.words));
    let mut table = Table::default();
    for ((labelled, evidence), logit) in cases.iter().zip(logits) {
        table.push(&row(evidence, logit), f32::from(labelled.is_fragment), 1.0);
    }
    let settings = TreeSettings { trees: 200, column_share: 0.3, ..TreeSettings::default() };
    Vetter { linear: fit_linear(cases), trees: Trees::train(&table, &settings, &Silent) }
}

fn fit_linear(cases: &[Case]) -> Linear {
    let examples = cases
        .iter()
        .map(|(labelled, evidence)| Example::binary(&evidence.words, labelled.is_fragment));
    let settings = LinearSettings { cost: 1.5, min_count: 3, ..LinearSettings::default() };
    Linear::train(&examples.collect::<Vec<_>>(), &settings)
}

/// What a model trained on the other folds says of each case.
fn held_out<M: Send>(
    cases: &[Case],
    fit: fn(&[Case]) -> M,
    apply: fn(&M, &Evidence) -> f32,
) -> Vec<f32> {
    let folds = folds(cases.iter().map(|(labelled, _)| &labelled.doc), FOLDS);
    let models = (0..FOLDS).into_par_iter().map(|fold| {
        let others = cases.iter().zip(&folds).filter(|(_, own)| **own != fold);
        fit(&others.map(|(case, _)| *case).collect::<Vec<_>>())
    });
    let models: Vec<_> = models.collect();
    cases.iter().zip(folds).map(|((_, evidence), fold)| apply(&models[fold], evidence)).collect()
}
