use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::running::{Ran, Scratch, finish, lines, parse_lines, run, tool};

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const TEXTS: [&str; 4] = [
    "This Agreement is governed by the laws of England and Wales.",
    "The Supplier shall maintain public liability insurance.",
    "The Buyer shall pay each invoice within thirty days.",
    "The Supplier shall maintain public liability insurance.",
];

fn corpus(scratch: &Scratch, name: &str, texts: &[&str]) -> String {
    let clauses: Vec<_> =
        (0..).zip(texts).map(|(id, text)| json!({"id": id, "text": text})).collect();
    scratch.write(name, lines(&clauses))
}

/// With an embedding cache of the test's own, and the models where they are.
fn retrieve(scratch: &Scratch, args: &[&str], stdin: &str) -> Ran {
    let mut command = tool("retrieve");
    finish(scratch.own_cache(&mut command).args(args), stdin)
}

fn ids(ranking: &Value) -> Vec<&str> {
    ranking["hits"].as_array().unwrap().iter().map(|hit| hit["id"].as_str().unwrap()).collect()
}

#[test]
fn ranks_by_words_and_by_meaning_with_ties_in_corpus_order() {
    let scratch = Scratch::new();
    let file = corpus(&scratch, "UK.jsonl", &TEXTS);
    let args =
        ["--corpus", &file, "--top", "2", "--with-text", "--query", "The seller must be insured."];
    let rankings = run("retrieve", &args, "").records();
    assert_eq!([&rankings[0]["by"], &rankings[1]["by"]], ["bm25", MINILM]);
    assert!(rankings.iter().all(|ranking| ids(ranking) == ["1", "3"]));
    assert_eq!(rankings[0]["hits"][0]["corpus"], "UK");
    assert_eq!(rankings[0]["hits"][0]["text"], TEXTS[1]);
}

#[test]
fn a_new_clause_costs_one_embedding_and_changes_no_other_score() {
    let scratch = Scratch::new();
    let long = "liability ".repeat(300);
    let search = |texts: &[&str], more: &[&str]| {
        let file = corpus(&scratch, "UK.jsonl", texts);
        retrieve(
            &scratch,
            &[&["--corpus", &file, "--by", MINILM, "--query", "law"], more].concat(),
            "",
        )
    };
    let first = search(&TEXTS, &[]);
    assert!(
        first.stderr.contains("4 texts embedded, 1 from the cache, 0 truncated"),
        "{}",
        first.stderr
    );
    let second = search(&[&TEXTS[..], &[&long]].concat(), &[]);
    assert!(
        second.stderr.contains("1 texts embedded, 5 from the cache, 1 truncated"),
        "{}",
        second.stderr
    );
    assert_eq!(first.records()[0]["hits"][0], second.records()[0]["hits"][0]);
    for other_vectors in [&["--exact"][..], &["--prefix", "query: "]] {
        assert!(search(&TEXTS, other_vectors).stderr.contains("4 texts embedded"));
    }
    let mode = std::fs::metadata(scratch.path("cache/clausekit")).unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0);
}

#[test]
fn a_score_depends_on_neither_neighbours_nor_threads() {
    for precision in [&[][..], &["--exact"]] {
        let score = |texts: &[&str], threads| {
            let scratch = Scratch::new();
            let file = corpus(&scratch, "UK.jsonl", texts);
            let args =
                ["--corpus", &file, "--by", MINILM, "--query", "English law", "--threads", threads];
            retrieve(&scratch, &[&args, precision].concat(), "").records()[0]["hits"][0]["score"]
                .clone()
        };
        assert_eq!(score(&TEXTS[..1], "1"), score(&[TEXTS[2], TEXTS[1], TEXTS[0]], "3"));
    }
}

#[test]
fn a_downloaded_model_needs_no_network() {
    let scratch = Scratch::new();
    let args = ["--corpus", &corpus(&scratch, "UK.jsonl", &TEXTS), "--query", "law"];
    let online = run("retrieve", &args, "").output();
    let hub = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", hub.server_addr());
    assert_eq!(
        finish(tool("retrieve").args(args).env("HF_ENDPOINT", endpoint), "").output(),
        online
    );
    assert!(hub.try_recv().unwrap().is_none());
}

#[test]
fn names_a_model_that_cannot_be_had_and_a_repeated_id() {
    let scratch = Scratch::new();
    let args = ["--corpus", &corpus(&scratch, "UK.jsonl", &TEXTS), "--query", "law"];
    for model in ["nobody/no-such-model", "./no-such-folder"] {
        let mut command = tool("retrieve");
        let error =
            finish(command.args(args).args(["--by", model]).env("HF_HUB_OFFLINE", "1"), "").error();
        assert!(error.contains(&format!("model {model}:")), "{error}");
    }
    let twice = scratch.write("twice.jsonl", "{\"id\":\"a\",\"text\":\"x\"}\n".repeat(2));
    let error = run("retrieve", &["--corpus", &twice, "--query", "x"], "").error();
    assert!(error.contains("twice.jsonl:2: the id \"a\" is repeated"), "{error}");
}

#[test]
fn a_servers_vectors_are_cached_until_its_model_changes() {
    let (scratch, server) = (Scratch::new(), tiny_http::Server::http("127.0.0.1:0").unwrap());
    let (file, url) =
        (corpus(&scratch, "UK.jsonl", &TEXTS), format!("http://{}/v1", server.server_addr()));
    let search_with = |words: [&str; 3]| {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for mut request in server.incoming_requests() {
                    let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                    let texts =
                        body["input"].as_array().unwrap().iter().map(|t| t.as_str().unwrap());
                    let vector =
                        |text: &str| words.map(|word| 0.1 + f32::from(text.contains(word)));
                    let data = (0..)
                        .zip(texts)
                        .map(|(n, text)| json!({"index": n, "embedding": vector(text)}));
                    let reply = json!({"data": data.collect::<Vec<_>>()}).to_string();
                    request.respond(tiny_http::Response::from_string(reply)).unwrap();
                }
            });
            let ran =
                retrieve(&scratch, &["--corpus", &file, "--by", &url, "--query", "pay by law"], "");
            server.unblock();
            (
                ids(&parse_lines(&ran.stdout)[0])[0].to_owned(),
                ran.stderr.contains(" 0 texts embedded"),
            )
        })
    };
    assert_eq!(search_with(["notice", "pay", "insur"]), ("2".into(), false));
    assert_eq!(search_with(["notice", "pay", "insur"]), ("2".into(), true));
    assert_eq!(search_with(["law", "notice", "insur"]), ("0".into(), false));
}
