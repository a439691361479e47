use serde_json::{Value, json};

use crate::running::{Scratch, lines, parse_lines, repository, run};

const TERMS: [&str; 7] = [
    "The Supplier shall deliver the Goods to the Site on the agreed date.",
    "12.3 Insurance The Contractor must keep the Works insured until handover.",
    "“Handover Date” means the date on which the Works are accepted by the Employer;",
    "\"Spares\" the parts held by the Supplier for the repair of the Equipment;",
    "The Tenant must not: (a) sublet the Premises; (b) alter them; or (c) keep animals there.",
    "If the Buyer does not pay on time, interest accrues on the unpaid amount.",
    "किरायेदार हर महीने की पहली तारीख को मकान मालिक को किराया देगा।",
];

const OTHERS: [(&str, &str); 5] = [
    ("of the Premises and any fittings in them at the end of the term.", "start missing"),
    ("(b) If the Supplier becomes insolvent or ceases to carry on its business.", "no main clause"),
    (
        "Provide monthly reports on all planned maintenance to the Buyer; 7.2.4.",
        "guidance or lone limb",
    ),
    ("Name: ________ Title: ________ Date: ________ Signature: ________", "table, form or heading"),
    (
        "Please visit our website for more information on how you can complete this form.",
        "guidance or lone limb",
    ),
];

fn clause(text: &str) -> Value {
    json!({"id": text, "text": text, "tag": [1]})
}

#[test]
fn keeps_terms_and_says_why_the_rest_went() {
    let scratch = Scratch::new();
    let note = json!({"kind": "note", "text": "The Buyer must fill in this part before signing."});
    let texts = TERMS.into_iter().chain(OTHERS.map(|(text, _)| text));
    let input: Vec<_> = texts.map(clause).chain([note]).collect();
    let kept = run("vet", &["--dropped", &scratch.path("dropped")], lines(&input)).records();
    assert_eq!(kept, TERMS.map(clause));
    let dropped = parse_lines(&scratch.read("dropped"));
    let reasons: Vec<_> = dropped.iter().map(|record| record["reason"].as_str().unwrap()).collect();
    assert_eq!(reasons, [&OTHERS.map(|(_, reason)| reason)[..], &["drafting note"]].concat());
    assert_eq!(dropped[0]["tag"], json!([1]));
}

#[test]
fn a_match_goes_with_any_of_its_clauses() {
    let matched =
        |second| json!({"id": "m", "score": 0.5, "clauses": [clause(TERMS[0]), clause(second)]});
    let input = [matched(OTHERS[0].0), matched(TERMS[1])];
    assert_eq!(run::<&str>("vet", &[], lines(&input)).records(), input[1..]);
}

#[test]
fn equal_texts_without_ids_get_different_ones() {
    let input = [json!({"body": TERMS[0]}), json!({"body": TERMS[0]})];
    let kept = run("vet", &["--text-field", "body"], lines(&input)).records();
    assert_eq!(kept[0]["text"], TERMS[0]);
    assert_ne!(kept[0]["id"], kept[1]["id"]);
}

#[test]
fn keeps_nearly_all_clauses_of_the_sample_contracts() {
    let clauses = run("pdf2clauses", &["--no-ocr", "tests/contracts"], "").output();
    let kept = run::<&str>("vet", &[], &clauses).output();
    assert!(kept.lines().count() * 100 >= clauses.lines().count() * 95);
    assert_eq!(run("vet", &["--threads", "1"], &clauses).output(), kept);
}

#[test]
fn a_trained_model_follows_its_own_labels() {
    let scratch = Scratch::new();
    let written = std::fs::read_to_string(repository().join("crates/fragments/data/written.jsonl"));
    let mut reversed = parse_lines(&written.unwrap());
    reversed
        .iter_mut()
        .for_each(|record| record["fragment"] = (record["fragment"] == false).into());
    let model = scratch.path("reversed.model");
    let scores = run("vet", &["train", "--out", &model], lines(&reversed)).records();
    assert!(scores[0]["stdin"]["macro_f1"].as_f64().unwrap() > 0.6, "{scores:?}");
    let input =
        ["Risk passes on delivery.", "keep the premises clean and in good repair; and"].map(clause);
    assert_eq!(run("vet", &["--model", &model], lines(&input)).records(), input[1..]);
    let error = run("vet", &["train", "--out", &model], lines(&input)).error();
    assert!(error.contains("stdin:1: expected \"fragment\": true or false"), "{error}");
}
