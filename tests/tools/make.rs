//! The Makefile, up to the matches.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::running::{Scratch, lines, make, parse_lines, repository};

fn copy_samples(scratch: &Scratch, to: &str) -> String {
    for (corpus, file) in
        ["AU", "IN", "UK"].iter().cartesian_product(["nda.pdf", "services-agreement.pdf"])
    {
        let bytes =
            fs::read(repository().join(format!("tests/contracts/{corpus}/{file}"))).unwrap();
        scratch.write(&format!("{to}/{corpus}/{file}"), bytes);
    }
    scratch.path(to)
}

/// Makes the matches, and gives the tools that ran.
fn tools_run(contracts: &str, out: &str, more: &[&str]) -> Vec<String> {
    let ran = make(
        &[&[&*format!("CONTRACTS={contracts}"), &format!("OUT={out}"), "matches"], more].concat(),
    );
    assert!(ran.succeeded, "{}", ran.stderr);
    let summaries = ran.stderr.lines().filter_map(|line| Some(line.split_once(": ")?.0.to_owned()));
    summaries.sorted().collect()
}

fn matches(out: &str) -> Vec<Value> {
    parse_lines(&fs::read_to_string(Path::new(out).join("matches.jsonl")).unwrap())
}

fn field(found: &Value, name: &str) -> Vec<String> {
    found["clauses"].as_array().unwrap().iter().map(|c| c[name].as_str().unwrap().into()).collect()
}

#[test]
fn both_recipes_give_unique_triplets() {
    let quick = ["MPNET=sentence-transformers/all-MiniLM-L6-v2", "GTR=tests/models/t5-gated"];
    for recipe in ["RECIPE=best", "RECIPE=paper"] {
        let out = Scratch::new();
        tools_run("tests/contracts", &out.path("out"), &[recipe, "-j3", quick[0], quick[1]]);
        let matches = matches(&out.path("out"));
        assert!(matches.len() >= 25, "{recipe}: {}", matches.len());
        assert!(matches.iter().all(|found| field(found, "corpus") == ["IN", "AU", "UK"]));
        assert!(matches.iter().flat_map(|found| field(found, "id")).all_unique());
        if recipe == "RECIPE=best" {
            assert!(matches.iter().map(|found| found["score"].as_f64()).rev().is_sorted());
            let is_about_law = |text: &String| text.contains("govern") && text.contains("law");
            assert!(matches.iter().any(|found| field(found, "text").iter().all(is_about_law)));
        }
    }
}

#[test]
fn rebuilds_only_what_a_change_touches() {
    let scratch = Scratch::new();
    let (contracts, out) =
        (copy_samples(&scratch, "it's $5 contrats é"), scratch.path("my \"out\""));
    let rebuilt = |more: &[&str]| tools_run(&contracts, &out, more);
    rebuilt(&[]);
    assert!(rebuilt(&[]).is_empty());
    assert_eq!(rebuilt(&["MIN_SCORE=0.6"]), ["pair"]);
    assert!(matches(&out).iter().all(|found| found["score"].as_f64().unwrap() >= 0.6));

    // UK becomes the smallest corpus, and IN stays the one that asks.
    fs::remove_file(format!("{contracts}/UK/services-agreement.pdf")).unwrap();
    fs::rename(format!("{contracts}/UK/nda.pdf"), format!("{contracts}/UK/Zoë's $1 \"nda\".pdf"))
        .unwrap();
    assert_eq!(rebuilt(&[]).iter().filter(|tool| *tool == "pdf2clauses").count(), 1);
    assert_eq!(field(&matches(&out)[0], "corpus")[0], "IN");
    assert_eq!(field(&matches(&out)[0], "doc")[2], "UK/Zoë's $1 \"nda\".pdf");

    fs::rename(format!("{contracts}/AU"), format!("{contracts}/-Côte d'Ivoire")).unwrap();
    rebuilt(&["QUERY=-Côte d'Ivoire"]);
    assert_eq!(field(&matches(&out)[0], "corpus"), ["-Côte d'Ivoire", "IN", "UK"]);
    assert!(!Path::new(&out).join("raw/AU.jsonl").exists());
    assert!(rebuilt(&[]).is_empty());
}

#[test]
fn ready_clauses_of_any_number_of_corpora_are_matched_as_they_are() {
    for names in [&["a", "b"][..], &["a", "b", "c", "d", "e"]] {
        let scratch = Scratch::new();
        let clauses = lines(&["Pay.", "Pay.", "Insure."].map(|text| json!({"text": text})));
        names.iter().for_each(|name| _ = scratch.write(&format!("in/{name}.jsonl"), &clauses));
        tools_run(&scratch.path("in"), &scratch.path("out"), &[]);
        let matches = matches(&scratch.path("out"));
        assert_eq!(matches.len(), 3);
        assert!(matches.iter().all(|found| field(found, "corpus") == names));
    }
}

#[test]
fn a_bad_contract_stops_the_run_and_leaves_no_half_written_file() {
    let scratch = Scratch::new();
    let (contracts, out) = (copy_samples(&scratch, "in"), scratch.path("out"));
    scratch.write("in/UK/broken.pdf", "");
    let error =
        make(&[&format!("CONTRACTS={contracts}"), &format!("OUT={out}"), "clauses"]).error();
    assert!(error.contains("broken.pdf"), "{error}");
    assert!(!Path::new(&out).join("raw/UK.jsonl").exists());
    let mut work = fs::read_dir(Path::new(&out).join(".work")).unwrap();
    assert!(work.all(|entry| !entry.unwrap().file_name().to_string_lossy().starts_with("draft")));
    tools_run(&contracts, &out, &["KEEP_GOING=1"]);
    assert!(!matches(&out).is_empty());
}
