use serde_json::{Value, json};

use crate::running::{Scratch, lines, parse_lines, run};

const TERM: &str = "The Supplier shall give the Buyer written notice of any major refurbishment \
    of the Premises within 30 days, in the form that clause 4.2 authorises.";

fn clauses(texts: &[String]) -> String {
    let clause = |(at, text)| json!({"id": at, "text": text});
    lines(&texts.iter().enumerate().map(clause).collect::<Vec<_>>())
}

fn ids(records: &[Value]) -> Vec<&str> {
    records.iter().map(|record| record["id"].as_str().unwrap()).collect()
}

fn with_changes(changes: &[(&str, &str)]) -> String {
    let changed = changes.iter().map(|(from, to)| TERM.replace(from, to));
    clauses(&[TERM.to_owned()].into_iter().chain(changed).collect::<Vec<_>>())
}

#[test]
fn changed_terms_stay_unless_the_rule_is_plain() {
    let input = with_changes(&[
        ("shall", "shall not"),
        ("30", "60"),
        ("major", "minor"),
        ("Supplier shall give the Buyer", "Buyer shall give the Supplier"),
    ]);
    assert_eq!(run::<&str>("dedup", &[], &input).records().len(), 5);
    assert_eq!(ids(&run("dedup", &["--plain"], &input).records()), ["1"]);
}

#[test]
fn harmless_variants_go_for_the_longest() {
    let scratch = Scratch::new();
    let input = with_changes(&[("ises", "izes"), ("Supplier", "Contractor"), ("4.2", "9")]);
    let kept = run("dedup", &["--dropped", &scratch.path("dropped")], input).records();
    assert_eq!(ids(&kept), ["2"]);
    let dropped = parse_lines(&scratch.read("dropped"));
    assert_eq!(ids(&dropped), ["0", "1", "3"]);
    assert!(dropped.iter().all(|it| it["replaced_by"] == "2" && it["ratio"].as_f64() > Some(90.0)));
}

#[test]
fn only_the_plain_rule_follows_chains() {
    let texts = ["abcdefghij", "abcdefghij..", "abcdefghij...."].map(String::from);
    assert_eq!(ids(&run::<&str>("dedup", &[], clauses(&texts)).records()), ["0", "2"]);
    assert_eq!(ids(&run("dedup", &["--plain"], clauses(&texts)).records()), ["2"]);
}

#[test]
fn corpora_are_kept_apart_in_the_order_of_the_input() {
    let clause = |id, corpus| json!({"id": id, "corpus": corpus, "text": TERM, "mine": [1]});
    let input = [clause("a", "UK"), clause("b", "AU"), clause("c", "UK"), clause("d", "IN")];
    let kept = run::<&str>("dedup", &[], lines(&input)).records();
    assert_eq!(kept, [0, 1, 3].map(|at| input[at].clone()));
}

#[test]
fn against_drops_what_another_file_has() {
    let scratch = Scratch::new();
    let known = scratch.write("known.jsonl", lines(&[json!({"id": "k", "text": TERM})]));
    let input = with_changes(&[("30", "60"), (TERM, "Time is of the essence.")]);
    let flags = ["--against", &known, "--dropped", &scratch.path("dropped")];
    assert_eq!(ids(&run("dedup", &flags, &input).records()), ["1", "2"]);
    let dropped = &parse_lines(&scratch.read("dropped"))[0];
    assert_eq!([&dropped["replaced_by"], &dropped["replaced_in"]], ["k", "known"]);
    assert_eq!(ids(&run("dedup", &["--plain", "--against", &known], &input).records()), ["2"]);
}

#[test]
fn refuses_a_fraction_for_a_threshold_and_a_whole_book() {
    assert!(run("dedup", &["--threshold", "0.9"], "").error().contains("such as 90"));
    let error = run::<&str>("dedup", &[], clauses(&["word ".repeat(300_000)])).error();
    assert!(error.contains("stdin:1: the text is over the limit"), "{error}");
}
