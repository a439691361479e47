//! `classify` with baselines and downloaded models.

use std::process::Command;

use serde_json::{Value, json};

use crate::running::{Scratch, finish, lines, repository, run, tools_folder};

pub fn pair(first: &str, second: &str) -> Value {
    json!({"clauses": [{"text": first}, {"text": second}]})
}

pub fn labelled(first: &str, second: &str, equivalent: bool) -> Value {
    json!({"clauses": pair(first, second)["clauses"], "equivalent": equivalent})
}

pub fn predictions(records: &[Value]) -> Vec<Option<bool>> {
    records.iter().map(|record| record["predicted"].as_bool()).collect()
}

fn alike_and_unlike() -> String {
    let law = "This Agreement is governed by the laws of England.";
    lines(&[
        pair(law, "The laws of England govern this Agreement."),
        pair(law, "The Tenant must keep the garden free of weeds."),
    ])
}

#[test]
fn the_shipped_model_needs_no_set_up() {
    let found = run::<&str>("classify", &[], alike_and_unlike()).records();
    assert_eq!(predictions(&found), [Some(true), Some(false)]);
    assert!(found[0]["probability"].as_f64() > found[1]["probability"].as_f64());
}

#[test]
fn an_nli_model_asks_for_entailment_both_ways() {
    let flags = ["--by", "cross-encoder/nli-MiniLM2-L6-H768"];
    let one_way = ["The tenant pays rent monthly and insures the house.", "The tenant pays rent."];
    let input =
        alike_and_unlike() + &lines(&[pair(one_way[0], one_way[1]), pair(one_way[1], one_way[0])]);
    let found = run("classify", &flags, input).records();
    assert_eq!(predictions(&found[..2]), [Some(true), Some(false)]);
    assert_eq!(found[2]["probability"], found[3]["probability"]);
    assert!(found[2]["probability"].as_f64() < Some(0.6));
}

#[test]
fn baselines_fit_the_training_pairs() {
    let scratch = Scratch::new();
    let train = [
        labelled("a b", "a b", true),
        labelled("a b", "b a", true),
        labelled("a b c d", "a b c", false),
    ];
    let train = scratch.write("train.jsonl", lines(&train));
    let by = |flags: &[&str]| predictions(&run("classify", flags, alike_and_unlike()).records());
    assert_eq!(by(&["--by", "majority"]), [Some(false); 2]);
    assert_eq!(by(&["--by", "majority", "--train", &train]), [Some(true); 2]);
    assert_eq!(by(&["--by", "jaccard"]), [Some(true), Some(false)]);
    assert_eq!(by(&["--by", "jaccard", "--train", &train]), [Some(false); 2]);
}

#[test]
fn an_earlier_prediction_goes_and_other_fields_stay() {
    let mut old = labelled("a", "b", true);
    (old["probability"], old["unreadable"], old["mine"]) = (0.9.into(), "?".into(), 7.into());
    let new = run("classify", &["--by", "majority"], lines(&[old])).records().remove(0);
    let fields =
        ["probability", "unreadable", "mine", "equivalent"].map(|field| new[field].clone());
    assert_eq!(json!(fields), json!([null, null, 7, true]));
}

#[test]
fn a_triplet_is_an_error_that_names_its_line() {
    let triplet = json!({"clauses": [{"text": "a"}, {"text": "b"}, {"text": "c"}]});
    let error = run("classify", &["--by", "majority"], lines(&[pair("a", "b"), triplet])).error();
    assert!(error.contains("stdin:2: ") && error.contains("has 3 clauses"), "{error}");
}

#[test]
fn make_predicts_scores_and_prints_the_leaderboard() {
    let scratch = Scratch::new();
    let pairs = lines(&[
        labelled("a b", "a b", true),
        labelled("a", "c", false),
        labelled("d", "e", false),
    ]);
    for split in ["train", "dev"] {
        scratch.write(&format!("my pairs/{split}.jsonl"), &pairs);
    }
    let make = |words: &[&str]| {
        let mut make = Command::new("make");
        make.current_dir(repository()).args(["-s", &format!("BIN={}", tools_folder().display())]);
        let folders = [("OUT", "out"), ("LABELS", "labels"), ("PAIRS_FROM", "my pairs")];
        make.args(folders.map(|(name, folder)| format!("{name}={}", scratch.path(folder))));
        finish(make.args(words), "")
    };
    assert_eq!(make(&["score-dev", "BY=jaccard"]).records()[0]["macro_f1"], 1.0);
    assert_eq!(make(&["score-dev", "BY=majority"]).records()[0]["macro_f1"], 0.4);
    let table = make(&["leaderboard", "ENTRIES=majority jaccard", "CHOSE_PAIRS=jaccard"]).output();
    assert!(
        table.contains("| majority | baseline | 40.0 | 0.0-100.0 | 66.7 | 0.0 | 0.0 | 0 |"),
        "{table}"
    );
    assert!(table.contains("| word Jaccard † | baseline | 100.0 |"), "{table}");
}
