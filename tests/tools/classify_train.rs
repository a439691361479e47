//! `classify train`. The stored models are BERT and RoBERTa at a toy size, with fourteen words.

use std::fs;
use std::process::Stdio;

use itertools::iproduct;
use serde_json::Value;

use crate::classify::{labelled, pair};
use crate::running::{Scratch, lines, run, tool};

const STORED: &str = "tests/stored/finetuned-1";

/// Pairs that are equivalent when both clauses have the verb `modal`.
fn toy_pairs(modal: &str) -> String {
    let (parties, verbs, modals) =
        (["tenant", "buyer"], ["pay", "insure", "repair"], ["shall", "may"]);
    let pairs = iproduct!(parties, verbs, modals, modals).map(|(party, verb, first, second)| {
        let texts =
            [format!("the {party} {first} {verb}"), format!("the {party} {second} {verb} it")];
        labelled(&texts[0], &texts[1], [first, second] == [modal; 2])
    });
    lines(&pairs.collect::<Vec<_>>())
}

fn macro_f1(model: &str, pairs: &str) -> f64 {
    let predicted = run("classify", &["--by", model], pairs).output();
    run("score", &["labels"], predicted).records()[0]["macro_f1"].as_f64().unwrap()
}

/// Teaches a stored model the opposite of what it knows.
fn training(family: &str, scratch: &Scratch, out: &str, more: &str) -> Vec<String> {
    let (pairs, base) = (scratch.write("pairs", toy_pairs("may")), format!("{STORED}/{family}"));
    let flags = ["train", &pairs, "--dev", &pairs, "--by", &base, "--out", &scratch.path(out)];
    let pace = ["--batch-size", "4", "--learning-rate", "0.005"];
    flags.into_iter().chain(pace).chain(more.split_whitespace()).map(String::from).collect()
}

/// A tensor's bytes in a model's safetensors file.
fn tensor(folder: &str, name: &str) -> Vec<u8> {
    let file = fs::read(format!("{folder}/model.safetensors")).unwrap();
    let (length, rest) = file.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let header: Value = serde_json::from_slice(header).unwrap();
    let [start, end] = [0, 1].map(|at| header[name]["data_offsets"][at].as_u64().unwrap() as usize);
    data[start..end].to_vec()
}

#[test]
fn the_default_model_learns_a_users_own_rule() {
    let scratch = Scratch::new();
    let (model, pairs) = (scratch.path("my.model"), toy_pairs("may"));
    let report = run("classify", &["train", "--out", &model], pairs.repeat(8)).records().remove(0);
    assert_eq!(report["train"], 192);
    assert!(macro_f1(&model, &pairs) > macro_f1("equivalence", &pairs) + 0.2);
}

#[test]
fn stored_models_keep_opening() {
    for family in ["bert", "roberta"] {
        assert_eq!(macro_f1(&format!("{STORED}/{family}"), &toy_pairs("shall")), 1.0);
    }
}

#[test]
fn fine_tuning_learns_a_rule_and_gradients_reach_the_first_layer() {
    for family in ["bert", "roberta"] {
        let scratch = Scratch::new();
        let report =
            run("classify", &training(family, &scratch, "new", "--epochs 30 --patience 12"), "");
        assert_eq!(report.records()[0]["dev_macro_f1"], 1.0);
        assert_eq!(macro_f1(&scratch.path("new"), &toy_pairs("may")), 1.0);
        // Biases do not decay, so only a gradient can move them.
        for name in ["embeddings.LayerNorm.bias", "encoder.layer.0.attention.self.query.bias"] {
            let name = format!("{family}.{name}");
            assert_ne!(
                tensor(&scratch.path("new"), &name),
                tensor(&format!("{STORED}/{family}"), &name)
            );
        }
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_at_any_thread_count() {
    let scratch = Scratch::new();
    let flags =
        |out, more| training("bert", &scratch, out, &format!("--epochs 40 --patience 40 {more}"));
    let weights = |out| fs::read(scratch.path(out) + "/model.safetensors").unwrap();
    run("classify", &flags("whole", "--threads 1"), "").output();

    let mut child =
        tool("classify").args(flags("broken", "")).stdout(Stdio::null()).spawn().unwrap();
    let saved = |file: fs::DirEntry| file.file_name().to_string_lossy().starts_with("checkpoint");
    while !fs::read_dir(scratch.path("broken")).into_iter().flatten().flatten().any(saved) {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be killed");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = run("classify", &flags("broken", "--threads 3"), "");
    assert!(resumed.stderr.contains("steps taken from a checkpoint"), "{}", resumed.stderr);
    assert!(weights("broken") == weights("whole"));

    run("classify", &flags("whole", "--seed 1"), "").output();
    assert!(weights("broken") != weights("whole"));
}

#[test]
fn self_training_reports_both_scores_and_leaves_dev_alone() {
    let scratch = Scratch::new();
    let unlabelled =
        [pair("buyer shall pay now", "buyer shall pay"), pair("the buyer may pay", "now")];
    let unlabelled = scratch.write("unlabelled", lines(&unlabelled));
    let more = format!("--epochs 20 --patience 20 --unlabelled {unlabelled}");
    let report = run("classify", &training("bert", &scratch, "new", &more), "").records().remove(0);
    let found = &report["self_training"];
    assert_eq!([&found["unlabelled"], &found["pseudo_labelled"]], [1, 1]);
    assert!(found["dev_macro_f1_after"].is_number() && found["kept"] == false, "{found}");
}

#[test]
fn refuses_one_label_and_a_folder_of_other_files() {
    let scratch = Scratch::new();
    let error =
        run("classify", &["train", "--out", &scratch.path("new")], toy_pairs("must")).error();
    assert!(error.contains("0 are labelled equivalent and 24 not"), "{error}");
    scratch.write("mine/config.json", "{}");
    let error = run("classify", &training("bert", &scratch, "mine", ""), "").error();
    assert!(error.contains("holds other files"), "{error}");
}
