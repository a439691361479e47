use itertools::Itertools;
use serde_json::{Value, json};

use crate::running::{Scratch, lines, run};

const QUERY: &str = "This Agreement shall be construed in accordance with the laws of India.";
const AU: [&str; 3] = [
    "You must hold public liability insurance of at least $10 million.",
    "The law of New South Wales governs this deed.",
    "We will pay a correctly rendered invoice within 20 days.",
];
const UK: [&str; 3] = [
    "The Supplier shall maintain insurance against public liability of £5 million.",
    "The Customer shall pay each invoice within 30 days of receipt.",
    "This Contract and any dispute arising from it are governed by English law.",
];

fn clauses(corpus: &str, texts: &[&str]) -> Vec<Value> {
    (0..)
        .zip(texts)
        .map(|(n, text)| json!({"corpus": corpus, "id": n.to_string(), "text": text}))
        .collect()
}

fn ranking(id: &str, text: &str, corpora: &[&str]) -> Value {
    let hits = corpora.iter().cartesian_product(0..3);
    let hits =
        hits.map(|(corpus, n)| json!({"corpus": corpus, "id": n.to_string(), "score": 9 - n}));
    json!({"query": {"id": id, "text": text}, "by": "x", "hits": hits.collect_vec()})
}

fn rerank(args: &[&str], rankings: &[Value]) -> crate::running::Ran {
    let scratch = Scratch::new();
    let files = [("AU", AU), ("UK", UK)]
        .map(|(name, texts)| scratch.write(name, lines(&clauses(name, &texts))));
    run("rerank", &[&["--corpus", &files[0], &files[1]], args].concat(), lines(rankings))
}

fn score(ranking: &Value, corpus: &str, id: &Value) -> f64 {
    let mut hits = ranking["hits"].as_array().unwrap().iter();
    hits.find(|hit| hit["corpus"] == corpus && hit["id"] == *id).unwrap()["score"].as_f64().unwrap()
}

#[test]
fn hits_below_the_depth_pass_through() {
    let input = ranking("q", QUERY, &["AU"]);
    let hits = &rerank(&["--depth", "2"], std::slice::from_ref(&input)).records()[0]["hits"];
    assert_eq!([&hits[0]["id"], &hits[1]["id"]], ["1", "0"]);
    assert_eq!(hits[2], json!({"corpus": "AU", "id": "2", "score": 7.0}));
}

#[test]
fn a_groups_score_is_the_mean_of_its_edges() {
    for by in ["equivalence", "cross-encoder/ms-marco-MiniLM-L6-v2"] {
        let between = rerank(&["--by", by], &AU.map(|text| ranking(text, text, &["UK"]))).records();
        let input = [ranking("q", QUERY, &["AU", "UK"])];
        for across in ["all", "hits"] {
            let output = &rerank(&["--by", by, "--across", across], &input).records()[0];
            assert_eq!(output["groups"].as_array().unwrap().len(), 9);
            for group in output["groups"].as_array().unwrap() {
                let (au, uk) = (&group["ids"]["AU"], &group["ids"]["UK"]);
                let edge =
                    score(&between[au.as_str().unwrap().parse::<usize>().unwrap()], "UK", uk);
                let all = (edge + score(output, "AU", au) + score(output, "UK", uk)) / 3.0;
                let mean = if across == "all" { all } else { edge };
                assert!((group["score"].as_f64().unwrap() - mean).abs() < 1e-5, "{by} {across}");
            }
        }
    }
}

#[test]
fn equivalence_finds_the_counterparts_and_their_type() {
    let args = ["--by", "equivalence", "--across", "all"];
    let output = &rerank(&args, &[ranking("q", QUERY, &["AU", "UK"])]).records()[0];
    assert_eq!(output["groups"][0]["ids"], json!({"AU": "1", "UK": "2"}));
    assert!(output["groups"][0]["score"].as_f64().unwrap() > 0.7);
    assert!(score(output, "UK", &json!("0")) < 0.1);
    assert_eq!(output["clause_type"], "governing-law");
}

#[test]
fn preferring_a_category_changes_the_order_and_no_score() {
    let groups = |flags: &[&str]| {
        let args = [&["--by", "equivalence", "--across", "all"], flags].concat();
        let mut output = rerank(&args, &[ranking("q", QUERY, &["AU", "UK"])]).records();
        std::mem::take(output[0]["groups"].as_array_mut().unwrap())
    };
    let (plain, preferring) = (groups(&[]), groups(&["--prefer-category"]));
    assert!(preferring.iter().map(|group| -group["priority"].as_f64().unwrap()).is_sorted());
    assert_eq!(preferring[0]["ids"], json!({"AU": "1", "UK": "2"}));
    for group in preferring {
        assert!(plain.contains(&json!({"ids": group["ids"], "score": group["score"]})), "{group}");
    }
    let error = rerank(&["--prefer-category"], &[ranking("q", QUERY, &["AU"])]).error();
    assert!(error.contains("goes with --by equivalence"), "{error}");
}

#[test]
fn a_stored_model_of_format_1_still_judges() {
    let args = ["--by", "tests/stored/equivalence-1.model"];
    let output = &rerank(&args, &[ranking("q", QUERY, &["AU"])]).records()[0];
    assert_eq!(
        (&output["hits"][0]["id"], &output["clause_type"]),
        (&json!("1"), &json!("governing-law"))
    );
}

#[test]
fn exclusive_passes_over_what_earlier_queries_hold() {
    let rankings = ["a", "b", "c", "d"].map(|id| ranking(id, QUERY, &["AU", "UK"]));
    let output = rerank(&["--across", "hits", "--exclusive", "--depth", "1"], &rankings).records();
    let best = output.iter().map(|ranking| &ranking["groups"][0]["ids"]["UK"]).collect_vec();
    assert_eq!(json!(best), json!(["0", "1", "2", null]));
}

#[test]
fn a_hit_that_the_corpus_lacks_is_named() {
    let mut input = ranking("q", QUERY, &["AU"]);
    input["hits"][2]["id"] = "lost".into();
    let error = rerank(&["--depth", "1"], &[input]).error();
    assert!(error.contains("stdin:1: the clause \"lost\" is missing from corpus AU"), "{error}");
}
