use serde_json::{Value, json};

use crate::running::{Scratch, lines, run};

fn ranking(query: &str, by: &str, hits: &[(&str, &str)]) -> Value {
    let hits: Vec<_> =
        hits.iter().map(|(corpus, id)| json!({"corpus": corpus, "id": id, "score": 1})).collect();
    json!({"query": {"id": query, "text": query}, "by": by, "hits": hits})
}

#[test]
fn sums_reciprocal_ranks_within_each_corpus() {
    let scratch = Scratch::new();
    let first =
        [ranking("q", "one", &[("A", "x"), ("A", "y"), ("B", "x")]), ranking("r", "one", &[])];
    let second = [ranking("q", "two", &[("A", "y"), ("A", "z")])];
    let files = [scratch.write("one", lines(&first)), scratch.write("two", lines(&second))];
    let fused = run("fuse", &files, "").records();
    assert_eq!(fused.len(), 2);
    let expected = json!([
        {"corpus": "A", "id": "y", "score": 1.0 / 62.0 + 1.0 / 61.0},
        {"corpus": "A", "id": "x", "score": 1.0 / 61.0},
        {"corpus": "A", "id": "z", "score": 1.0 / 62.0},
        {"corpus": "B", "id": "x", "score": 1.0 / 61.0},
    ]);
    assert_eq!(fused[0]["hits"], expected);
}

#[test]
fn top_cuts_each_corpus_and_ties_keep_their_order() {
    let rankings =
        [ranking("q", "one", &[("A", "z"), ("B", "b")]), ranking("q", "two", &[("A", "a")])];
    let fused = run("fuse", &["--top", "1"], lines(&rankings)).records();
    let ids: Vec<_> = fused[0]["hits"].as_array().unwrap().iter().map(|hit| &hit["id"]).collect();
    assert_eq!(ids, ["z", "b"]);
}

#[test]
fn one_id_for_two_queries_is_an_error() {
    let mut other = ranking("q", "two", &[]);
    other["query"]["text"] = "another".into();
    let error = run::<&str>("fuse", &[], lines(&[ranking("q", "one", &[]), other])).error();
    assert!(error.contains("stdin:2: the query id \"q\" is repeated"), "{error}");
}
