//! `score matches`, `score ranking` and `score labels`.

use serde_json::{Value, json};

use crate::running::{Ran, Scratch, lines, run};

fn score(what: &str, gold: &str, flags: &[&str], input: &[Value]) -> Ran {
    let scratch = Scratch::new();
    let gold = scratch.write("gold", gold);
    run("score", &[&[what, "--gold", &gold], flags].concat(), lines(input))
}

#[track_caller]
fn assert_figures(scores: &Value, expected: &[(&str, f64)]) {
    for (name, figure) in expected {
        let found = scores.pointer(&format!("/{name}")).and_then(Value::as_f64).expect(name);
        assert!((found - figure).abs() < 1e-6, "{name} is {found}, not {figure}");
    }
}

fn types() -> String {
    let typed =
        |id: &str| json!({"id": id, "types": [if id.ends_with('0') { "Law" } else { "Term" }]});
    lines(&["Q0", "Q1", "Q2", "Q3", "A0", "A1", "A2", "B0", "B10"].map(typed))
}

fn matched(ids: &[&str]) -> Value {
    let clause = |id: &&str| json!({"id": id, "corpus": id[..1], "text": ""});
    json!({"clauses": ids.iter().map(clause).collect::<Vec<_>>()})
}

#[test]
fn a_missing_match_or_corpus_counts_as_wrong() {
    let matches =
        [matched(&["Q0", "A0", "B0"]), matched(&["Q1", "A1", "B10"]), matched(&["Q2", "A2"])];
    let scores = &score("matches", &types(), &[], &matches).records()[0];
    let expected =
        [("pairs", 5.0 / 12.0), ("all", 0.25), ("first_half", 4.0 / 6.0), ("unmatched", 1.0)];
    assert_figures(scores, &expected);

    let scratch = Scratch::new();
    let queries = scratch.write("queries", "{\"text\":\"x\"}\n".repeat(5));
    let scores = &score("matches", &types(), &["--queries", &queries], &matches).records()[0];
    assert_figures(scores, &[("pairs", 5.0 / 15.0)]);
}

#[test]
fn unknown_queries_are_owned_up_to_and_unknown_clauses_are_errors() {
    let ran = score("matches", &types(), &[], &[matched(&["A0", "A1"])]);
    assert!(ran.stderr.contains("name them all with --queries"), "{}", ran.stderr);
    let error = score("matches", &types(), &[], &[matched(&["Q0", "A9"])]).error();
    assert!(
        error.contains("stdin:1: ") && error.contains("no types for the clause \"A9\""),
        "{error}"
    );
}

const QRELS: &str = "q 0 a 2\nq 0 b 0\nq 0 c 1\nq 0 z 3\nr 0 a 0\ns 0 a 1\n";

fn ranking(query: &str, by: &str, hits: &[(&str, f64)]) -> Value {
    let hit = |(id, score): &(&str, f64)| json!({"corpus": "C", "id": id, "score": score});
    json!({"query": {"id": query, "text": ""}, "by": by, "hits": hits.iter().map(hit).collect::<Vec<_>>()})
}

#[test]
fn rankings_score_as_in_trec_eval() {
    // The tie puts b before a, and x has no judgment.
    let hits = [("x", 3.0), ("a", 2.0), ("b", 2.0), ("c", 1.0)];
    let rankings = [ranking("q", "m", &hits), ranking("r", "m", &hits), ranking("new", "m", &hits)];
    let scores = |flags| score("ranking", QRELS, flags, &rankings).records().remove(0);
    let ndcg = (2.0 / 4f64.log2() + 1.0 / 5f64.log2()) / (3.0 + 2.0 / 3f64.log2() + 0.5);
    let map = (1.0 / 3.0 + 2.0 / 4.0) / 3.0;
    let expected = [("ndcg@10", ndcg), ("recall@10", 2.0 / 3.0), ("mrr", 1.0 / 3.0), ("map", map)];
    assert_figures(&scores(&[]), &expected.map(|(name, figure)| (name, figure / 2.0)));
    assert_figures(&scores(&["--complete"]), &expected.map(|(name, figure)| (name, figure / 3.0)));
    assert_figures(&scores(&["--judged-only"]), &[("mrr", 0.25), ("unranked", 1.0)]);
    assert_figures(&scores(&["--relevant", "2", "--at", "3"]), &[("recall@3", 0.25)]);
}

#[test]
fn methods_are_scored_apart_and_in_their_listed_order() {
    let rankings = [ranking("s", "one", &[("a", -4.0), ("b", 0.1)]), ranking("s", "two", &[])];
    let scores = &score("ranking", QRELS, &[], &rankings).records()[0];
    assert_figures(scores, &[("by/one/mrr", 1.0), ("by/two/mrr", 0.0)]);
    let error = score("ranking", QRELS, &[], &[ranking("new", "m", &[])]).error();
    assert!(error.contains("none of its query ids"), "{error}");
}

fn labelled(labels: &[bool]) -> String {
    let pair = |(id, &equivalent): (usize, &bool)| {
        let other = json!({"corpus": "AU", "text": if equivalent { "pay rent" } else { "insure" }});
        json!({"id": id, "clauses": [{"corpus": "UK", "text": "pay"}, other], "equivalent": equivalent})
    };
    lines(&labels.iter().enumerate().map(pair).collect::<Vec<_>>())
}

#[test]
fn labels_score_as_in_scikit_learn() {
    let gold = labelled(&[true, true, false, false, false]);
    let predictions = [(4, false), (3, false), (2, true), (1, false), (0, true)];
    let mut predictions =
        predictions.map(|(id, predicted)| json!({"id": id, "predicted": predicted}));
    let scores = &score("labels", &gold, &[], &predictions).records()[0];
    let macro_f1 = (0.5 + 2.0 / 3.0) / 2.0;
    assert_figures(
        scores,
        &[("macro_f1", macro_f1), ("accuracy", 0.6), ("equivalent/recall", 0.5)],
    );
    assert_figures(
        scores,
        &[("by_corpora/AU-UK/pairs", 5.0), ("by_jaccard/0.50-1.00/accuracy", 0.5)],
    );
    assert_eq!(scores["confusion"], json!([[2, 1], [1, 1]]));
    let [low, high] = [0, 1].map(|end| scores["macro_f1_interval"][end].as_f64().unwrap());
    assert!(low < macro_f1 && macro_f1 < high);

    let error = score("labels", &gold, &[], &predictions[1..]).error();
    assert!(error.contains("gold:5: the pair \"4\" has no prediction"), "{error}");

    predictions[0] = json!({"id": 4, "unreadable": "Perhaps."});
    let scores = &score("labels", &gold, &[], &predictions).records()[0];
    assert_figures(
        scores,
        &[("unreadable", 1.0), ("accuracy", 0.4), ("equivalent/precision", 0.5)],
    );
}
