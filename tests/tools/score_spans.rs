use serde_json::{Value, json};

use crate::running::{Ran, Scratch, lines, run};

/// Scores against one contract, whose questions are given as categories with their answers.
fn score(questions: &[(&str, &[&str])], flags: &[&str], stdin: &str) -> Ran {
    let qas = questions.iter().map(|(category, answers)| {
        let answers = answers.iter().map(|text| json!({"text": text, "answer_start": 0}));
        json!({"id": format!("c__{category}"), "answers": Value::from_iter(answers)})
    });
    let paragraph = json!({"context": "", "qas": Value::from_iter(qas)});
    let scratch = Scratch::new();
    let gold = json!({"data": [{"title": "c", "paragraphs": [paragraph]}]});
    let gold = scratch.write("gold.json", gold.to_string());
    run("score", &[&["spans", "--gold", &gold], flags].concat(), stdin)
}

fn spans(spans: &[(&str, &str, f64)]) -> String {
    let span = |&(category, text, probability): &(&str, &str, f64)| json!({"doc": "c", "category": category, "start": 0, "end": 1, "text": text, "probability": probability});
    lines(&spans.iter().map(span).collect::<Vec<_>>())
}

fn figures(scores: &Value) -> [f64; 3] {
    ["aupr", "prec_at_80_recall", "prec_at_90_recall"].map(|name| scores[name].as_f64().unwrap())
}

#[test]
fn figures_follow_the_curve() {
    let predicted = spans(&[
        ("Law", "one", 0.9),
        ("Term", "none", 0.6),
        ("Term", "none", 0.5),
        ("Law", "two", 0.3),
    ]);
    let scores =
        score(&[("Law", &["one", "two"]), ("Term", &[])], &[], &predicted).records().remove(0);
    // Precision is 1 up to half the recall, and 2/3 from there.
    assert_eq!(figures(&scores), [0.5 + 1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0]);
    assert_eq!(figures(&scores["categories"]["Law"]), [1.0; 3]);
    assert_eq!(scores["curve"][0], json!({"threshold": 0.99, "precision": null, "recall": 0.0}));
}

#[test]
fn texts_match_by_the_official_rules() {
    let matches = |category, answer, text| {
        let scores = score(&[(category, &[answer])], &[], &spans(&[(category, text, 0.5)]));
        scores.records()[0]["aupr"] == 1.0
    };
    assert!(matches("Law", "New York.", "NEW/york law courts"));
    assert!(!matches("Law", "New York", "New York  law courts"), "the empty word counts");
    assert!(!matches("Law", "New York", "New\nYork"));
    assert!(matches("Parties", "Acme", "Acme Holdings Limited"));
    assert!(!matches("Law", "Acme", "Acme Holdings Limited"));
}

#[test]
fn a_repeated_text_keeps_its_highest_probability_but_in_nbest_its_last() {
    let gold: &[(&str, &[&str])] = &[("Law", &["one"])];
    let predicted = [("Law", "one", 0.9), ("Law", "one", 0.0005)];
    assert_eq!(figures(&score(gold, &[], &spans(&predicted)).records()[0]), [1.0; 3]);
    let nbest =
        json!({"c__Law": predicted.map(|(_, text, p)| json!({"text": text, "probability": p}))});
    let scores = score(gold, &["--nbest", "-"], &nbest.to_string()).records();
    assert_eq!(figures(&scores[0]), [1.0, 0.0, 0.0], "the last threshold gives no precision");
}

#[test]
fn predictions_that_cannot_be_scored_are_refused() {
    let gold: &[(&str, &[&str])] = &[("Law", &["one"])];
    assert_eq!(score(gold, &[], "").output(), "");
    let error = |predicted| score(gold, &[], &spans(&[predicted])).error();
    assert!(error(("law", "one", 0.5)).contains("one is for \"c__law\""));
    assert!(error(("Law", "one", 50.0)).contains("stdin:1: the probability 50 is not from 0 to 1"));
}
