use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::running::{Ran, Scratch, lines, run};

/// Runs on corpora A and B, each of the clauses 0 to 5.
fn pair(args: &[&str], rankings: &[Value]) -> Ran {
    let scratch = Scratch::new();
    let clauses = lines(&(0..6).map(|id| json!({"id": id, "text": "x"})).collect_vec());
    let files = ["A.jsonl", "B.jsonl"].map(|name| scratch.write(name, &clauses));
    run("pair", &[&["--corpus", &files[0], &files[1]], args].concat(), lines(rankings))
}

fn ranking(query: &str, hits: &[(&str, u32, f64)]) -> Value {
    let hits =
        hits.iter().map(|(corpus, id, score)| json!({"corpus": corpus, "id": id, "score": score}));
    json!({"query": {"id": query, "corpus": "Q", "text": "x"}, "hits": hits.collect_vec()})
}

/// Each match as its ids run together.
fn names(matches: &[Value]) -> Vec<String> {
    let name = |found: &Value| {
        found["clauses"].as_array().unwrap().iter().map(|c| c["id"].as_str().unwrap()).join("")
    };
    matches.iter().map(name).collect()
}

fn rivals() -> [Value; 3] {
    [
        ranking("p", &[("A", 0, 0.5), ("A", 1, 0.25), ("B", 0, 0.5), ("B", 1, 0.25)]),
        ranking("q", &[("A", 0, 0.9), ("B", 0, 0.3)]),
        ranking("r", &[("A", 2, 0.1)]),
    ]
}

#[test]
fn the_best_claim_goes_first_unless_in_order() {
    let ran = pair(&[], &rivals());
    assert!(ran.stderr.contains("1 queries without a match"));
    assert_eq!(names(&ran.records()), ["q00", "p11"]);
    assert_eq!(names(&pair(&["--in-order"], &rivals()).records()), ["p00"]);
    assert_eq!(names(&pair(&["--min-score", "0.3"], &rivals()).records()), ["q00"]);
}

#[test]
fn priorities_decide_the_claims_and_scores_the_order() {
    let claim = |query: &str, groups: &[(u32, f64, f64)]| {
        let group = |&(id, score, priority): &(u32, f64, f64)| json!({"ids": {"A": id, "B": id}, "score": score, "priority": priority});
        let mut ranking = ranking(query, &[]);
        ranking["groups"] = groups.iter().map(group).collect();
        ranking
    };
    let rankings =
        [claim("p", &[(0, 0.9, 1.0), (1, 0.8, 0.5)]), claim("q", &[(2, 0.7, 0.0), (0, 0.6, 2.0)])];
    assert_eq!(names(&pair(&[], &rankings).records()), ["p11", "q00"]);
    assert_eq!(names(&pair(&["--min-score", "0.65"], &rankings).records()), ["p11"]);
}

#[test]
fn reuse_says_which_corpora_have_no_counterpart() {
    let matches = pair(&["--reuse", "--min-score", "0.4"], &rivals()).records();
    assert_eq!(names(&matches), ["p00", "q0", "r"]);
    let none = matches.iter().map(|found| &found["none"]).collect_vec();
    assert_eq!(json!(none), json!([[], ["B"], ["A", "B"]]));
}

#[test]
fn a_hit_below_a_rerankers_depth_cannot_outrank_those_above() {
    let passed_through = ranking("p", &[("A", 0, -5.0), ("A", 1, 9.0), ("B", 1, -5.0)]);
    let rankings = [passed_through, ranking("q", &[("A", 0, 0.0), ("B", 0, 0.0)])];
    assert_eq!(pair(&[], &rankings).records()[1]["score"], -5.0);
}

#[test]
fn groups_are_assigned_as_by_one_sorted_pass() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(5);
    for _ in 0..20 {
        let mut claim = |query| (query, [0; 3].map(|_| random.random_range(0..6_u8)));
        let mut claims = (0..8).flat_map(|query| [query; 4]).map(&mut claim).collect_vec();
        let with_groups = |own: &[(u8, [u8; 3])]| {
            let group = |(_, [a, b, score]): &(u8, [u8; 3])| json!({"ids": {"A": a.to_string(), "B": b.to_string()}, "score": score});
            let mut ranking = ranking(&own[0].0.to_string(), &[]);
            ranking["groups"] = own.iter().map(group).collect();
            ranking
        };
        let found = names(&pair(&[], &claims.chunks(4).map(with_groups).collect_vec()).records());
        claims.sort_by_key(|&(_, [.., score])| std::cmp::Reverse(score));
        let mut taken: Vec<[u8; 3]> = Vec::new();
        for (query, [a, b, _]) in claims {
            if taken.iter().all(|held| held[0] != query && held[1] != a && held[2] != b) {
                taken.push([query, a, b]);
            }
        }
        assert_eq!(found, taken.iter().map(|ids| ids.iter().join("")).collect_vec());
    }
}

#[test]
fn a_repeated_query_or_a_missing_clause_is_named() {
    let error = pair(&[], &[ranking("q", &[]), ranking("q", &[])]).error();
    assert!(error.contains("stdin:2: the query id \"q\" is repeated"), "{error}");
    let error = pair(&[], &[ranking("q", &[("B", 77, 1.0)])]).error();
    assert!(
        error.contains("stdin:1") && error.contains("\"77\" is missing from corpus B"),
        "{error}"
    );
}
