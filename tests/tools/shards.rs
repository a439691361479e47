//! `make SHARDS=n` beside one process.

use itertools::Itertools;
use regex::Regex;
use serde_json::json;

use crate::running::{Ran, Scratch, finish, lines, make_command};

/// Each output folder has a cache of its own.
fn make(scratch: &Scratch, out: &str, args: &[&str]) -> Ran {
    let mut make = make_command();
    scratch.own_cache(&mut make).env("XDG_CACHE_HOME", scratch.path(&format!("{out}/cache")));
    finish(make.arg(format!("OUT={}", scratch.path(out))).arg("matches").args(args), "")
}

fn assert_same(scratch: &Scratch, outs: [&str; 2], files: &[&str]) {
    for file in files {
        let [whole, joined] = outs.map(|out| scratch.read(&format!("{out}/{file}.jsonl")));
        assert!(!whole.is_empty() && whole == joined, "{file} differs");
    }
}

fn texts_embedded(ran: &Ran) -> usize {
    assert!(ran.succeeded, "{}", ran.stderr);
    let counts = Regex::new(r"(\d+) texts embedded").unwrap();
    counts.captures_iter(&ran.stderr).map(|count| count[1].parse::<usize>().unwrap()).sum()
}

#[test]
fn gnu_parallel_gives_the_bytes_of_one_process_and_embeds_each_clause_once() {
    let (scratch, out) = (Scratch::new(), "Zoë's \"$1\" shards");
    let whole = make(&scratch, "whole", &[]);
    let sharded = make(&scratch, out, &["SHARDS=3", "LAUNCHER=parallel --will-cite -j2"]);
    // The one more is the word that fetches the models.
    assert!((1..=texts_embedded(&whole) + 1).contains(&texts_embedded(&sharded)));
    assert_same(&scratch, ["whole", out], &["raw/UK", "documents/UK", ".work/rankings", "matches"]);
    make(&scratch, out, &["--question"]).output();
}

#[test]
fn only_a_failed_shard_repeats() {
    let scratch = Scratch::new();
    let corpus = |texts: &[&str]| lines(&texts.iter().map(|t| json!({"text": t})).collect_vec());
    // Equal texts with no id, which fall into different shards.
    scratch.write("in/a.jsonl", corpus(&["Pay.", "Insure.", "Pay."]));
    scratch.write("in/b.jsonl", corpus(&["Pay now.", "Pay soon.", "Insure it.", "Leave."]));
    let launcher = scratch.write(
        "launcher",
        r#"job=$(basename "$(dirname "$2")")-$3; echo $job >> "$0.log"
        [[ $job != $(< "$0.broken") ]] && exec "$@""#,
    );
    let contracts = format!("CONTRACTS={}", scratch.path("in"));
    let launched = |broken: &str| {
        scratch.write("launcher.log", "");
        scratch.write("launcher.broken", broken);
        let launcher = format!("LAUNCHER=bash {launcher}");
        let ran = make(&scratch, "out", &[&contracts, "SHARDS=2", &launcher]);
        assert_eq!(ran.succeeded, broken.is_empty(), "{}", ran.stderr);
        assert!(ran.succeeded || ran.stderr.contains("did not finish: 2."), "{}", ran.stderr);
        scratch.read("launcher.log").lines().sorted().join(" ")
    };
    assert_eq!(launched("rank-2"), "embed-1 embed-2 rank-1 rank-2");
    // New queries void the shard that was done.
    scratch.write("in/a.jsonl", corpus(&["Pay.", "Cover.", "Pay."]));
    assert!(launched("rank-2").ends_with("rank-1 rank-2"));
    assert_eq!(launched(""), "rank-2");
    make(&scratch, "whole", &[&contracts]).output();
    assert_same(&scratch, ["whole", "out"], &[".work/rankings", "matches"]);
}
