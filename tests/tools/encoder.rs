//! The encoder against the Python libraries, whose figures scripts/references.py has stored.

use std::path::Path;
use std::process::Command;

use clausekit_encoder::{Checkpoint, DEFAULT_EMBEDDER};
use clausekit_records::Silent;
use serde_json::{Value, json};

use crate::running::{self, Scratch, finish, lines, repository};

fn expected() -> Value {
    serde_json::from_str(include_str!("../models/expected.json")).unwrap()
}

/// Holds the tool's score for each stored text to `expected`, in f32 and in int8 on each kernel.
fn check(tool: &str, model: &str, expected_scores: &Value, int8_tolerance: f64) {
    let (scratch, expected) = (Scratch::new(), expected());
    let texts = (0..).zip(expected["texts"].as_array().unwrap());
    let clauses: Vec<_> = texts
        .map(|(id, text)| json!({"id": id, "corpus": "A", "text": text, "score": 0}))
        .collect();
    let (corpus, query) =
        (scratch.write("A.jsonl", lines(&clauses)), json!({"text": expected["query"]}));
    let input = if tool == "retrieve" { query } else { json!({"query": query, "hits": clauses}) };
    for (precision, kernel) in [(&["--exact"][..], ""), (&[], ""), (&[], "avx2")] {
        let tolerance = if precision.is_empty() { int8_tolerance } else { 2e-4 };
        let mut command = running::tool(tool);
        command.args(["--corpus", &corpus, "--by", model]).args(precision);
        let ran = finish(command.env("CLAUSEKIT_KERNEL", kernel), lines([&input]));
        let hits = ran.records()[0]["hits"].clone();
        assert_eq!(hits.as_array().unwrap().len(), clauses.len());
        for hit in hits.as_array().unwrap() {
            let wanted = &expected_scores[hit["id"].as_str().unwrap().parse::<usize>().unwrap()];
            let error = hit["score"].as_f64().unwrap() - wanted.as_f64().unwrap();
            assert!(
                error.abs() < tolerance,
                "{model} {precision:?} {kernel}: {hit} should score {wanted}"
            );
        }
    }
}

#[test]
fn embeddings_equal_sentence_transformers() {
    for (model, cosines) in expected()["cosines"].as_object().unwrap() {
        // Few dimensions average out little of the rounding.
        check("retrieve", model, cosines, if model.starts_with("tests/") { 0.1 } else { 0.02 });
    }
}

#[test]
fn cross_encoders_equal_sentence_transformers() {
    for (model, logits) in expected()["logits"].as_object().unwrap() {
        check("rerank", model, logits, 0.2);
    }
}

#[test]
fn t5_with_a_dense_module_equals_sentence_transformers() {
    let scratch = Scratch::new();
    let (modules, folder) =
        (repository().join("tests/models/t5-small-modules"), scratch.path("gtr"));
    assert!(Command::new("cp").arg("-R").arg(modules).arg(&folder).status().unwrap().success());
    let t5 = Checkpoint::open("google-t5/t5-small", &Silent).unwrap();
    for file in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"] {
        std::os::unix::fs::symlink(t5.require(file).unwrap(), Path::new(&folder).join(file))
            .unwrap();
    }
    check("retrieve", &folder, &expected()["t5-small"], 0.05);
}

#[test]
fn a_kernel_never_reads_the_vectors_of_another() {
    let scratch = Scratch::new();
    let corpus = scratch.write("A.jsonl", lines([&json!({"text": expected()["texts"][0]})]));
    let rank = |scratch: &Scratch, kernel| {
        let mut command = running::tool("retrieve");
        command.args(["--corpus", &corpus, "--by", DEFAULT_EMBEDDER, "--query", "notice"]);
        finish(scratch.own_cache(&mut command).env("CLAUSEKIT_KERNEL", kernel), "").output()
    };
    rank(&scratch, "");
    assert_eq!(rank(&scratch, "avx2"), rank(&Scratch::new(), "avx2"));
}
